package prose

import (
	"context"
	"image"
	"path/filepath"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store/picture"
	"omacrew/ui/adw"
	"omacrew/ui/markdown"
	"omacrew/ui/view"
)

const (
	// A picture is shown at most this large, and decoded at twice that for a HiDPI display.
	pictureWidth, pictureHeight = 640, 360
	// maxDecoded bounds the memory that pictures take. Beyond it, the oldest are links again.
	maxDecoded = 32
)

// inlinePicture shows a file from the Bot's own folders. It stays hidden for any other, which leaves the link in the text.
type inlinePicture struct {
	Root    *gtk.Button
	Frame   adw.Clamp
	Picture *gtk.Picture

	factory *Factory
	owner   *View
	path    string
	cancel  context.CancelFunc
}

// newIllustrated returns a block for prose with pictures below it.
func (f *Factory) newIllustrated() (b *block) {
	label := f.newLabel(func() *View { return b.owner })
	column := gtk.NewBox(gtk.OrientationVertical, 6)
	column.Append(label.Widget)
	var shown []*inlinePicture
	return newBlock(illustrated, column, func(to markdown.Block) {
		label.SetMarkup(to.Markup)
		for _, p := range shown[min(len(shown), len(to.Pictures)):] {
			p.show(nil, "")
			column.Remove(p.Root)
			f.pictures.Put(p)
		}
		shown = shown[:min(len(shown), len(to.Pictures))]
		for i, path := range to.Pictures {
			if i == len(shown) {
				shown = append(shown, f.pictures.Get())
				column.Append(shown[i].Root)
			}
			shown[i].show(b.owner, path)
		}
	}, label)
}

func (f *Factory) newPicture() *inlinePicture {
	p := &inlinePicture{factory: f, cancel: func() {}}
	view.Build(uiFiles, "picture.ui", p)
	p.Root.ConnectClicked(func() { f.openPlace(p.owner, markdown.Place{Path: p.path}) })
	return p
}

// show turns to a file, or to none for "".
func (p *inlinePicture) show(owner *View, path string) {
	if path == p.path {
		return
	}
	p.unload()
	p.owner, p.path = owner, path
	if path == "" || owner.Folders == nil {
		return
	}
	f, readFolders := p.factory, owner.Folders
	if len(f.decoded) == maxDecoded {
		f.decoded[0].unload()
	}
	f.decoded = append(f.decoded, p)
	p.cancel = view.Preview(f.views, func() (*image.NRGBA, error) {
		own, err := readFolders()
		if err != nil {
			return nil, err
		}
		content, err := own.Read(path)
		if err != nil {
			return nil, err
		}
		return picture.FitContent(content, 2*pictureWidth, 2*pictureHeight)
	}, p.loaded)
}

func (p *inlinePicture) loaded(texture *gdk.MemoryTexture) {
	width, height := texture.Width(), texture.Height()
	p.Picture.SetPaintable(texture)
	p.Frame.SetMaximumSize(max(1, min(width, pictureWidth, width*pictureHeight/height)))
	view.SetName(p.Root, i18n.Sprintf("Open %s", filepath.Base(p.path)))
	p.Root.SetVisible(true)
}

func (p *inlinePicture) unload() {
	p.cancel()
	p.Root.SetVisible(false)
	p.Picture.SetPaintable(nil)
	p.factory.decoded = slices.DeleteFunc(p.factory.decoded, func(other *inlinePicture) bool { return other == p })
}
