// Package thread is the conversation pane: a Thread's transcript and composer, with the Bot's Screen beside them.
package thread

import (
	"errors"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/composer"
	"omacrew/ui/inbox"
	"omacrew/ui/screen"
	"omacrew/ui/settings"
	"omacrew/ui/view"
)

// Pane shows one Thread at a time.
type Pane struct {
	Root                     *gtk.Widget
	Start                    *gtk.Box
	Title                    adw.WindowTitle
	ScreenButton             *gtk.ToggleButton
	PauseBanner, AgentBanner adw.Banner
	Paned                    *gtk.Paned
	Content                  *gtk.Stack
	Blank                    adw.StatusPage
	TranscriptBin, ScreenBin adw.Bin
	RequestsBin, ComposerBin adw.Bin

	views      *view.Context
	transcript *transcript
	requests   *inbox.Cards
	composer   *composer.Composer
	screen     *screen.Pane
	loader     *view.Loader[state]
	stop       *gio.SimpleAction
	shown      func(bot, thread string)

	// bot and thread are the ids that are shown, and state what was last read of them.
	bot, thread string
	state       state
	// screenHidden holds the Bots whose Screen the person has put away, so that it does not come back by itself.
	screenHidden map[string]bool
}

// state is all that the pane shows apart from Entries.
type state struct {
	bot      store.Bot
	thread   store.Thread
	queue    []store.Message
	requests []store.Request
	agent    crew.AgentInfo
}

// NewPane returns a Pane whose actions go into the group "thread" of a window. Shown is called whenever the Pane
// has turned to another Thread.
func NewPane(views *view.Context, window gtk.Widgetter, shown func(bot, thread string)) *Pane {
	p := &Pane{views: views, shown: shown, screenHidden: map[string]bool{}}
	view.Build("thread.ui", p)
	p.transcript = newTranscript(views)
	p.requests = inbox.NewCards(views)
	p.screen = screen.New(views)
	p.composer = composer.New(views, func(thread string) {
		p.Show(p.bot, thread)
		p.transcript.showEnd()
	})
	p.TranscriptBin.SetChild(p.transcript.Root)
	p.RequestsBin.SetChild(p.requests.Root)
	p.ScreenBin.SetChild(p.screen.Root)
	p.ComposerBin.SetChild(p.composer.Root)

	shareSpace(views, p.Paned)

	p.loader = view.NewLoader(views, p.prepare, p.update)
	p.ScreenButton.ConnectClicked(func() { p.screenHidden[p.bot] = !p.ScreenButton.Active() })
	gtk.BaseWidget(window).InsertActionGroup("thread", p.actions())
	views.Watch(p.changed)
	return p
}

// PackStart puts a widget of the window's at the start of the header bar.
func (p *Pane) PackStart(widget gtk.Widgetter) { p.Start.Prepend(widget) }

// Bot is the id of the Bot that is shown.
func (p *Pane) Bot() string { return p.bot }

// Show turns to a Thread, or to a new one with the Bot for "".
func (p *Pane) Show(bot, thread string) {
	if bot != p.bot || thread != p.thread {
		if bot != p.bot {
			p.ScreenButton.SetActive(p.views.Computer.HasScreen(bot) && !p.screenHidden[bot])
		}
		p.bot, p.thread = bot, thread
		p.requests.Show(nil)
		p.composer.Show(bot, thread)
		p.transcript.show(thread)
		p.loader.Cancel()
		p.loader.Load()
		p.shown(bot, thread)
	}
	p.Focus()
}

// Focus puts the cursor into the composer.
func (p *Pane) Focus() { p.composer.Text.GrabFocus() }

func (p *Pane) changed(change crew.Change) {
	p.transcript.changed(change)
	switch change.Kind {
	case crew.ScreenChanged:
		if change.Bot == p.bot && p.views.Computer.HasScreen(p.bot) && !p.screenHidden[p.bot] {
			p.ScreenButton.SetActive(true)
		}
	case crew.ThreadChanged, crew.RequestsChanged:
		if change.Thread == p.thread {
			p.loader.Load()
		}
	case crew.BotChanged, crew.AgentsChanged, crew.PauseChanged, crew.Lagged:
		p.loader.Load()
	default:
	}
}

func (p *Pane) prepare() func() (state, error) {
	service, bot, thread := p.views.Crew, p.bot, p.thread
	return func() (s state, err error) {
		if s.bot, err = service.Bot(bot); err != nil {
			return s, err
		}
		for _, agent := range service.Agents() {
			if agent.ID == s.bot.Agent {
				s.agent = agent
			}
		}
		if thread == "" {
			return s, nil
		}
		var errs [3]error
		s.thread, errs[0] = service.Thread(thread)
		s.queue, errs[1] = service.Queue(thread)
		s.requests, errs[2] = service.Requests()
		s.requests = slices.DeleteFunc(s.requests, func(r store.Request) bool { return r.Thread != thread })
		return s, errors.Join(errs[:]...)
	}
}

func (p *Pane) update(s state, err error) {
	if errors.Is(err, store.ErrNotFound) || view.Failed(p.Root, err) {
		return // the window turns away from a deleted Bot
	}
	p.state = s
	p.Title.SetTitle(view.Plain(s.bot.Name))
	p.Title.SetSubtitle(view.Plain(s.thread.Title))
	p.Blank.SetTitle(view.Plain(i18n.Sprintf("New Thread with %s", s.bot.Name)))
	if p.thread == "" {
		p.Content.SetVisibleChildName("blank")
	} else {
		p.Content.SetVisibleChildName("transcript")
	}

	p.PauseBanner.SetRevealed(p.views.Crew.Paused())
	missing := settings.Missing(s.agent)
	if p.AgentBanner.SetRevealed(missing != ""); missing != "" {
		p.AgentBanner.SetTitle(missing)
	}
	p.stop.SetEnabled(s.thread.State == store.TurnRunning)
	p.transcript.setActivity(s.thread.Activity)
	p.requests.Show(s.requests)
	p.composer.Update(s.bot, s.thread, s.queue)
	p.screen.Show(s.bot.ID, s.bot.Name)
}

func (p *Pane) actions() *gio.SimpleActionGroup {
	group := gio.NewSimpleActionGroup()
	onThread := func(act func(thread string) error) func() {
		return func() {
			thread := p.thread
			p.views.Do(p.Root, func() error { return act(thread) })
		}
	}
	p.stop = view.Action(group, "stop", onThread(p.views.Crew.StopThread))
	view.Action(group, "continue", onThread(p.views.Crew.Continue))
	view.Action(group, "toggle-screen", func() { p.ScreenButton.Activate() })
	view.Action(group, "edit-bot", func() { settings.EditBot(p.views, p.Root, p.state.bot) })
	return group
}
