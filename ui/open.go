package ui

import (
	"context"
	"slices"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/files"
	"omacrew/ui/thread"
	"omacrew/ui/view"
)

// goTo serves a Destination from outside the window, whose Bot and Thread are ids.
func (w *window) goTo(to client.Destination) {
	if to.Toggle && w.Window.IsActive() && w.Window.Visible() {
		w.Window.SetVisible(stillDictating(w.thread))
		return
	}
	own := w.windowOf(to.Thread)
	if own != nil {
		view.Present(&own.Window.Window, to.Token)
	} else {
		view.Present(&w.Window.Window, to.Token)
	}
	arrive := func(pane *thread.Pane) {
		if to.Folder != "" {
			pane.Move(to.Folder)
		}
		if len(to.Files) > 0 {
			pane.Attach(files.Incoming{Paths: to.Files})
		}
		if to.Entry != 0 {
			pane.Reveal(to.Entry)
		}
		pane.OpenOffer(store.Offer(to.Offer))
	}
	switch {
	case to.Page != "" && to.Folder == "" && len(to.Files) == 0:
		w.showPage(to.Page)
	case to.Bot == "" && (to.Folder != "" || len(to.Files) > 0):
		w.withBot(func(bot, thread string) {
			to.Bot, to.Thread, to.Token = bot, thread, ""
			if bot == w.thread.Bot() && to.Folder == "" {
				arrive(w.showExactly(bot, thread))
			} else {
				w.goTo(to)
			}
		})
	case to.Folder != "":
		arrive(w.showExactly(to.Bot, ""))
	case to.Bot != "":
		w.show(to.Bot, to.Thread, arrive)
	}
}

// withBot calls f with what the window shows, or else with the most recently active Bot.
func (w *window) withBot(f func(bot, thread string)) {
	lead := w.thread.Lead()
	if lead != "" {
		if lead == w.thread.Bot() {
			f(lead, w.thread.Thread())
		} else {
			f(lead, "")
		}
		return
	}
	view.Async(
		w.views,
		func(context.Context) ([]store.BotSummary, error) { return w.services.Store.BotSummaries() },
		func(bots []store.BotSummary, err error) {
			bots = slices.DeleteFunc(bots, func(bot store.BotSummary) bool { return bot.Worker })
			if len(bots) > 0 {
				f(latestOf(bots).ID, "")
			} else if !view.Failed(w.Window, err) {
				view.Toast(w.Window, i18n.T("Create a Bot first."))
			}
		},
	)
}

func latestOf(bots []store.BotSummary) store.BotSummary {
	return slices.MaxFunc(bots, func(a, b store.BotSummary) int { return int(a.Updated - b.Updated) })
}

// inView reports whether a Thread is in the window that has the focus.
func (w *window) inView(id string) bool {
	id = store.ShownThread(id)
	own := w.windowOf(id)
	if own != nil {
		return own.Window.IsActive()
	}
	return id != "" && w.thread.Thread() == id && w.Window.IsActive() && w.thread.Root.Mapped()
}
