package ui

import (
	"context"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/settings"
	"omacrew/ui/sidebar"
	"omacrew/ui/thread"
	"omacrew/ui/view"
)

// window is the main window: the sidebar beside a Thread, or a welcome while there is no Bot.
type window struct {
	Window                *gtk.ApplicationWindow
	Toasts                adw.ToastOverlay
	AppBanner             adw.Banner
	Pages, Welcome        *gtk.Stack
	Split                 adw.OverlaySplitView
	SidebarBin, ThreadBin adw.Bin
	SetUpBin              adw.Bin
	SidebarButton         *gtk.ToggleButton
	FirstBotButton        *gtk.Button

	views   *view.Context
	sidebar *sidebar.Sidebar
	thread  *thread.Pane
	pause   *gio.SimpleAction
	agents  *view.Loader[[]crew.AgentInfo]
	known   []crew.AgentInfo
	// finding cancels the search for the Thread that is about to be shown.
	finding context.CancelFunc
}

func newWindow(views *view.Context, app adw.Application, config Config) *window {
	w := &window{views: views, finding: func() {}}
	view.Build("window.ui", w)
	app.AddWindow(&w.Window.Window)
	w.AppBanner.SetTitle(view.Plain(config.Banner))
	w.AppBanner.SetRevealed(config.Banner != "")

	w.sidebar = sidebar.New(views, w.choose, w.botsLoaded)
	w.SidebarBin.SetChild(w.sidebar.Root)
	w.thread = thread.NewPane(views, w.Window, w.sidebar.Select)
	w.thread.PackStart(w.SidebarButton)
	w.ThreadBin.SetChild(w.thread.Root)
	setUp := settings.NewAgentSetUp(views)
	w.SetUpBin.SetChild(setUp.Root)

	w.addActions(app, config)
	w.agents = view.NewLoader(views, func() func() ([]crew.AgentInfo, error) {
		return func() ([]crew.AgentInfo, error) { return views.Crew.Agents(), nil }
	}, func(known []crew.AgentInfo, _ error) {
		w.known = known
		setUp.Show(known)
		w.updateWelcome()
	})
	views.Watch(w.changed)
	// The person may have been away installing an Agent or signing in.
	w.Window.NotifyProperty("is-active", func() {
		if w.Window.IsActive() && len(w.known) > 0 && w.known[0].Readiness != "" && !w.anyAgentReady() {
			w.probeAgents()
		}
	})
	// The split view moves the focus when it folds, and a tiling compositor resizes windows while one types.
	w.Split.ConnectCollapsedChanged(func() {
		views.Post(func() {
			if !adw.HasDialog(w.Window) {
				w.thread.Focus()
			}
		})
	})
	w.agents.Load()
	w.probeAgents()
	return w
}

func (w *window) probeAgents() {
	w.views.Go(func(ctx context.Context) { w.views.Crew.ProbeAgents(ctx) })
}

func (w *window) anyAgentReady() bool {
	return slices.ContainsFunc(w.known, func(agent crew.AgentInfo) bool { return agent.Readiness == agents.Ready })
}

func (w *window) changed(change crew.Change) {
	switch change.Kind {
	case crew.AgentsChanged, crew.PauseChanged, crew.Lagged:
		w.agents.Load()
		w.pause.SetState(glib.NewVariantBoolean(w.views.Crew.Paused()))
	case crew.StoreFailed:
		view.Toast(w.Window, change.Text)
	default:
	}
}

func (w *window) updateWelcome() {
	page := "set-up"
	switch {
	case w.anyAgentReady():
		page = "ready"
	case slices.ContainsFunc(w.known, func(agent crew.AgentInfo) bool { return agent.Readiness == "" }):
		page = "looking"
	}
	w.Welcome.SetVisibleChildName(page)
	if page == "ready" && w.FirstBotButton.Mapped() && w.Window.Focus() == nil {
		w.FirstBotButton.GrabFocus()
	}
}

// botsLoaded keeps the window on a Bot that exists.
func (w *window) botsLoaded(bots []store.Bot) {
	showing := w.thread.Bot()
	switch {
	case len(bots) == 0:
		w.thread.Show("", "")
		w.Pages.SetVisibleChildName("welcome")
	case !slices.ContainsFunc(bots, func(bot store.Bot) bool { return bot.ID == showing }):
		w.show(bots[0].ID, "")
	}
}

func (w *window) open(bot, thread string) {
	if bot != "" {
		w.show(bot, thread)
	}
	w.Window.Present()
}

// choose handles a click in the sidebar. A Bot's row leaves an overlaid sidebar open, for its Threads.
func (w *window) choose(bot, thread string) {
	if w.Split.Collapsed() && (thread != "" || bot == w.thread.Bot()) {
		w.Split.SetShowSidebar(false)
	}
	w.show(bot, thread)
}

// show shows a Thread, or the Bot's latest for "".
func (w *window) show(bot, thread string) {
	w.finding()
	if thread != "" {
		w.showExactly(bot, thread)
		return
	}
	w.finding = view.Async(w.views, func(context.Context) ([]store.Thread, error) { return w.views.Crew.RecentThreads(bot, 1) },
		func(threads []store.Thread, err error) {
			if !view.Failed(w.Window, err) && len(threads) > 0 {
				thread = threads[0].ID
			}
			w.showExactly(bot, thread)
		})
}

// showExactly shows a Thread, or a new one for "".
func (w *window) showExactly(bot, thread string) {
	w.finding()
	w.Pages.SetVisibleChildName("crew")
	w.thread.Show(bot, thread)
}

func (w *window) addActions(app adw.Application, config Config) {
	view.TextAction(w.Window, "toast", w.Toasts.AddToast)
	view.Action(w.Window, "new-bot", func() {
		settings.NewBot(w.views, w.Window, w.known, func(bot store.Bot) { w.showExactly(bot.ID, "") })
	})
	view.Action(w.Window, "new-thread", func() {
		if bot := w.thread.Bot(); bot != "" {
			w.showExactly(bot, "")
		}
	})
	view.Action(w.Window, "set-up", func() {
		settings.ShowAgents(w.views, w.Window)
		w.probeAgents()
	})
	view.Action(w.Window, "toggle-sidebar", func() { w.SidebarButton.SetActive(!w.SidebarButton.Active()) })
	view.Action(w.Window, "about", func() {
		var widgets struct{ Dialog adw.Dialog }
		view.Build("about.ui", &widgets)
		widgets.Dialog.SetObjectProperty("version", config.Version)
		widgets.Dialog.Present(w.Window)
	})
	view.Action(app, "quit", config.Quit)

	w.pause = gio.NewSimpleActionStateful("pause", nil, glib.NewVariantBoolean(w.views.Crew.Paused()))
	w.pause.ConnectChangeState(func(state *glib.Variant) {
		paused := state.Boolean()
		w.views.Do(w.Window, func() error { return w.views.Crew.SetPaused(paused) })
	})
	app.AddAction(w.pause)

	for action, key := range map[string]string{
		"win.new-bot":          "<Control><Shift>n",
		"win.new-thread":       "<Control>n",
		"win.toggle-sidebar":   "F9",
		"thread.toggle-screen": "<Control><Shift>s",
		"thread.stop":          "<Control>period",
		"window.close":         "<Control>w",
		"app.quit":             "<Control>q",
	} {
		app.SetAccelsForAction(action, []string{key})
	}
}
