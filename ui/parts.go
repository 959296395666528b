package ui

import (
	"context"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/computer/host/integration"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/preferences"
	"omacrew/ui/view"
)

// offerPartsAfterAnswer offers to add Omacrew to the desktop once a Bot has finished a Turn, so that nothing comes
// between the person and their first answer.
func (w *window) offerPartsAfterAnswer(bot store.Bot) {
	var stop func()
	var loader *view.Loader[[]store.Thread]
	read := func() ([]store.Thread, error) { return w.services.Store.RecentThreads(bot.ID, 1) }
	show := func(latest []store.Thread, err error) {
		if err != nil || len(latest) == 0 || latest[0].State != store.TurnDone {
			return
		}
		stop()
		loader.Cancel()
		list := func(context.Context) ([]integration.State, error) {
			return preferences.PartsToOffer(w.services.Preferences), nil
		}
		view.Async(w.views, list, func(parts []integration.State, _ error) {
			if len(parts) > 0 {
				w.offerParts(parts)
			}
		})
	}
	loader = view.NewLoader(w.views, func() func() ([]store.Thread, error) { return read }, show)
	stop = w.views.Watch(func(change bus.Event) {
		if change.Concerns(bus.ThreadChanged) {
			loader.Load()
		}
	})
}

// offerParts shows a banner. A dialog would cover the answer, and take the keys from someone who is replying.
func (w *window) offerParts(parts []integration.State) {
	var banner struct {
		Root            *gtk.Box
		Revealer        *gtk.Revealer
		Accept, Dismiss *gtk.Button
	}
	view.Build(uiFiles, "parts-offer.ui", &banner)
	banners := w.LoginOffer.Parent().(*gtk.Box)
	banners.InsertChildAfter(banner.Root, w.LoginOffer)
	banner.Revealer.SetRevealChild(true)
	dismiss := func() {
		w.thread.Focus()
		banners.Remove(banner.Root)
	}
	banner.Dismiss.ConnectClicked(dismiss)
	banner.Accept.ConnectClicked(func() {
		dismiss()
		preferences.OfferIntegration(w.views, w.services.Preferences, w.Window, parts)
	})
}
