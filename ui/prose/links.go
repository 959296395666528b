package prose

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/ui/launcher"
	"omacrew/ui/markdown"
	"omacrew/ui/view"
)

// openLink asks before any link that could start a program, since a Bot may have copied it from anywhere.
func (f *Factory) openLink(from gtk.Widgetter, uri string) {
	window := view.Window(from) // the label may be recycled before the answer
	open := func() { f.views.Do(window, func() error { return launcher.Open(uri) }) }
	if markdown.OpensWithoutAsking(uri) {
		open()
		return
	}
	view.Ask(window, view.Question{
		Heading: i18n.T("Open This Link?"),
		Body:    i18n.Sprintf("It is not a web or mail address, and may start a program:\n\n%.300s", uri),
		Accept:  i18n.T("_Open"),
	}, open)
}
