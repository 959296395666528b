package ui

import (
	"context"
	"omacrew/ui/morning"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/files"
	"omacrew/ui/plugins"
	"omacrew/ui/search"
	"omacrew/ui/sidebar"
	"omacrew/ui/thread"
	"omacrew/ui/view"
)

// window is the main window: the sidebar beside a Thread, or a welcome while there is no Bot.
type window struct {
	Window          *gtk.ApplicationWindow
	Toasts          adw.ToastOverlay
	AppBanner       adw.Banner
	HostBanner      adw.Banner
	LoginOffer      adw.Bin
	Pages, Welcome  *gtk.Stack
	Content         *gtk.Stack
	Split           adw.OverlaySplitView
	SidebarBin      adw.Bin
	Medium, Narrow  adw.Breakpoint
	SetUpBin        adw.Bin
	NewThreadButton *gtk.Button
	SidebarButton   *gtk.ToggleButton
	FirstBotButton  *gtk.Button

	views    *view.Context
	services Services
	app      adw.Application
	sidebar  *sidebar.Sidebar
	thread   *thread.Pane
	search   *search.Dialog
	plugins  *plugins.Dialog
	inbox    *morning.Page // made on first need
	detached []*threadWindow
	trail    trail
	// finding cancels the search for the Thread that is about to be shown, and is nil without one.
	finding context.CancelFunc
	// pausesOnClick is what the button of HostBanner says.
	pausesOnClick bool
}

func newWindow(views *view.Context, app adw.Application, config Config) *window {
	w := &window{views: views, services: config.Services, app: app}
	view.Build(uiFiles, "window.ui", w)
	app.AddWindow(&w.Window.Window)
	w.AppBanner.SetTitle(view.Plain(config.Banner))
	w.AppBanner.SetRevealed(config.Banner != "")

	w.sidebar = sidebar.New(views, w.services.Sidebar, sidebar.Events{
		Chosen: w.choose, Page: w.showPage, Loaded: w.botsLoaded, Detach: w.detach, Created: w.botCreated,
		Dropped: func(bot, id string, incoming files.Incoming) {
			if bot == w.thread.Bot() && id == "" {
				w.thread.Attach(incoming)
				return
			}
			w.show(bot, id, func(pane *thread.Pane) { pane.Attach(incoming) })
		},
	})
	w.SidebarBin.SetChild(w.sidebar.Root)
	w.thread = thread.NewPane(views, w.services.Thread, w.Window, thread.Events{
		Open: w.open, Detach: w.detach, Created: w.botCreated, Gone: w.threadGone,
		Shown: func(bot, thread string) {
			w.sidebar.Select(bot, thread)
			w.trail.visit(stop{bot: bot, thread: thread})
		},
	})
	w.thread.StackAt(w.Medium, w.Narrow)
	w.thread.PackStart(w.NewThreadButton)
	w.thread.PackStart(w.SidebarButton)
	w.Content.AddNamed(w.thread.Root, threadPage)
	w.addActions(config)
	w.watchAgents()
	w.watchHost()
	w.offerLogin()
	w.resumePartsOffer()

	views.Watch(func(change bus.Event) {
		if change.Kind == bus.StoreFailed {
			view.Toast(w.Window, change.Text)
		}
	})
	w.Window.NotifyProperty("is-active", w.sidebar.Refresh) // "Yesterday" takes no timer this way
	w.keepFocusWhenFolding()
	keepOpenWhileDictating(w.Window, w.thread)
	w.explainClosing(config)
	return w
}

// botsLoaded keeps the window on a Bot that exists.
func (w *window) botsLoaded(bots []store.BotSummary, worker string) {
	showing := w.thread.Bot()
	gone := (worker == "" || showing != worker) && !slices.ContainsFunc(bots, func(bot store.BotSummary) bool {
		return bot.ID == showing
	})
	switch {
	case w.Content.VisibleChildName() != threadPage:
		if gone && showing != "" {
			w.thread.Show("", "")
		}
	case len(bots) == 0:
		w.thread.Show("", "")
		w.Pages.SetVisibleChildName("welcome")
	case w.finding == nil && gone:
		w.show(latestOf(bots).ID, "", nil)
	}
}

