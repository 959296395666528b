package ui

import (
	"context"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// AskToQuit quits at once if no Turn runs, and otherwise once the person has agreed in the window. Any goroutine but the main
// one may call it.
func (a *App) AskToQuit(running func() ([]store.Turn, error), quit func()) {
	turns, _ := running() // a store that fails must not keep the app from ending
	if len(turns) == 0 {
		quit()
		return
	}
	if err := a.request(openRequest{toQuit: true}); err != nil {
		quit()
	}
}

// askToQuit is the same on the main thread.
func (a *App) askToQuit(app adw.Application) {
	read := func(context.Context) ([]store.Turn, error) { return a.config.Services.Store.RunningTurns() }
	view.Async(a.views.Load(), read, func(turns []store.Turn, _ error) {
		if len(turns) == 0 {
			a.config.Quit()
			return
		}
		a.show(app, client.Destination{})
		askAboutTurns(a.main.Window, len(turns), a.config.Quit)
	})
}

func askAboutTurns(parent gtk.Widgetter, running int, quit func()) {
	view.Ask(parent, view.Question{
		Heading: i18n.T("Quit While Bots Are Working?"),
		Body: i18n.Plural(
			"%d Turn is running, and will be cut short.",
			"%d Turns are running, and will be cut short.",
			running,
		) +
			" " + i18n.T(
			"If you only close the window, the work goes on.",
		),
		Accept:      i18n.T("_Quit"),
		Destructive: true,
	}, quit)
}
