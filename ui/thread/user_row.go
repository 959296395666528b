package thread

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/files"
	"omacrew/ui/prose/marks"
	"omacrew/ui/view"
)

// userRow shows a person's Message exactly as it was typed. One from Slack stands at the other side, under its sender.
type userRow struct {
	baseRow
	Root, Line   *gtk.Box
	More         *gtk.MenuButton
	Sender, Text *gtk.Label

	text        *marks.Label
	attachments *files.Strip
}

func (f *rowFactory) newUserRow() row {
	r := &userRow{attachments: files.NewStrip(f.views, 160, nil)}
	view.Build(uiFiles, "entry-user.ui", r)
	r.widget, r.text = &r.Root.Widget, marks.NewLabel(r.Text)
	r.attachments.Root.SetHAlign(gtk.AlignEnd)
	r.Root.Prepend(r.attachments.Root)
	f.addMenu(r.More, r)
	return r
}

func (r *userRow) show(entry store.Entry) {
	view.SetText(r.Sender, senderOf(entry))
	view.SetClass(r.Root, "relayed", entry.Sender != "")
	if entry.Sender == "" {
		r.Line.SetHAlign(gtk.AlignEnd)
		r.Line.ReorderChildAfter(r.Text, r.More)
	} else {
		r.Line.SetHAlign(gtk.AlignStart)
		r.Line.ReorderChildAfter(r.More, r.Text)
	}
	r.text.SetText(view.Clip(entry.Text))
	r.Text.SetTooltipText(entry.Created.Local().Format("2006-01-02 15:04"))
	r.attachments.Show(entry.Attachments)
	r.shown, r.shown.Text = entry, ""
}

func senderOf(entry store.Entry) string {
	switch entry.Sender {
	case store.Mail:
		return i18n.Sprintf("Mail from %s", entry.SenderName)
	case store.Member:
		return i18n.Sprintf("%s hands over to %s", entry.SenderName, entry.Member)
	case store.Parent:
		return i18n.Sprintf("From %s", entry.SenderName)
	case store.Result:
		return i18n.Sprintf("From the Worker %s", entry.SenderName)
	case store.Scheduled:
		return i18n.Sprintf("From the Schedule “%s”", entry.SenderName)
	case store.Slack:
		return i18n.Sprintf("From %s on Slack", entry.SenderName)
	case store.Omacrew:
	}
	return ""
}

func (r *userRow) pieces() []marks.Piece { return []marks.Piece{{Label: r.text}} }

func (r *userRow) reset() {
	r.text.SetText("")
	r.attachments.Show(nil)
}
