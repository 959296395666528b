package screen

import (
	"context"
	"image"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/computer"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

const thumbnailWidth = 480

// Wall shows every Screen that is in use. While it is out of sight it holds no picture and watches nothing.
type Wall struct {
	Root    *gtk.Widget
	Start   *gtk.Box
	Content *gtk.Stack
	Tiles   *gtk.FlowBox

	views    *view.Context
	services WallServices
	tiles    *view.List[string, *tile]
	loader   *view.Loader[[]tenant]
}

// tenant is a Bot with a Screen.
type tenant struct {
	bot   store.BotSummary
	state computer.State
}

type tile struct {
	Root        *gtk.FlowBoxChild
	Picture     *gtk.Picture
	Avatar      adw.Avatar
	Name, State *gtk.Label

	avatar *view.Avatar
	bot    string
	// stop ends the watching, and is nil without any.
	stop func()
}

func (t *tile) Widget() gtk.Widgetter { return t.Root }

// NewWall returns a Wall that calls chosen with the Bot whose tile is activated.
func NewWall(views *view.Context, services WallServices, chosen func(bot string)) *Wall {
	w := &Wall{views: views, services: services}
	view.Build(uiFiles, "wall.ui", w)
	w.tiles = view.NewFlowList[string](w.Tiles, func() *tile {
		t := &tile{}
		view.Build(uiFiles, "wall-tile.ui", t)
		t.avatar = view.NewAvatar(views, t.Avatar)
		t.Root.ConnectUnmap(t.clear)
		return t
	})
	w.loader = view.NewLoader(views, func() func() ([]tenant, error) { return w.read }, w.show)
	w.Tiles.ConnectChildActivated(func(child *gtk.FlowBoxChild) { chosen(w.tiles.Rows()[child.Index()].bot) })
	w.Root.ConnectMap(w.loader.Load)
	w.Root.ConnectUnmap(w.loader.Cancel)
	views.Watch(func(change bus.Event) {
		for _, t := range w.tiles.Rows() {
			if change.Kind == bus.ScreenChanged && change.Bot == t.bot || change.Kind == bus.Lagged {
				t.clear() // the Bot may have a new Screen by the time that the list is read
			}
		}
		if change.Concerns(
			bus.ScreenChanged, bus.SeatChanged, bus.BotChanged, bus.ThreadChanged, bus.RequestsChanged,
		) &&
			w.Root.Mapped() {
			w.loader.Load()
		}
	})
	return w
}

// read runs off the main thread. Tiles are in the order of the sidebar.
func (w *Wall) read() (tenants []tenant, err error) {
	bots, err := w.services.Store.BotSummaries()
	states := w.services.Computer.Screens()
	for _, bot := range bots {
		if i := slices.IndexFunc(states, func(s computer.State) bool { return s.Bot == bot.ID }); i >= 0 {
			tenants = append(tenants, tenant{bot, states[i]})
		}
	}
	return tenants, err
}

func (w *Wall) show(tenants []tenant, err error) {
	if view.Failed(w.Root, err) {
		return
	}
	page := "tiles"
	if len(tenants) == 0 {
		page = "empty"
	}
	w.Content.SetVisibleChildName(page)
	columns := uint(min(max(len(tenants), 1), 2))
	w.Tiles.SetMinChildrenPerLine(columns)
	w.Tiles.SetMaxChildrenPerLine(columns)
	for i, t := range w.tiles.Set(view.Keys(tenants, func(t tenant) string { return t.bot.ID })) {
		t.describe(tenants[i])
		if t.stop == nil {
			w.watch(t)
		}
	}
}

func (w *Wall) watch(t *tile) {
	bot, current := t.bot, true
	cancel := w.views.Go(func(ctx context.Context) {
		_ = w.services.Computer.Thumbnails(
			ctx,
			bot,
			thumbnailWidth,
			func(small *image.RGBA) { // it ends with the Screen
				painted := make(chan struct{})
				w.views.Post(func() { // with our own window's next frame, which never comes while that is covered
					t.Root.AddTickCallback(func(gtk.Widgetter, gdk.FrameClocker) bool {
						close(painted)
						if current {
							paintImage(t.Picture, small)
						}
						return false
					})
				})
				select {
				case <-painted:
				case <-ctx.Done():
				}
			},
		)
	})
	t.stop = func() {
		current = false
		cancel()
	}
}

func (t *tile) clear() {
	if t.stop != nil {
		t.stop()
		t.stop = nil
	}
	t.Picture.SetPaintable(nil)
}

func (t *tile) describe(of tenant) {
	var words, style string
	activity := of.bot.Activity
	switch {
	case of.state.Controlled:
		words, style = i18n.T("You have control"), "accent"
	case activity.Waiting:
		words, style = i18n.T("Needs you"), "warning"
	case len(of.state.Waiting) > 0:
		words, style = i18n.T("Waiting"), "warning"
	case activity.State == store.TurnRunning:
		words, style = i18n.T("Working"), "success"
	default:
		words, style = i18n.T("Idle"), "dimmed"
	}
	t.bot = of.bot.ID
	t.avatar.Show(of.bot.Bot)
	view.SetText(t.Name, view.MarkedName(of.bot.Bot))
	view.SetName(t.Root, i18n.Sprintf("%s’s Screen", of.bot.Name))
	t.State.SetText(words)
	t.State.SetCSSClasses([]string{"caption-heading", style})
}
