package thread

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

// userRow shows a Message exactly as it was typed.
type userRow struct {
	baseRow
	Root *gtk.Box
	Text *gtk.Label

	attachments *files.Strip
}

func (f *rowFactory) newUserRow() row {
	r := &userRow{attachments: files.NewStrip(f.views, 160, nil)}
	view.Build("entry-user.ui", r)
	r.widget = &r.Root.Widget
	r.attachments.Root.SetHAlign(gtk.AlignEnd)
	r.Root.Prepend(r.attachments.Root)
	return r
}

func (r *userRow) show(entry store.Entry) {
	view.SetText(r.Text, view.Clip(entry.Text))
	r.Text.SetTooltipText(entry.Created.Local().Format("2006-01-02 15:04"))
	r.attachments.Show(entry.Attachments)
	r.shown, r.shown.Text = entry, ""
}

func (r *userRow) reset() {
	r.Text.SetText("")
	r.attachments.Show(nil)
}
