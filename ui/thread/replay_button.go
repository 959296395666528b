package thread

import (
	"context"
	"image"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/store/picture"
	"omacrew/ui/view"
)

// thumbnailSide is twice the width of a thumbnail, for a HiDPI display.
const thumbnailSide = 160

// replayButton shows how a tool call left the Screen, and opens the replay at that call.
type replayButton struct {
	Root    *gtk.Button
	Picture *gtk.Picture

	factory *rowFactory
	// entry is the call, and state the one that it had when its picture was read.
	entry  int64
	state  store.EntryState
	cancel context.CancelFunc
}

func newReplayButton(f *rowFactory) *replayButton {
	b := &replayButton{factory: f, cancel: func() {}}
	view.Build(uiFiles, "entry-replay.ui", b)
	b.Root.ConnectClicked(func() { b.Root.ActivateAction("thread.replay", glib.NewVariantInt64(b.entry)) })
	return b
}

func (b *replayButton) show(call store.Entry) {
	if call.ID == b.entry && call.State == b.state {
		return
	}
	b.cancel()
	b.entry, b.state = call.ID, call.State
	b.Root.SetVisible(true)
	entries := b.factory.services.Entries
	b.cancel = view.Preview(b.factory.views, func() (*image.NRGBA, error) {
		path, err := entries.LastFrame(call.ID)
		if err != nil {
			return nil, err
		}
		return picture.Fit(path, thumbnailSide, thumbnailSide)
	}, func(thumbnail *gdk.MemoryTexture) { b.Picture.SetPaintable(thumbnail) })
}

func (b *replayButton) clear() {
	b.cancel()
	b.entry = 0
	b.Picture.SetPaintable(nil)
	b.Root.SetVisible(false)
}