// threadGone turns from a deleted Thread to a new one, without leaving a page that covers it. A deleted Bot is noticed
// through the sidebar.
func (w *window) threadGone() {
	w.trail.forget(stop{bot: w.thread.Bot(), thread: w.thread.Thread()})
	switch {
	case w.thread.Thread() == "":
	case w.Content.VisibleChildName() != threadPage:
		w.thread.Show("", "")
	default:
		w.showExactly(w.thread.Bot(), "")
	}
}

// botCreated shows a new Bot. The first leads to the offer to add Omacrew to the desktop.
func (w *window) botCreated(bot store.Bot) {
	w.putSidebarAway()
	w.showExactly(bot.ID, "")
	w.Window.Present()
	count := func(context.Context) (int, error) {
		bots, err := w.services.Store.BotSummaries()
		return len(bots), err
	}
	view.Async(w.views, count, func(bots int, err error) {
		if !view.Failed(w.Window, err) && bots == 1 {
			w.rememberToOfferParts(true)
			w.offerPartsAfterAnswer()
		}
	})
}

func (w *window) open(bot, thread string) {
	w.Window.Present()
	if bot != "" {
		w.show(bot, thread, nil)
	}
}

// choose handles a click in the sidebar. A Bot's row leaves an overlaid sidebar open, for its Threads.
func (w *window) choose(bot, thread string) {
	if thread != "" || bot == w.thread.Bot() {
		w.putSidebarAway()
	}
	w.show(bot, thread, nil)
}

// show shows a Thread, or the Bot's latest for "". A member's leads to its Group's. Then, if not nil, is called with the pane that has it.
func (w *window) show(bot, id string, then func(*thread.Pane)) {
	finish := func(id string) {
		pane := w.showExactly(bot, id)
		if then != nil {
			then(pane)
		}
	}
	w.stopFinding()
	if store.IsMemberThread(id) {
		read := func(context.Context) (store.Thread, error) { return w.services.Store.Thread(store.ShownThread(id)) }
		w.finding = view.Async(w.views, read, func(shared store.Thread, err error) {
			w.finding = nil
			if !view.Failed(w.Window, err) {
				w.show(shared.Bot, shared.ID, then)
			}
		})
		return
	}
	if id != "" {
		finish(id)
		return
	}
	limit := len(w.detached) + 1
	w.finding = view.Async(w.views, func(context.Context) ([]store.Thread, error) {
		return w.services.Store.RecentThreads(bot, limit)
	},
		func(threads []store.Thread, err error) {
			view.Failed(w.Window, err)
			threads = slices.DeleteFunc(threads, func(t store.Thread) bool { return w.windowOf(t.ID) != nil })
			if len(threads) == 0 {
				finish("")
				return
			}
			finish(threads[0].ID)
		})
}

func (w *window) stopFinding() {
	if w.finding != nil {
		w.finding()
		w.finding = nil
	}
}

// showExactly shows a Thread, or a new one for "", and returns the pane that has it.
func (w *window) showExactly(bot, id string) *thread.Pane {
	w.stopFinding()
	own := w.windowOf(id)
	if own != nil {
		w.sidebar.Refresh() // its selection has moved to a Thread that is not here
		own.Window.Present()
		return own.pane
	}
	w.thread.Show(bot, id) // first, or the Thread behind a page would come into view for a moment and count as read
	w.trail.visit(stop{bot: bot, thread: id})
	w.Pages.SetVisibleChildName("crew")
	w.Content.SetVisibleChildName(threadPage)
	w.sidebar.SelectPage("")
	w.focusComposer()
	return w.thread
}

func (w *window) showSearch() {
	if w.search == nil {
		w.search = search.New(w.views, w.services.Search, func(hit store.Hit) {
			w.putSidebarAway()
			w.show(hit.Bot, hit.Thread, func(pane *thread.Pane) {
				if hit.Entry != 0 {
					pane.RevealWords(hit.Entry, w.search.Query.Text())
				}
			})
		})
	}
	w.Window.Present()
	w.search.Present(w.Window, w.commands())
}
