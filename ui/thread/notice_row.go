package thread

import (
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"omacrew/ui/prose/marks"
	"omacrew/ui/thread/wording"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// noticeRow shows what Omacrew itself has to say, with its details on demand.
type noticeRow struct {
	baseRow
	Root          *gtk.Widget
	Icon          *gtk.Image
	Text, Details *gtk.Label
	Buttons       *gtk.Box
	Toggle        *gtk.ToggleButton
	Offer, Link   *gtk.Button

	text, details *marks.Label
	loader        *view.Loader[store.Body]
}

func (f *rowFactory) newNoticeRow() row {
	r := &noticeRow{}
	view.Build(uiFiles, "entry-notice.ui", r)
	r.widget, r.text, r.details = r.Root, marks.NewLabel(r.Text), marks.NewLabel(r.Details)
	r.loader = view.NewLoader(f.views, func() func() (store.Body, error) {
		id := r.shown.ID
		return func() (store.Body, error) { return f.services.Entries.Body(id) }
	}, func(body store.Body, err error) {
		if !view.Failed(r.Root, err) {
			r.details.SetText(view.Clip(wording.Output(body.Details)))
		}
	})
	r.Link.ConnectClicked(func() { f.openThread(r.Root, r.shown.SenderThread) })
	f.onUnfold(r.Toggle, func() {
		r.loader.Cancel()
		r.Details.SetVisible(false)
		if r.Toggle.Active() {
			r.loader.Load()
		}
	})
	return r
}

func (r *noticeRow) show(entry store.Entry) {
	r.shown = entry
	view.SetClass(r.Root, "fault", entry.State == store.EntryFailed)
	r.Icon.SetVisible(entry.State == store.EntryFailed)
	r.text.SetText(noticeText(entry))
	r.Toggle.SetVisible(entry.HasDetails)
	r.Link.SetVisible(entry.Offer == store.OfferOpenThread)
	r.Offer.SetLabel(entry.Offer.Label())
	r.Offer.SetActionTargetValue(glib.NewVariantString(string(entry.Offer)))
	r.Offer.SetActionName("thread.take-offer")
}

func noticeText(entry store.Entry) string {
	text := view.Clip(wording.Output(entry.Text))
	if entry.Kind == store.UserEntry {
		return i18n.Sprintf("Omacrew to the Bot: %s", text)
	}
	return text
}

func (r *noticeRow) pieces() []marks.Piece {
	return []marks.Piece{{Label: r.text}, {Label: r.details, Gap: "\n"}}
}

// setOffering says whether the offer still holds. It does not once the Thread has moved on, unless it is a link.
func (r *noticeRow) setOffering(holds bool) {
	isLink := r.shown.Offer == store.OfferOpenThread
	offering := r.shown.Offer != "" && holds && !isLink
	r.Offer.SetVisible(offering)
	r.Buttons.SetVisible(offering || isLink || r.shown.HasDetails)
}

func (r *noticeRow) reset() { r.Toggle.SetActive(false) }
