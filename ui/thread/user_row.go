package thread

import (
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/view"
)

type userRow struct {
	baseRow
	Root        *gtk.Widget
	Text, Files *gtk.Label
}

func (*rowFactory) newUserRow() row {
	r := &userRow{}
	view.Build("entry-user.ui", r)
	r.widget = r.Root
	return r
}

func (r *userRow) show(entry store.Entry) {
	r.shown = entry
	view.SetText(r.Text, clip(entry.Text))
	view.SetText(r.Files, strings.Join(view.Keys(entry.Attachments, func(a store.Attachment) string { return a.Name }), "\n"))
}

func (r *userRow) reset() { r.Text.SetText("") }
