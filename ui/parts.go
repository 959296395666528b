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

// rememberToOfferParts writes down whether the offer is still to be made, so that it outlasts the app.
func (w *window) rememberToOfferParts(owed bool) {
	actor := w.views.Actor()
	view.Write(w.views, func() (store.Settings, error) {
		return w.services.Prefs.EditSettings(actor, func(settings *store.Settings) { settings.OwesParts = owed })
	}, func(store.Settings, error) {}) // at worst the offer comes once more, or not at all
}

// resumePartsOffer takes up one that was owed when the app last ended.
func (w *window) resumePartsOffer() {
	view.Write(w.views, w.services.Store.Settings, func(settings store.Settings, _ error) {
		if settings.OwesParts {
			w.offerPartsAfterAnswer()
		}
	})
}

// offerPartsAfterAnswer offers to add Omacrew to the desktop once a Bot has finished a Turn, so that nothing comes
// between the person and their first answer.
func (w *window) offerPartsAfterAnswer() {
	var stop func()
	var loader *view.Loader[store.Thread]
	read := func() (store.Thread, error) { return w.services.Store.LatestThread("", "", false) }
	show := func(latest store.Thread, err error) {
		if err != nil || latest.State != store.TurnDone {
			return
		}
		stop()
		loader.Cancel()
		w.rememberToOfferParts(false)
		list := func(context.Context) ([]integration.State, error) {
			return preferences.PartsToOffer(w.services.Preferences), nil
		}
		view.Async(w.views, list, func(parts []integration.State, _ error) {
			if len(parts) > 0 {
				w.offerParts(parts)
			}
		})
	}
	loader = view.NewLoader(w.views, func() func() (store.Thread, error) { return read }, show)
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
