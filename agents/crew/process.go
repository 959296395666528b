package crew

import (
	"errors"

	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// ensureAgent leaves the Runner with a process that has the Bot's current settings.
func (r *Runner) ensureAgent() error {
	if err := r.settleAnswerer(); err != nil {
		return err
	}
	launcher := r.crew.config.Launcher
	plan, err := launcher.Plan(r.thread.ID)
	if err != nil {
		r.closeAgent() // if its folder is gone, it would stay in the old one even after that came back
		return err
	}
	defer plan.Release()
	if r.agent != nil && r.agent.Adopt(plan) {
		return nil
	}
	r.closeAgent()
	r.agent, err = launcher.Start(plan, r.noteSessionLost)
	if err != nil {
		return err
	}
	r.transcript.Folder = r.agent.Folder()
	return nil
}

// closeAgent ends the process, if there is one.
func (r *Runner) closeAgent() {
	if r.agent == nil {
		return
	}
	r.withdrawRequests(everyRequest)
	r.agent.Close()
	r.agent = nil
	r.changeLive(func(*Live) {})
}

// CloseIfResting ends the process, so that the next Turn starts a new one. During a Turn it reports false instead.
func (r *Runner) CloseIfResting() bool {
	if r.turn != nil {
		return false
	}
	r.closeAgent()
	return true
}

// closeUnattended ends a resting process that the person has never spoken to, since hundreds may come and go. That of
// a Bot with Workers at work stays for their results, unless evenLeading is set.
func (r *Runner) closeUnattended(evenLeading bool) {
	if r.agent == nil || r.agent.Attended || !r.isIdle() {
		return
	}
	if evenLeading || r.isWorker || !r.isLeading() {
		r.closeAgent()
	}
}

// isLeading reports whether the Thread has Workers at work.
func (r *Runner) isLeading() bool {
	workers, err := r.store.Leading(r.thread.ID)
	r.transcript.Check(err)
	return workers > 0
}

// agentExited handles a process that ended without being asked to.
func (r *Runner) agentExited() {
	failure := asFailure(r.agent.Err(), i18n.T("The Agent stopped unexpectedly."))
	r.closeAgent()
	r.turnEnded(failure)
	r.advance()
}

// member is the Agent that answers in the Thread, or nil if that or the Thread is gone.
func (r *Runner) member() *roster.Member {
	thread, bot, err := r.store.ThreadAndBot(r.thread.ID)
	if errors.Is(err, store.ErrNotFound) || !r.transcript.Check(err) {
		return nil
	}
	bot, _ = store.AsRun(bot, thread)
	member, err := r.crew.config.Roster.Member(bot.Agent)
	if err != nil {
		return nil
	}
	return member
}

func (r *Runner) agentName() string {
	if member := r.member(); member != nil {
		return member.Name()
	}
	return i18n.T("The Agent")
}

// ownAgentName is that of the Bot's Agent, even while a Substitute answers.
func (r *Runner) ownAgentName() string {
	bot, err := r.store.Bot(r.thread.Bot)
	r.transcript.Check(err)
	member, err := r.crew.config.Roster.Member(bot.Agent)
	if err != nil {
		return bot.Agent
	}
	return member.Name()
}

func (r *Runner) noteSessionLost(details string) {
	text := i18n.Sprintf("%s no longer has its record of this Thread. It starts afresh with a recap.", r.agentName())
	r.Notice(store.Notice{Text: text, Details: details})
}

// sessionLost gives the Turn's Message to a new process. That one resumes nothing, so this happens only once.
func (r *Runner) sessionLost(details string) {
	r.noteSessionLost(details)
	r.closeAgent()
	if err := r.store.ForgetNativeSession(r.thread.ID); err != nil {
		r.storeFailed(err)
		return
	}
	if !r.turn.isActive() {
		r.turnEnded(nil)
		return
	}
	r.turn.closeOffer()
	if r.turn.room.step == noRoomMade && r.turn.passing.times > 0 {
		r.failToStart(r.takeOver())
		return
	}
	if r.turn.room.step == noRoomMade {
		r.failToStart(r.promptOpening())
		return
	}
	r.turn.room.take(startedAfresh)
	r.failToStart(r.goOn())
}

// Reselect passes a changed Selection to the processes of a Bot's Threads, without waiting for them.
func (c *Crew) Reselect(bot string) { c.PostToAll(bot, (*Runner).Reselect) }

// Reselect passes the stored Selection to the process. A resting one that cannot take it ends, so that what is shown is
// what the next Turn uses.
func (r *Runner) Reselect() error {
	if err := r.ReviewSubstitute(); err != nil || r.agent == nil {
		return err
	}
	thread, bot, err := r.store.ThreadAndBot(r.thread.ID)
	if err != nil {
		return err
	}
	bot, thread = store.AsRun(bot, thread)
	if !r.agent.Choose(thread.Selection.Or(bot.Selection)) && r.isIdle() {
		r.closeAgent()
	}
	return nil
}
