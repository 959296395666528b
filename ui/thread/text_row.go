package thread

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/view"
)

// textRow shows what the Bot says.
type textRow struct {
	baseRow
	Root         *gtk.Widget
	Text, CutOff *gtk.Label

	text string
}

func (*rowFactory) newTextRow() row {
	r := &textRow{}
	view.Build("entry-text.ui", r)
	r.widget = r.Root
	return r
}

func (r *textRow) show(entry store.Entry) {
	r.shown = entry
	r.CutOff.SetVisible(entry.State == store.EntryCutOff)
	if len(entry.Text) > r.length() { // a read may be older than what has streamed in since
		r.appendText(entry.Text[r.length():])
	}
}

func (r *textRow) length() int { return len(r.text) }

func (r *textRow) appendText(text string) {
	r.text += text
	view.SetText(r.Text, clip(r.text))
}

func (r *textRow) reset() { r.text = "" }
