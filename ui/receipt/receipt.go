// Package receipt is the dialog with all that one Message has caused.
package receipt

import (
	"context"
	"embed"
	"strconv"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/receipt"
	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/decide"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// maxLines is how many Events are shown. The command line has the rest.
const maxLines = 300

// Services is what a [Dialog] needs of the app.
type Services struct {
	Receipts interface {
		Find(chainOrThread string) (int64, error)
		Receipt(ctx context.Context, chain int64) (receipt.Receipt, error)
	}
	Decide decide.Services
}

// Dialog shows one receipt at a time, and follows it while it is open.
type Dialog struct {
	Dialog     adw.Dialog
	Toasts     adw.ToastOverlay
	Title      adw.WindowTitle
	Column     *gtk.Box
	Lasting    *gtk.Label
	Buttons    *gtk.Widget
	Undo, Redo *gtk.Button

	views    *view.Context
	services Services
	open     func(bot, thread string)
	sections *view.Sections
	loader   *view.Loader[receipt.Receipt]
	// shown has no Chain while the Dialog is closed.
	shown receipt.Receipt
}

// New returns one that is closed. Open shows a Thread.
func New(views *view.Context, services Services, open func(bot, thread string)) *Dialog {
	d := &Dialog{views: views, services: services, open: open, sections: view.NewSections()}
	view.Build(uiFiles, "receipt.ui", d)
	view.ToastsIn(d.Dialog, d.Toasts.AddToast)
	d.Column.Prepend(d.sections.Root)
	dialogs := decide.Dialogs{Views: views, Services: services.Decide, Parent: d.Dialog}
	d.Undo.ConnectClicked(func() {
		dialogs.Undo(changes.Request{Work: store.Work{Chain: d.shown.Chain}}, d.shown.Lasting...)
	})
	d.Redo.ConnectClicked(func() { dialogs.Undo(changes.Request{Work: store.Work{Chain: d.shown.Chain}, Redo: true}) })
	d.loader = view.NewLoader(views, func() func() (receipt.Receipt, error) {
		chain := d.shown.Chain
		return func() (receipt.Receipt, error) { return services.Receipts.Receipt(context.Background(), chain) }
	}, func(read receipt.Receipt, err error) {
		if !view.Failed(d.Dialog, err) {
			d.show(read)
		}
	})
	d.Dialog.ConnectClosed(func() {
		d.loader.Cancel()
		d.shown = receipt.Receipt{}
	})
	views.Watch(func(change bus.Event) {
		if d.shown.Chain != 0 && change.Concerns(bus.FilesChanged, bus.ThreadChanged) {
			d.loader.Load()
		}
	})
	return d
}

// Present opens the receipt of a Chain, given its id or that of a Thread for the Chain of its latest Turn.
func (d *Dialog) Present(parent gtk.Widgetter, chainOrThread string) {
	read := func(ctx context.Context) (receipt.Receipt, error) {
		chain, err := d.services.Receipts.Find(chainOrThread)
		if err != nil {
			return receipt.Receipt{}, err
		}
		return d.services.Receipts.Receipt(ctx, chain)
	}
	view.Async(d.views, read, func(read receipt.Receipt, err error) {
		if !view.Failed(parent, err) {
			d.show(read)
			d.Dialog.Present(parent)
		}
	})
}

func (d *Dialog) show(r receipt.Receipt) {
	d.shown = r
	var busy string
	if r.Busy {
		busy = i18n.T("Working")
	}
	d.Title.SetSubtitle(view.Dotted(busy, i18n.Plural("%d Bot", "%d Bots", len(r.Bots)), r.Brief()))
	var timeline view.Section
	if len(r.Events) > maxLines {
		timeline.Note = i18n.Sprintf(
			"These are the first %d of %d. “omacrewctl chain receipt %d” prints all.",
			maxLines,
			len(r.Events),
			r.Chain,
		)
	}
	for i, event := range r.Events[:min(len(r.Events), maxLines)] {
		timeline.Lines = append(timeline.Lines, view.Line{Key: strconv.Itoa(i), Look: lookOf(event), Open: func() {
			d.Dialog.Close()
			d.open(event.Bot, event.Thread)
		}})
	}
	d.sections.Show([]view.Section{timeline})
	view.SetText(d.Lasting, i18n.T("What cannot be undone:")+"\n• "+strings.Join(r.Lasting, "\n• "))
	d.Undo.SetVisible(r.CanUndo)
	d.Redo.SetVisible(r.CanRedo)
	d.Buttons.SetVisible(r.CanUndo || r.CanRedo)
}

func lookOf(event receipt.Event) view.Look {
	look := view.Look{
		Title: event.Title,
		Text:  event.Text,
		Aside: view.When(event.Time),
		Style: "dimmed",
		State: event.Title,
	}
	switch event.Kind {
	case receipt.Message:
		look.Icon, look.Style = "chat-message-new-symbolic", "accent"
	case receipt.Mail:
		look.Icon = "mail-unread-symbolic"
	case receipt.Task, receipt.Result:
		look.Icon = "system-users-symbolic"
	case receipt.Approved:
		look.Icon, look.Style = "object-select-symbolic", "success"
	case receipt.Rejected:
		look.Icon, look.Style = "process-stop-symbolic", "error"
	case receipt.Site:
		look.Icon, look.Text = "web-browser-symbolic", ""
	case receipt.Outside:
		look.Icon, look.Style = "application-x-addon-symbolic", "warning"
	case receipt.Files:
		look.Icon, look.Style = "document-edit-symbolic", "accent"
	case receipt.End:
		look.Icon, look.Text = "media-playback-stop-symbolic", event.Brief()
	}
	return look
}
