package screen

import (
	"slices"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/store/picture"
	"omacrew/ui/view"
)

const (
	mostRecentFrames = 6
	// In pixels: the box that a small frame fits, and the least height in which a row of them is worth showing.
	smallFrameSize, leastRoom = 320, 130
)

// recent shows the last frames of a Turn, the newest first, in the space that the live picture leaves. While it is out
// of sight or has no room, it reads nothing and holds no picture.
type recent struct {
	Root    *gtk.ScrolledWindow
	Content *gtk.Box
	Tiles   *gtk.FlowBox

	services ReplayServices
	loader   *view.Loader[[]smallFrame]
	tiles    *view.List[string, *frameTile]
	thread   string
	shown    []smallFrame
	active   bool
}

type smallFrame struct {
	store.Frame
	texture *gdk.MemoryTexture
}

type frameTile struct {
	Root    *gtk.FlowBoxChild
	Picture *gtk.Picture
	Time    *gtk.Label
}

func (t *frameTile) Widget() gtk.Widgetter { return t.Root }

func newRecent(views *view.Context, services ReplayServices, chosen func(store.Frame)) *recent {
	r := &recent{services: services}
	view.Build(uiFiles, "recent.ui", r)
	r.loader = view.NewLoader(views, r.prepare, r.show)
	r.tiles = view.NewFlowList[string](r.Tiles, func() *frameTile {
		t := &frameTile{}
		view.Build(uiFiles, "recent-tile.ui", t)
		return t
	})
	r.Tiles.ConnectChildActivated(func(child *gtk.FlowBoxChild) { chosen(r.shown[child.Index()].Frame) })
	check := func() { views.Post(r.checkRoom) } // since widgets must not change during an allocation
	r.Root.VAdjustment().NotifyProperty("page-size", check)
	r.Root.ConnectMap(check)
	r.Root.ConnectUnmap(check)
	return r
}

func (r *recent) checkRoom() {
	active := r.Root.Mapped() && r.Root.VAdjustment().PageSize() >= leastRoom
	if active != r.active {
		r.active = active
		r.reload()
	}
}

func (r *recent) follow(thread string) {
	if thread != r.thread {
		r.thread = thread
		r.reload()
	}
}

func (r *recent) reload() {
	r.loader.Cancel()
	r.show(nil, nil)
	if r.active {
		r.loader.Load()
	}
}

func (r *recent) changed(change bus.Event) {
	if r.active && (change.Kind == bus.EntryChanged && change.Thread == r.thread || change.Kind == bus.Lagged) {
		r.loader.Load()
	}
}

// prepare returns a read that decodes only the frames that are new.
func (r *recent) prepare() func() ([]smallFrame, error) {
	thread, known := r.thread, r.shown
	return func() (small []smallFrame, _ error) {
		frames, err := r.services.Store.RecentFrames(thread, mostRecentFrames)
		for _, frame := range slices.Backward(frames) {
			i := slices.IndexFunc(known, func(other smallFrame) bool { return other.Path == frame.Path })
			if i >= 0 {
				small = append(small, known[i])
				continue
			}
			pixels, err := picture.Fit(frame.Path, smallFrameSize, smallFrameSize)
			if err == nil { // or it has just made room for newer ones
				small = append(small, smallFrame{frame, view.Texture(pixels)})
			}
		}
		return small, err
	}
}

func (r *recent) show(frames []smallFrame, err error) {
	view.Failed(r.Root, err)
	paths := view.Keys(frames, func(frame smallFrame) string { return frame.Path })
	for i, tile := range r.tiles.Rows() {
		if !slices.Contains(paths, r.shown[i].Path) {
			tile.Picture.SetPaintable(nil)
		}
	}
	r.shown = frames
	for i, tile := range r.tiles.Set(paths) {
		taken := frames[i].Taken.Local().Format("15:04:05")
		tile.Picture.SetPaintable(frames[i].texture)
		tile.Time.SetText(taken)
		view.SetName(tile.Root, i18n.Sprintf("Replay from %s", taken))
	}
	r.Content.SetVisible(len(frames) > 0)
}
