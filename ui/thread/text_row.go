package thread

import (
	"omacrew/ui/prose/marks"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/prose"
	"omacrew/ui/view"
)

const (
	// sliceSize is the most text that is laid out for one frame, so that a long reply never freezes the window.
	sliceSize = 16 << 10
	// previewSize is how much of a long, finished reply is laid out until the reader asks for all of it.
	previewSize = 2 * sliceSize
)

// textRow shows what the Bot says.
type textRow struct {
	baseRow
	Root          *gtk.Box
	Footer        *gtk.Widget
	ShowAll, Copy *gtk.Button
	More          *gtk.MenuButton
	CutOff        *gtk.Label

	factory *rowFactory
	prose   *prose.View
	text    strings.Builder
	// whole means that all the text is to be shown, and scheduled that the next frame will show more of it.
	whole, scheduled bool
	// ending means that the row is the last text of its Turn.
	ending bool
}

func (f *rowFactory) newTextRow() row {
	r := &textRow{prose: f.prose.NewPart(), factory: f}
	view.Build(uiFiles, "entry-text.ui", r)
	r.widget = &r.Root.Widget
	r.Root.Prepend(r.prose.Root)
	f.addMenu(r.More, r)
	r.ShowAll.ConnectClicked(func() {
		f.unfolded()
		r.reveal()
	})
	r.Copy.ConnectClicked(func() {
		r.Copy.Clipboard().SetText(view.Plain(r.text.String()))
		view.Toast(r.Copy, i18n.T("Reply copied"))
	})
	return r
}

func (r *textRow) show(entry store.Entry) {
	first := r.shown.ID == 0
	r.text.WriteString(entry.Text[min(r.length(), len(entry.Text)):]) // a read may be older than what has streamed in
	r.shown, r.shown.Text = entry, ""
	if first {
		r.prose.Folders = r.factory.foldersOf(entry)
		r.whole = entry.State == store.EntryOpen || r.length() < previewSize*3/2
	}
	r.layOut()
}

func (r *textRow) length() int { return r.text.Len() }

func (r *textRow) appendText(text string) {
	r.text.WriteString(text)
	r.schedule()
}

func (r *textRow) schedule() {
	if r.scheduled {
		return
	}
	r.scheduled = true
	r.Root.AddTickCallback(func(gtk.Widgetter, gdk.FrameClocker) bool {
		r.scheduled = false
		r.layOut()
		return false
	})
}

// layOut shows the next slice of the text, and leaves any more to the next frame.
func (r *textRow) layOut() {
	wanted := r.text.String()
	if !r.whole {
		wanted = wanted[:min(len(wanted), previewSize)]
	}
	if from := r.prose.Len(); from < len(wanted) {
		r.prose.Append(wanted[from:min(len(wanted), from+sliceSize)])
	}
	if r.prose.Len() < len(wanted) {
		r.schedule()
	}
	r.updateFooter()
}

func (r *textRow) setEnding(ending bool) {
	if ending != r.ending {
		r.ending = ending
		r.updateFooter()
	}
}

func (r *textRow) updateFooter() {
	cutOff, copyable := r.shown.State == store.EntryCutOff, r.ending && r.shown.State != store.EntryOpen
	r.CutOff.SetVisible(cutOff)
	r.Copy.SetVisible(copyable)
	r.More.SetVisible(copyable)
	r.ShowAll.SetVisible(!r.whole)
	if !r.whole {
		r.ShowAll.SetLabel(i18n.Sprintf("Show All (%s)", glib.FormatSize(uint64(r.length()))))
	}
	r.Footer.SetVisible(cutOff || copyable || !r.whole)
}

func (r *textRow) reveal() {
	r.whole = true
	r.layOut()
}

func (r *textRow) pieces() []marks.Piece { return r.prose.Pieces() }

func (r *textRow) settled() bool { return !r.scheduled }

func (r *textRow) restyle() {
	r.prose.Clear()
	r.layOut()
}

func (r *textRow) reset() {
	r.text.Reset()
	r.prose.Clear()
}
