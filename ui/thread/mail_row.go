package thread

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/prose"
	"omacrew/ui/prose/marks"
	"omacrew/ui/view"
)

// mailRow shows a Message from another Bot or a Schedule as Markdown, under its sender and its time.
type mailRow struct {
	baseRow
	Root         *gtk.Widget
	Bubble       *gtk.Box
	More         *gtk.MenuButton
	Sender, Time *gtk.Label

	factory *rowFactory
	prose   *prose.View
}

func (f *rowFactory) newMailRow() row {
	r := &mailRow{factory: f, prose: f.prose.NewPart()}
	view.Build(uiFiles, "entry-mail.ui", r)
	r.widget = r.Root
	r.Bubble.Append(r.prose.Root)
	f.addMenu(r.More, r)
	return r
}

func (r *mailRow) show(entry store.Entry) {
	first := r.shown.ID == 0
	r.shown = entry
	view.SetText(r.Sender, senderOf(entry))
	r.Time.SetText(view.Clock(entry.Created.Local()))
	if first { // a Message never changes
		r.prose.Folders = r.factory.foldersOf(entry)
		r.restyle()
	}
}

func (r *mailRow) restyle() {
	r.prose.Clear()
	r.prose.Append(view.Clip(r.shown.Text))
}

func (r *mailRow) pieces() []marks.Piece { return r.prose.Pieces() }

func (r *mailRow) reset() { r.prose.Clear() }
