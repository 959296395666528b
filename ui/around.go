package ui

import (
	"context"
	"errors"
	"slices"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/thread"
	"omacrew/ui/view"
)

// addWaysAround adds the actions that lead from one Thread or page to another.
func (w *window) addWaysAround() {
	view.Action(w.Window, "new-thread", w.newThread)
	view.Action(w.Window, "back", w.goBack)
	view.Action(w.Window, "next-needing", w.showNextNeeding)
	view.Action(w.Window, "focus-request", w.focusRequest)
	for name, step := range map[string]int{"previous": -1, "next": 1} {
		view.Action(w.Window, name+"-bot", func() {
			bot := w.sidebar.Neighbour(step)
			if bot != "" {
				w.show(bot, "", nil)
			}
		})
		view.Action(w.Window, name+"-thread", func() {
			bot, id := w.sidebar.NeighbourThread(step)
			if bot != "" {
				w.show(bot, id, nil)
			}
		})
	}
}

// newThread begins in the folder of the Thread in view.
func (w *window) newThread() {
	w.withBot(func(bot, _ string) {
		folder := ""
		if w.thread.Root.Mapped() {
			folder = w.thread.Folder()
		}
		w.putSidebarAway()
		w.showExactly(bot, "").SuggestFolder(folder)
	})
}

func (w *window) goBack() {
	to, found := w.trail.back()
	switch {
	case !found:
	case to.page != "":
		w.showPage(to.page)
	default:
		w.showExactly(to.bot, to.thread)
	}
}

func (w *window) focusRequest() {
	switch w.Content.VisibleChildName() {
	case threadPage:
		w.thread.FocusRequest()
	case inboxPage:
		w.inbox.FocusRequest()
	default:
		w.showPage(inboxPage)
	}
}

// showNextNeeding goes round the Requests, oldest first, and then the failures that are unread.
func (w *window) showNextNeeding() {
	view.Async(w.views, w.readNeeding, func(needing []stop, err error) {
		if view.Failed(w.Window, err) {
			return
		}
		if len(needing) == 0 {
			view.Toast(w.Window, i18n.T("Nothing needs you"))
			return
		}
		here := stop{page: w.Content.VisibleChildName()}
		if here.page == threadPage {
			here = stop{bot: w.thread.Bot(), thread: w.thread.Thread()}
		}
		next := needing[(slices.Index(needing, here)+1)%len(needing)]
		if next.page != "" {
			w.showPage(next.page)
			return
		}
		w.putSidebarAway()
		w.show(next.bot, next.thread, (*thread.Pane).Focus)
	})
}

// readNeeding runs off the main thread.
func (w *window) readNeeding(context.Context) (needing []stop, _ error) {
	const newsLooked = 500
	add := func(at stop) {
		if at.thread == "" { // what has none is in the Inbox
			at = stop{page: inboxPage}
		}
		if !slices.Contains(needing, at) {
			needing = append(needing, at)
		}
	}
	requests, requestsErr := w.services.Inbox.Requests()
	for _, request := range requests {
		at := stop{bot: request.Bot, thread: request.Thread}
		if store.IsMemberThread(request.Thread) {
			shared, _ := w.services.Store.Thread(store.ShownThread(request.Thread)) // if it is gone, the Inbox is shown
			at = stop{bot: shared.Bot, thread: shared.ID}
		}
		add(at)
	}
	unread, newsErr := w.services.Store.News(newsLooked)
	for _, failure := range slices.DeleteFunc(unread, func(n store.News) bool { return !n.Failed() && n.FailedRuns == 0 }) {
		add(stop{bot: failure.Bot, thread: failure.Thread})
	}
	missed, missedErr := w.services.Store.MissedRuns(1)
	if len(missed) > 0 {
		add(stop{})
	}
	return needing, errors.Join(requestsErr, newsErr, missedErr)
}
