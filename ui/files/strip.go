// Package files shows files that can be opened or dragged out, and takes those that are dropped, pasted or chosen.
package files

import (
	"context"
	"embed"
	"image"
	"net/url"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/picture"
	"omacrew/ui/adw"
	"omacrew/ui/launcher"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Strip is a wrapping row of files, with previews of the pictures among them.
type Strip struct {
	Root  adw.WrapBox
	tiles *view.List[string, *tile]
}

// NewStrip returns an empty Strip whose previews are that high at most. With remove, each file can be taken out.
func NewStrip(views *view.Context, previewHeight int, remove func(store.Attachment)) *Strip {
	s := &Strip{}
	view.Build(uiFiles, "file-strip.ui", s)
	s.tiles = view.NewBoxList[string](s.Root, func() *tile { return newTile(views, previewHeight, remove) })
	return s
}

// Show brings the Strip up to date, and hides it when there is nothing to show.
func (s *Strip) Show(files []store.Attachment) {
	if len(files) == 0 {
		for _, t := range s.tiles.Rows() {
			t.clear()
		}
	}
	for i, t := range s.tiles.Set(view.Keys(files, func(file store.Attachment) string { return file.Path })) {
		t.show(files[i])
	}
	s.Root.SetVisible(len(files) > 0)
}

type tile struct {
	Root         *gtk.Widget
	Open, Remove *gtk.Button
	Frame        adw.Clamp
	Preview      *gtk.Picture
	Icon         *gtk.Image
	Name, Size   *gtk.Label

	views         *view.Context
	previewHeight int
	file          store.Attachment
	cancel        context.CancelFunc
}

func newTile(views *view.Context, previewHeight int, remove func(store.Attachment)) *tile {
	t := &tile{views: views, previewHeight: previewHeight, cancel: func() {}}
	view.Build(uiFiles, "file-tile.ui", t)
	t.Open.ConnectClicked(func() {
		path := t.file.Path
		views.Do(t.Root, func() error { return launcher.Open(path) })
	})
	t.Remove.SetVisible(remove != nil)
	t.Remove.ConnectClicked(func() { remove(t.file) })

	drag := gtk.NewDragSource()
	drag.SetActions(gdk.ActionCopy)
	drag.SetPropagationPhase(gtk.PhaseCapture) // ahead of the button's own gesture
	drag.ConnectPrepare(func(_, _ float64) *gdk.ContentProvider {
		uri := url.URL{Scheme: "file", Path: t.file.Path}
		return gdk.NewContentProviderForBytes("text/uri-list", glib.NewBytes([]byte(uri.String()+"\r\n")))
	})
	t.Open.AddController(drag)
	return t
}

func (t *tile) Widget() gtk.Widgetter { return t.Root }

func (t *tile) clear() {
	t.cancel()
	t.file = store.Attachment{}
	t.Preview.SetPaintable(nil)
	t.Frame.SetVisible(false)
	t.Icon.SetVisible(true)
}

func (t *tile) show(file store.Attachment) {
	if file == t.file {
		return
	}
	t.clear()
	t.file = file
	view.SetText(t.Name, file.Name)
	t.Size.SetVisible(file.Size > 0)
	if file.Size > 0 {
		t.Size.SetText(glib.FormatSize(uint64(file.Size)))
	}
	t.Open.SetTooltipText(view.Plain(file.Name))
	view.SetName(t.Open, i18n.Sprintf("Open %s", file.Name))
	view.SetName(t.Remove, i18n.Sprintf("Remove %s", file.Name))
	view.SetName(t.Preview, i18n.Sprintf("Preview of %s", file.Name))
	if !file.IsPicture() {
		return
	}
	height := 2 * t.previewHeight // sharp on a HiDPI display
	decode := func() (*image.NRGBA, error) { return picture.Fit(file.Path, 3*height, height) }
	t.cancel = view.Preview(t.views, decode, func(preview *gdk.MemoryTexture) {
		t.Preview.SetPaintable(preview)
		t.Frame.SetMaximumSize(max(preview.Width()/2, min(preview.Width(), 48)))
		t.Frame.SetVisible(true)
		t.Icon.SetVisible(false)
	})
}
