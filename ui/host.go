package ui

import (
	"slices"

	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// watchHost keeps a banner across the window while a client has the pointer and keyboard, and while one asks for
// something and no Thread or page is there to show that.
func (w *window) watchHost() {
	loader := view.NewLoader(w.views, func() func() ([]store.Request, error) { return w.views.Crew.Requests }, func(requests []store.Request, _ error) {
		asking := slices.IndexFunc(requests, func(r store.Request) bool { return r.Kind == store.HostCall })
		holder := w.views.Host.InputHolder()
		switch {
		case holder != "":
			w.HostBanner.SetTitle(view.Plain(i18n.Sprintf("%s has your pointer and keyboard. Nothing can be granted meanwhile.", holder)))
			w.HostBanner.SetButtonLabel(i18n.T("Pause"))
		case asking >= 0 && w.Pages.VisibleChildName() == "welcome":
			w.HostBanner.SetTitle(view.Plain(i18n.Sprintf("%s wants to use your desktop", requests[asking].BotName)))
			w.HostBanner.SetButtonLabel(i18n.T("Review"))
		default:
			w.HostBanner.SetRevealed(false)
			return
		}
		w.pausesOnClick = holder != ""
		w.HostBanner.SetRevealed(true)
	})
	w.HostBanner.ConnectButtonClicked(func() {
		if w.pausesOnClick {
			w.views.Do(w.Window, func() error { return w.views.Crew.SetPaused(true) })
		} else {
			w.showPage(DesktopPage)
		}
	})
	w.views.Watch(func(change crew.Change) {
		if change.Kind == crew.HostChanged || change.Kind == crew.RequestsChanged || change.Kind == crew.Lagged {
			loader.Load()
		}
	})
	w.Pages.NotifyProperty("visible-child-name", loader.Load)
}
