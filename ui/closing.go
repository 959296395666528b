package ui

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/thread"
	"omacrew/ui/view"
)

// explainClosing says once, where no tray icon would, that the app outlives its window.
func (w *window) explainClosing(config Config) {
	told := true // until it is known
	view.Write(w.views, w.services.Store.Settings, func(settings store.Settings, err error) {
		if !view.Failed(w.Window, err) {
			told = settings.ToldKeepsRunning
		}
	})
	w.Window.ConnectCloseRequest(func() bool {
		if told || config.HasTray() {
			return false
		}
		told = true
		actor := w.views.Actor()
		view.Write(w.views, func() (store.Settings, error) {
			return w.services.Prefs.EditSettings(actor, func(settings *store.Settings) {
				settings.ToldKeepsRunning = true
			})
		}, func(store.Settings, error) {})
		var widgets struct{ Dialog adw.AlertDialog }
		view.Build(uiFiles, "keeps-running.ui", &widgets)
		widgets.Dialog.ConnectResponse(func(response string) {
			if response == "quit" {
				w.Window.ActivateAction("app.quit", nil)
			} else {
				w.Window.SetVisible(false)
			}
		})
		widgets.Dialog.Present(w.Window)
		return true
	})
}

// keepOpenWhileDictating makes sure that the microphone is never on with nothing to show for it.
func keepOpenWhileDictating(window *gtk.ApplicationWindow, pane *thread.Pane) {
	window.ConnectCloseRequest(func() bool { return stillDictating(pane) })
}

// stillDictating tells the person if that is what stands in the way.
func stillDictating(pane *thread.Pane) bool {
	if pane.Dictating() {
		view.Toast(pane.Root, i18n.T("Finish or cancel dictating first."))
	}
	return pane.Dictating()
}
