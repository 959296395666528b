package screen

import (
	"context"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"image"
	"image/draw"
	"image/png"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/cairo"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// frameTime is how long a frame stays while the replay plays, in milliseconds.
const frameTime = 700

// Replay is the dialog in which the person plays or scrubs through the frames of a Turn.
type Replay struct {
	Dialog                   adw.Dialog
	Title                    adw.WindowTitle
	Picture                  *gtk.Picture
	Marks                    *gtk.DrawingArea
	Gone, Position           *gtk.Label
	ShowCall, Previous, Next *gtk.Button
	Play                     *gtk.Button
	Scale                    *gtk.Scale

	views    *view.Context
	services ReplayServices
	play     *gio.SimpleAction
	frames   []store.Frame
	loader   *view.Loader[still]
	// shown is without its pixels.
	shown still
	// playing means that each frame is followed by the next. Timer waits for that, and is otherwise zero.
	playing bool
	timer   glib.SourceHandle
}

// still is a frame as it is read from disk.
type still struct {
	store.Frame
	call   store.Entry
	size   image.Point
	pixels *image.RGBA
}

// NewReplay returns a closed Replay, which calls reveal when the person wants to see a frame's tool call.
func NewReplay(views *view.Context, services ReplayServices, reveal func(entry int64)) *Replay {
	r := &Replay{views: views, services: services}
	view.Build(uiFiles, "replay.ui", r)
	r.loader = view.NewLoader(views, r.prepare, r.show)
	r.Marks.SetDrawFunc(r.drawMarks)
	r.Scale.ConnectValueChanged(r.seek)
	r.Scale.ConnectChangeValue(func(gtk.ScrollType, float64) bool { // only the person causes this
		r.setPlaying(false)
		return false
	})
	// The dialog remembers its focus widget only until it closes.
	r.Scale.ConnectMap(func() { views.Post(func() { r.Scale.GrabFocus() }) })
	r.Previous.ConnectClicked(func() { r.step(-1) })
	r.Next.ConnectClicked(func() { r.step(1) })
	actions := gio.NewSimpleActionGroup()
	r.play = view.Action(actions, "play", r.togglePlaying)
	r.Dialog.InsertActionGroup("replay", actions)
	r.ShowCall.ConnectClicked(func() {
		entry := r.frames[r.at()].Entry
		r.Dialog.Close()
		reveal(entry)
	})
	r.Dialog.ConnectClosed(func() {
		r.setPlaying(false)
		r.loader.Cancel()
		r.shown = still{}
		r.Picture.SetPaintable(nil)
	})
	return r
}

// Present opens the replay of a tool call's Turn, at a frame of that call. One without a Path stands for its first.
func (r *Replay) Present(parent gtk.Widgetter, at store.Frame) {
	view.Async(r.views, func(context.Context) ([]store.Frame, error) {
		call, err := r.services.Store.Entry(at.Entry)
		if err != nil {
			return nil, err
		}
		return r.services.Store.Frames(call.Turn)
	}, func(frames []store.Frame, err error) {
		if err == nil && len(frames) == 0 {
			err = i18n.Errorf("This replay has made room for newer ones.")
		}
		if view.Failed(parent, err) {
			return
		}
		r.frames = frames
		first := slices.IndexFunc(frames, func(f store.Frame) bool {
			return f.Entry == at.Entry && (at.Path == "" || f.Path == at.Path)
		})
		r.Scale.Adjustment().Configure(float64(max(first, 0)), 0, float64(len(frames)-1), 1, 10, 0)
		r.play.SetEnabled(len(frames) > 1)
		r.seek()
		r.Dialog.Present(parent)
	})
}

func (r *Replay) at() int { return min(int(math.Round(r.Scale.Value())), len(r.frames)-1) }

func (r *Replay) atEnd() bool { return r.at() == len(r.frames)-1 }

func (r *Replay) step(by float64) {
	r.setPlaying(false)
	r.Scale.SetValue(r.Scale.Value() + by)
}

// togglePlaying starts over from the last frame.
func (r *Replay) togglePlaying() {
	if r.playing {
		r.setPlaying(false)
		return
	}
	r.setPlaying(true)
	r.Scale.SetValue(float64((r.at() + 1) % len(r.frames)))
}

func (r *Replay) setPlaying(playing bool) {
	r.playing = playing
	if r.timer != 0 {
		glib.SourceRemove(r.timer)
		r.timer = 0
	}
	if playing {
		r.Play.SetIconName("media-playback-pause-symbolic")
		r.Play.SetTooltipText(i18n.T("Pause"))
	} else {
		r.Play.SetIconName("media-playback-start-symbolic")
		r.Play.SetTooltipText(i18n.T("Play"))
	}
}

// playOn is called when a frame has been shown, so that a slow disk skips none.
func (r *Replay) playOn() {
	switch {
	case !r.playing || r.timer != 0:
	case r.atEnd():
		r.setPlaying(false)
	default:
		r.timer = glib.TimeoutAdd(frameTime, func() {
			r.timer = 0
			r.Scale.SetValue(r.Scale.Value() + 1)
		})
	}
}

func (r *Replay) seek() {
	at := r.at()
	r.Position.SetText(i18n.Sprintf("%d of %d", at+1, len(r.frames)))
	r.Previous.SetSensitive(at > 0)
	r.Next.SetSensitive(!r.atEnd())
	r.loader.Load()
}

func (r *Replay) prepare() func() (still, error) {
	s := still{Frame: r.frames[r.at()]}
	return func() (_ still, err error) {
		s.call, err = r.services.Store.Entry(s.Entry)
		if err == nil {
			s.pixels, err = decode(s.Path)
		}
		return s, err
	}
}

func decode(path string) (*image.RGBA, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoded, err := png.Decode(file)
	if err != nil {
		return nil, err
	}
	pixels := image.NewRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels, nil
}

func (r *Replay) show(s still, err error) {
	r.Gone.SetVisible(err != nil)
	if err != nil {
		s.Marks = nil
		r.Picture.SetPaintable(nil)
	} else {
		s.size = s.pixels.Rect.Size()
		paintImage(r.Picture, s.pixels)
	}
	r.shown, r.shown.pixels = s, nil
	r.Title.SetSubtitle(
		view.Plain(strings.TrimSpace(s.Taken.Local().Format("15:04:05") + " · " + s.call.Text + " " + s.call.Subject)),
	)
	name := i18n.T("The Screen")
	if len(s.Marks) > 0 {
		name = i18n.Sprintf("The Screen before a click at %d, %d", s.Marks[0].X, s.Marks[0].Y)
	}
	view.SetName(r.Picture, name)
	r.Marks.QueueDraw()
	r.playOn()
}

// drawMarks rings each click and joins the ends of a drag. The colours are fixed, as they lie on the Bot's pages.
func (r *Replay) drawMarks(_ *gtk.DrawingArea, c *cairo.Context, width, _ int) {
	const radius = 14
	if len(r.shown.Marks) == 0 {
		return
	}
	scale := float64(width) / float64(r.shown.size.X)
	for _, mark := range r.shown.Marks {
		c.LineTo(float64(mark.X)*scale, float64(mark.Y)*scale)
	}
	for _, mark := range r.shown.Marks {
		x, y := float64(mark.X)*scale, float64(mark.Y)*scale
		c.MoveTo(x+radius, y)
		c.Arc(x, y, radius, 0, 2*math.Pi)
	}
	c.SetSourceRGB(1, 1, 1)
	c.SetLineWidth(7)
	c.StrokePreserve()
	c.SetSourceRGB(0xe0/255.0, 0x1b/255.0, 0x24/255.0)
	c.SetLineWidth(4)
	c.Stroke()
}
