package thread

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/files"
	"omacrew/ui/review"
	"omacrew/ui/view"
)

// userRow shows a Message exactly as it was typed. One that is not the person's stands at the other side, under its
// sender.
type userRow struct {
	baseRow
	Root         *gtk.Box
	Sender, Text *gtk.Label

	attachments *files.Strip
	reviewing   *reviewing
	// apart is made for the first result of a Worker.
	apart *review.ApartBar
}

func (f *rowFactory) newUserRow() row {
	r := &userRow{attachments: files.NewStrip(f.views, 160, nil), reviewing: f.reviewing}
	view.Build(uiFiles, "entry-user.ui", r)
	r.widget = &r.Root.Widget
	r.attachments.Root.SetHAlign(gtk.AlignEnd)
	r.Root.Prepend(r.attachments.Root)
	return r
}

func (r *userRow) show(entry store.Entry) {
	view.SetText(r.Sender, senderOf(entry))
	view.SetClass(r.Root, "relayed", entry.Sender != "")
	r.Text.SetHAlign(gtk.AlignEnd)
	if entry.Sender != "" {
		r.Text.SetHAlign(gtk.AlignStart)
	}
	view.SetText(r.Text, view.Clip(entry.Text))
	r.Text.SetTooltipText(entry.Created.Local().Format("2006-01-02 15:04"))
	r.attachments.Show(entry.Attachments)
	r.showApart(entry.SenderThread)
	r.shown, r.shown.Text = entry, ""
}

func (r *userRow) showApart(thread string) {
	if r.apart == nil && thread != "" {
		r.apart = r.reviewing.newApartBar()
		r.Root.Append(r.apart.Root)
	}
	if r.apart != nil {
		r.apart.Show(thread)
	}
}

func senderOf(entry store.Entry) string {
	switch entry.Sender {
	case store.Mail:
		return i18n.Sprintf("Mail from %s", entry.SenderName)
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

func (r *userRow) reset() {
	r.Text.SetText("")
	r.attachments.Show(nil)
	r.showApart("")
}
