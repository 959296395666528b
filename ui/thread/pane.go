// Package thread is the conversation pane: a Thread's transcript and composer, with the Bot's Screen beside them.
package thread

import (
	"embed"
	"omacrew/resources/i18n"
	"omacrew/ui/course"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/composer"
	"omacrew/ui/files"
	"omacrew/ui/inbox"
	"omacrew/ui/manage"
	"omacrew/ui/review"
	"omacrew/ui/screen"
	"omacrew/ui/setup"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Pane shows one Thread at a time.
type Pane struct {
	Root                     *gtk.Widget
	Start                    *gtk.Box
	Title                    adw.WindowTitle
	ScreenButton             *gtk.ToggleButton
	PauseBanner, AgentBanner adw.Banner
	LimitBanner              adw.Banner
	StandInBanner            adw.Banner
	TerminalBanner           adw.Banner
	Paned                    *gtk.Paned
	Content                  *gtk.Stack
	MenuButton               *gtk.MenuButton
	BlankAvatar              adw.Avatar
	BlankTitle, BlankHint    *gtk.Label
	StatusBin                adw.Bin
	TranscriptBin, ScreenBin adw.Bin
	ComposerBin, ApartBin    adw.Bin
	Requests                 *gtk.Box

	views       *view.Context
	services    Services
	transcript  *transcript
	requests    *inbox.Cards
	others      *inbox.Strip
	composer    *composer.Composer
	screen      *screen.Pane
	replay      *screen.Replay // made on first need
	status      *statusLine
	reviewing   *reviewing
	apart       *review.ApartBar
	terminal    *course.Terminal
	needThread  []*gio.SimpleAction
	reviewMenu  *gio.Menu
	manage      *manage.Actions
	avatar      *view.Avatar
	window      *gtk.ApplicationWindow
	loader      *view.Loader[state]
	stop        *gio.SimpleAction
	moreFolders *view.List[string, *moreFolder]
	events      Events

	// bot and thread are the ids that are shown, and state what was last read of them.
	bot, thread string
	state       state
	// screenBot is the id of the Bot whose Screen is beside them, which in a Group is a member.
	screenBot    string
	hasGroupMenu bool
	// readAt is how far the Thread had come when it was last seen to be read. If it is unread with nothing new, the person
	// has marked it so.
	readAt store.Time
	// pendingOffer waits for the state of the Thread that is shown.
	pendingOffer store.Offer
	// screenHidden holds the Bots whose Screen the person has put away, so that it does not come back by itself.
	screenHidden map[string]bool
	// unborn has the choices and further folders of the Thread that each Bot is yet to begin.
	unborn map[string]composer.NewThread
}

// Events is what a Pane tells its window.
type Events struct {
	// Shown is called when the Pane has turned to another Thread, and Gone when that one has been deleted.
	Shown func(bot, thread string)
	Gone  func()
	// Open asks for another Thread to be shown.
	Open func(bot, thread string)
	// Detach and Created are those of [manage.Actions].
	Detach  func(store.Thread)
	Created func(store.Bot)
}

// NewPane returns a Pane whose actions go into the groups "thread" and "manage" of a window.
func NewPane(views *view.Context, services Services, window *gtk.ApplicationWindow, events Events) *Pane {
	p := &Pane{
		views:        views,
		services:     services,
		window:       window,
		events:       events,
		screenHidden: map[string]bool{},
		unborn:       map[string]composer.NewThread{},
	}
	view.Build(uiFiles, "thread.ui", p)
	p.loader = view.NewLoader(views, p.prepare, p.update)
	actions := p.actions()
	p.avatar = view.NewAvatar(views, p.BlankAvatar)
	p.reviewing = &reviewing{views: views, services: services, parent: p.Root, open: p.open}
	p.apart = p.reviewing.newApartBar()
	p.transcript = newTranscript(views, services, p.reviewing, transcriptEvents{
		reachedEnd: p.markRead, leave: p.Focus, requests: func() []store.Request { return p.state.requests },
	})
	p.requests = inbox.NewCards(views, services.Cards)
	p.others = inbox.NewStrip(views, services.Cards, events.Open)
	p.screen = screen.New(views, services.Screen)
	p.status = newStatusLine(views, services, actions, p.Move)
	p.addAgentActions(actions)
	p.offerMoreFolders(actions)
	p.composer = composer.New(views, services.Composer, actions, composer.Events{
		Sent: func(thread string) {
			if p.thread == "" {
				delete(p.unborn, p.bot)
			}
			p.Show(p.bot, thread)
			p.transcript.showEnd()
		},
		NewThread:     func(bot string) composer.NewThread { return p.unborn[bot] },
		FolderChanged: p.loader.Load,
		Page:          p.transcript.scroller.page,
	})
	p.manage = manage.NewActions(views, services.Manage, window, events.Detach, events.Created)
	p.reviewing.add = p.composer.AddParagraph
	p.needThread, p.reviewMenu = p.reviewing.addActions(actions, p.Thread)
	p.terminal = course.NewTerminal(views, services.Course, p.TerminalBanner, actions)
	p.reviewMenu.Append(i18n.T("C_ontinue in Terminal"), "thread.terminal")
	p.showMenu()
	p.ApartBin.SetChild(p.apart.Root)
	p.TranscriptBin.SetChild(p.transcript.Root)
	p.Requests.Append(p.others.Root)
	p.Requests.Append(p.requests.Root)
	p.ScreenBin.SetChild(p.screen.Root)
	p.ComposerBin.SetChild(p.composer.Root)
	p.StatusBin.SetChild(p.status.Root)
	shareSpace(views, p.Paned)
	files.AcceptDrops(p.Root, p.Attach)
	p.composer.StopOnEscape(p.Root)

	p.ScreenButton.ConnectClicked(func() { p.screenHidden[p.bot] = !p.ScreenButton.Active() })
	p.Root.ConnectMap(func() {
		window.InsertActionGroup("thread", actions)
		window.InsertActionGroup("manage", p.manage.Group)
		p.markRead()
	})
	p.Root.ConnectUnmap(func() { // so that no key acts on a Thread that is out of sight
		window.InsertActionGroup("thread", nil)
		window.InsertActionGroup("manage", nil)
	})
	window.NotifyProperty("is-active", func() {
		if window.IsActive() {
			p.markRead()
			p.status.lookUpBranch() // the person may have been at a terminal
		}
	})
	views.Watch(p.changed)
	return p
}

func (p *Pane) showMenu() {
	isGroup := p.state.bot.IsGroup()
	if p.MenuButton.MenuModel() != nil && isGroup == p.hasGroupMenu {
		return
	}
	p.hasGroupMenu = isGroup
	menu := manage.Menu(p.state.bot, true, true)
	menu.PrependSection("", p.reviewMenu)
	p.MenuButton.SetMenuModel(menu)
}

// open shows a Thread with the cursor in its composer, here if it is this Pane's.
func (p *Pane) open(bot, thread string) {
	if thread == p.thread {
		p.Focus()
		return
	}
	p.events.Open(bot, thread)
}

// PackStart puts a widget of the window's at the start of the header bar.
func (p *Pane) PackStart(widget gtk.Widgetter) {
	p.Start.Prepend(widget)
	p.Start.SetVisible(true)
}

// Bot is the id of the Bot that is shown.
func (p *Pane) Bot() string { return p.bot }

// Lead is the id of the Bot that is shown or, for a Worker, of the one at the top of its tree.
func (p *Pane) Lead() string {
	if p.state.worker.Bot == p.bot {
		return p.state.worker.Lead
	}
	return p.bot
}

// Thread is the id of the Thread that is shown, and empty for one that has not begun.
func (p *Pane) Thread() string { return p.thread }

// Folder is where the Thread works, or is to work.
func (p *Pane) Folder() string { return p.status.shown.folder }

// SuggestFolder gives a Thread that has not begun the folder of another, as [composer.Composer.SuggestFolder] does.
func (p *Pane) SuggestFolder(folder string) { p.composer.SuggestFolder(folder) }

// FocusRequest moves the focus into the Thread's first Request, or else into the first of another Thread.
func (p *Pane) FocusRequest() {
	if !p.requests.Focus() {
		p.others.Focus()
	}
}

// Dictating reports whether words are on their way into a draft.
func (p *Pane) Dictating() bool { return p.composer.Dictating() }

// Attach adds files to the draft.
func (p *Pane) Attach(incoming files.Incoming) {
	p.composer.Attach(incoming)
	p.Focus()
}

// Reveal scrolls to an Entry of the Thread that is shown, and marks it.
func (p *Pane) Reveal(entry int64) { p.transcript.reveal(entry, "") }

// RevealWords is [Pane.Reveal] for the hit of a search. It scrolls to the words that the query found, and marks them.
func (p *Pane) RevealWords(entry int64, query string) { p.transcript.reveal(entry, query) }

// Show turns to a Thread, or to a new one with the Bot for "".
func (p *Pane) Show(bot, thread string) {
	if bot != p.bot || thread != p.thread {
		if bot != p.bot {
			p.screenBot = bot
			p.screen.Show(bot, "")
			p.ScreenButton.SetActive(p.services.Computer.HasScreen(bot) && !p.screenHidden[bot])
		}
		p.bot, p.thread, p.pendingOffer, p.readAt = bot, thread, "", 0
		p.state.thread = store.Thread{}
		if thread != "" {
			p.Content.SetVisibleChildName("transcript")
		}
		p.requests.Show(nil)
		p.apart.Show(thread)
		p.composer.Show(bot, thread)
		p.transcript.show(thread)
		p.loader.Cancel()
		p.loader.Load()
		p.events.Shown(bot, thread)
	}
}

// Focus puts the cursor into the composer.
func (p *Pane) Focus() { p.composer.Text.GrabFocus() }

func (p *Pane) changed(change bus.Event) {
	p.transcript.changed(change)
	switch change.Kind {
	case bus.ScreenChanged:
		if change.Bot == p.screenBot {
			p.revealScreen()
		}
		if store.IsGroup(p.bot) {
			p.loader.Load()
		}
	case bus.FilesChanged:
		p.status.lookUpBranch()
	case bus.SeatChanged:
		if change.Bot == p.bot || store.IsGroup(p.bot) {
			p.loader.Load()
		}
	case bus.ThreadChanged:
		if store.ShownThread(change.Thread) == p.thread {
			p.loader.Load()
		}
	case bus.BotChanged, bus.RequestsChanged, bus.AgentsChanged, bus.PauseChanged, bus.Lagged:
		p.loader.Load()
	default:
	}
}

// markRead clears the unread mark once the person can see the end.
func (p *Pane) markRead() {
	thread := p.state.thread
	if thread.Unread && thread.Updated != p.readAt && p.window.IsActive() && p.transcript.readToEnd() {
		p.readAt = thread.Updated
		view.Write(
			p.views,
			func() (struct{}, error) { return struct{}{}, p.services.Threads.MarkRead(thread.ID) },
			func(struct{}, error) {},
		)
	}
	if !thread.Unread && thread.State != store.TurnRunning {
		p.readAt = thread.Updated
	}
}

func (p *Pane) actions() *gio.SimpleActionGroup {
	group := gio.NewSimpleActionGroup()
	onThread := func(act func(thread string) error) func() {
		return func() {
			thread := p.thread
			p.views.Do(p.Root, func() error { return act(thread) })
		}
	}
	p.stop = view.Action(group, "stop", onThread(p.services.Crew.StopThread))
	p.addOfferAction(group)
	p.addScreenActions(group)
	view.Action(group, "focus", p.Focus)
	view.Action(group, "find", func() { p.transcript.openFinder() })
	view.Action(group, "set-up", func() { setup.ShowAgents(p.views, p.services.Setup, p.Root, p.state.agent.ID) })
	return group
}
