package thread

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/setup"
	"omacrew/ui/view"
)

// state is all that the pane shows apart from Entries.
type state struct {
	bot store.Bot
	// thread has no id while it is yet to begin.
	thread store.Thread
	queue  []store.Message
	// requests are the Thread's own, and others those of the rest.
	requests, others []store.Request
	agent            roster.Info
	selectors        []agents.Selector
	live             crew.Live
	// inLine means that the Thread waits for the seat or for its Screen.
	inLine bool
	// capped means that it waits for a place under the cap on Agents, and leading counts its Workers at work.
	capped  bool
	leading int
	// worker is the zero value unless the Bot is one, and parent is the name of the Bot that spawned it.
	worker store.Worker
	parent string
	// speaker is who works or has worked last, and onScreen whose Screen is shown. Outside a Group both are the Bot.
	speaker, onScreen member
	// speakers is for [speakers.bots].
	speakers map[string]store.Bot
}

func (s state) working() bool {
	return s.thread.State == store.TurnRunning || s.leading > 0 || s.capped
}

func (p *Pane) prepare() func() (state, error) {
	bot, thread, unborn := p.bot, p.thread, p.unborn[p.bot].Thread
	return func() (state, error) { return readState(p.services, bot, thread, unborn) }
}

// readState runs off the main thread. Unborn stands in for a Thread that has not begun.
func readState(services Services, bot, thread string, unborn store.Thread) (s state, err error) {
	s.bot, err = services.Store.Bot(bot)
	if err != nil {
		return s, err
	}
	var errs [6]error
	s.thread = unborn
	if thread != "" {
		s.thread, errs[0] = services.Store.Thread(thread)
		s.queue, errs[1] = services.Store.Queue(thread)
		s.leading, errs[2] = services.Store.Leading(thread)
		s.live = services.Crew.Live(thread)
		s.capped = s.live.InLine
		s.inLine = slices.Contains(services.Computer.State(bot).Waiting, thread)
	}
	if s.bot.Worker {
		s.worker, s.parent, errs[3] = readWorker(services, bot)
	}
	answering, _ := store.AsRun(s.bot, s.thread)
	s.agent, _ = services.Roster.Agent(answering.Agent) // a Turn says if it is gone
	s.selectors = services.Threads.Selectors(s.bot, s.thread)
	s.others, errs[4] = services.Inbox.Requests()
	own := func(r store.Request) bool { return thread != "" && store.ShownThread(r.Thread) == thread } // a client's has no Thread
	s.requests = slices.DeleteFunc(slices.Clone(s.others), func(r store.Request) bool { return !own(r) })
	s.others = slices.DeleteFunc(s.others, own)
	s.speaker = member{s.bot, s.thread}
	s.onScreen = s.speaker
	if s.bot.IsGroup() {
		errs[5] = s.readMembers(services)
	}
	return s, errors.Join(errs[:]...)
}

// readWorker also returns the name of the Worker's parent. It is no error if either has just been deleted, since the
// sidebar notices that.
func readWorker(services Services, bot string) (store.Worker, string, error) {
	worker, isWorker, err := services.Store.AsWorker(bot)
	if err != nil || !isWorker {
		return worker, "", err
	}
	parent, err := services.Store.Bot(worker.Parent)
	if errors.Is(err, store.ErrNotFound) {
		return worker, "", nil
	}
	return worker, parent.Name, err
}

