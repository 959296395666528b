package thread

import (
	"context"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/receipt"
	"omacrew/ui/review"
	"omacrew/ui/view"
)

// reviewing opens the review pane and the receipt over a [Pane], each of which is made on first need.
type reviewing struct {
	views    *view.Context
	services Services
	parent   gtk.Widgetter
	// add puts a paragraph into a draft, and open shows a Thread.
	add  func(bot, thread, paragraph string)
	open func(bot, thread string)

	pane    *review.Pane
	receipt *receipt.Dialog
	// thread is the one under review, which may be a Worker's.
	thread store.Thread
}

func (r *reviewing) review(scope changes.Scope) {
	if r.pane == nil {
		r.pane = review.NewPane(r.views, r.services.Review, review.Events{
			Commented: func(paragraph string) { r.add(r.thread.Bot, r.thread.ID, paragraph) },
			Finished:  func() { r.open(r.thread.Bot, r.thread.ID) },
		})
	}
	read := func(context.Context) (store.Thread, error) { return r.services.Store.Thread(scope.Thread) }
	view.Async(r.views, read, func(thread store.Thread, err error) {
		if !view.Failed(r.parent, err) {
			r.thread = thread
			r.pane.Present(r.parent, scope)
		}
	})
}

func (r *reviewing) showReceipt(thread string) {
	if r.receipt == nil {
		r.receipt = receipt.New(r.views, r.services.Receipt, r.open)
	}
	r.receipt.Present(r.parent, thread)
}

func (r *reviewing) newCard() *review.Card {
	return review.NewCard(r.views, r.services.Review, r.parent, review.CardEvents{Review: r.review, Open: r.open})
}

func (r *reviewing) newApartBar() *review.ApartBar {
	return review.NewApartBar(r.views, r.services.Review, r.parent, r.review)
}

// addActions returns them, and the items of a menu for them. They are for the Thread that shown names.
func (r *reviewing) addActions(group gio.ActionMapper, shown func() string) ([]*gio.SimpleAction, *gio.Menu) {
	against := func(what changes.Against) func() {
		return func() { r.review(changes.Scope{Work: store.Work{Thread: shown()}, Against: what}) }
	}
	menu := gio.NewMenu()
	menu.Append(i18n.T("Re_view Changes"), "thread.review")
	menu.Append(i18n.T("R_eceipt"), "thread.receipt")
	return []*gio.SimpleAction{
		view.Action(group, "review", against(changes.Snapshots)),
		view.Action(group, "review-uncommitted", against(changes.LastCommit)),
		view.Action(group, "receipt", func() { r.showReceipt(shown()) }),
	}, menu
}
