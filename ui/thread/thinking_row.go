package thread

import (
	"omacrew/ui/prose/marks"
	"omacrew/ui/thread/wording"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// thinkingRow is folded until the reader opens it, and lays out no text before that.
type thinkingRow struct {
	baseRow
	Root          *gtk.Widget
	Toggle        *gtk.ToggleButton
	Heading, Text *gtk.Label

	label *marks.Label
	text  strings.Builder
}

func (f *rowFactory) newThinkingRow() row {
	r := &thinkingRow{}
	view.Build(uiFiles, "entry-thinking.ui", r)
	r.widget, r.label = r.Root, marks.NewLabel(r.Text)
	f.onUnfold(r.Toggle, func() { r.appendText("") })
	return r
}

func (r *thinkingRow) show(entry store.Entry) {
	r.shown, r.shown.Text = entry, ""
	heading := i18n.T("Thought for a moment")
	took := wording.Duration(entry.Ended.Local().Sub(entry.Created.Local()))
	if entry.State == store.EntryOpen {
		heading = i18n.T("Thinking…")
	} else if took != "" {
		heading = i18n.Sprintf("Thought for %s", took)
	}
	view.SetText(r.Heading, heading)
	view.SetName(r.Toggle, heading)
	r.appendText(entry.Text[min(r.length(), len(entry.Text)):])
}

func (r *thinkingRow) length() int { return r.text.Len() }

func (r *thinkingRow) appendText(text string) {
	r.text.WriteString(text)
	var visible string
	if r.Toggle.Active() {
		visible = view.Clip(strings.TrimSpace(r.text.String()))
	}
	r.label.SetText(visible)
}

func (r *thinkingRow) pieces() []marks.Piece { return []marks.Piece{{Label: r.label}} }

func (r *thinkingRow) reveal() { r.Toggle.SetActive(true) }

func (r *thinkingRow) reset() {
	r.text.Reset()
	r.Toggle.SetActive(false)
}