func (p *Pane) update(s state, err error) {
	if errors.Is(err, store.ErrNotFound) {
		if p.bot != "" {
			p.events.Gone()
		}
		return
	}
	if view.Failed(p.Root, err) {
		return
	}
	p.state = s
	p.Title.SetTitle(view.Plain(view.MarkedName(s.bot)))
	p.Title.SetSubtitle(view.Plain(s.thread.Title))
	if s.bot.IsGroup() {
		p.Title.SetSubtitle(view.Plain(cmp.Or(s.thread.Title, store.Names(s.bot.Members))))
	}
	if s.bot.Worker {
		p.Title.SetSubtitle(view.Plain(view.Dotted(i18n.Sprintf("Worker of %s", s.parent), s.thread.Title)))
	}
	if p.thread == "" {
		p.avatar.Show(s.bot)
		view.SetText(p.BlankTitle, i18n.Sprintf("New Thread with %s", s.bot.Name))
		view.SetText(p.BlankHint, hintFor(s.bot))
		p.Content.SetVisibleChildName("blank")
	}
	p.showBanners()
	p.stop.SetEnabled(s.working())
	p.manage.SetTarget(s.bot, s.thread)
	for _, action := range p.needThread {
		action.SetEnabled(s.thread.ID != "")
	}
	p.showMenu()
	p.transcript.update(s.bot, s.thread, s.doing())
	p.transcript.showSpeakers(s.speakers)
	p.requests.Show(s.requests)
	p.others.Show(s.others)
	folder := cmp.Or(s.thread.Folder, p.composer.Folder(), p.services.Workspace.DefaultFolder(s.bot))
	p.composer.Update(s.bot, s.thread, folder, s.queue, s.working())
	p.status.show(s.thread, folder)
	p.showSelectors()
	p.showMoreFolders()
	p.updateScreen(s.onScreen)
	p.markRead()
	p.takePendingOffer()
}

func hintFor(bot store.Bot) string {
	if len(bot.Members) > 0 {
		return i18n.Sprintf("%s answers first. Type @ to ask other members, or for files.", bot.Members[0].Name)
	}
	return i18n.T(
		"Ask a question, hand over a task or drop a file here. Type @ for files, and / for commands and Skills.",
	)
}

func (p *Pane) showBanners() {
	s := p.state
	p.terminal.Show(s.thread.ID, s.live.InTerminal)
	if s.bot.IsGroup() {
		p.terminal.Show("", false)
	}
	p.PauseBanner.SetRevealed(p.services.Crew.Paused())
	missing := setup.Missing(s.agent)
	p.AgentBanner.SetRevealed(missing != "")
	if missing != "" {
		p.AgentBanner.SetTitle(view.Plain(missing))
	}

	limit := s.thread.Limit
	p.LimitBanner.SetRevealed(atLimit(s.thread))
	if atLimit(s.thread) {
		title, button := i18n.T("The usage limit resets at %s"), i18n.T("Carry On Then")
		if limit.CarryOn {
			title, button = i18n.T("The Bot carries on at %s"), i18n.T("Cancel")
		}
		p.LimitBanner.SetTitle(fmt.Sprintf(title, view.Clock(limit.Reset.Local())))
		p.LimitBanner.SetButtonLabel(button)
	}
}

// atLimit reports whether a Thread rests until a usage limit is lifted.
func atLimit(thread store.Thread) bool {
	return thread.State != store.TurnRunning && (thread.Limit.CarryOn || thread.Limit.Reset.Local().After(time.Now()))
}

// doing is the line below the last Entry.
type doing struct {
	text string
	// moving means that work goes on.
	moving bool
}

func (s state) doing() doing {
	switch {
	case s.thread.Waiting, s.live.InTerminal:
	case s.inLine:
		return doing{text: i18n.T("Waiting for the keyboard and the pointer…")}
	case s.capped:
		return doing{text: i18n.T("Waiting for another Agent to finish…")}
	case s.thread.State != store.TurnRunning && s.leading > 0:
		return doing{i18n.Plural("Waiting for %d Worker…", "Waiting for %d Workers…", s.leading), true}
	case s.thread.State != store.TurnRunning:
	case !s.live.SilentSince.IsZero():
		silent := s.agent.Name
		if s.bot.IsGroup() {
			silent = s.speaker.bot.Name
		}
		return doing{text: i18n.Sprintf("%s has been silent since %s", silent, view.Clock(s.live.SilentSince))}
	case s.bot.IsGroup() && s.speaker.thread.State == store.TurnRunning:
		return doing{cmp.Or(s.live.Progress, i18n.Sprintf("%s is working…", s.speaker.bot.Name)), true}
	default:
		return doing{cmp.Or(s.live.Progress, i18n.T("Working…")), true}
	}
	return doing{}
}
