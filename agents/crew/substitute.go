package crew

import (
	"errors"
	"omacrew/agents"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// This file keeps a Thread's Substitute within its time and within what the Thread may do.

// Busy lists the Threads of a Bot that may have a process. It never waits.
func (c *Crew) Busy(bot string) []string {
	var ids []string
	for _, thread := range c.activeThreads(bot) {
		ids = append(ids, thread.ID)
	}
	return ids
}

// ReviewSubstitute gives a resting Thread back to its Bot's own Agent once the time of its Substitute is up. A Substitute
// that has become freer than its Thread is tightened, or else loses the Thread at once, even in a Turn.
func (r *Runner) ReviewSubstitute() error {
	thread, bot, err := r.store.ThreadAndBot(r.thread.ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	if err != nil || !thread.HasSubstitute() {
		return err
	}
	if r.turn == nil && thread.Substitute.Until == 0 {
		return r.endSubstitute()
	}
	if thread.Substitute.Dismissed && !thread.Substitute.Former && r.turn.isActive() && !r.turn.isLent {
		r.dismissSubstitute(thread)
		return nil
	}
	isAllowed, err := r.tightenSubstitute(bot, thread)
	switch {
	case err != nil || isAllowed:
		return err
	case r.turn == nil:
		return r.endSubstitute()
	case r.turn.isLent:
		r.Interrupt(i18n.Sprintf("%s could do more without asking than this Thread may.", thread.Substitute.Name))
	case r.turn.isActive():
		name, own := thread.Substitute.Name, r.ownAgentName()
		text := i18n.Sprintf("%s could do more without asking than this Thread now may, so %s takes over.", name, own)
		r.pass(store.Substitute{}, store.Notice{Text: text}, noteFor(thread, own, name))
	}
	return nil
}

// dismissSubstitute gives a running Turn back to the Bot's own Agent. If that is still at its limit, the Turn passes to the
// stand-in that the Bot has now.
func (r *Runner) dismissSubstitute(thread store.Thread) {
	t, name, own := r.turn, thread.Substitute.Name, r.ownAgentName()
	text := i18n.Sprintf("You have changed the stand-in, so %s takes over from %s.", own, name)
	r.pass(store.Substitute{}, store.Notice{Text: text}, noteFor(thread, own, name))
	t.passing.worked = true
}

// LeaveSubstitute gives a resting Thread back to its Bot's own Agent, and reports whether it had a Substitute.
func (r *Runner) LeaveSubstitute() (bool, error) {
	thread, err := r.store.Thread(r.thread.ID)
	if err != nil || r.turn != nil || !thread.HasSubstitute() {
		return false, err
	}
	return true, r.endSubstitute()
}

// tightenSubstitute reports false if the Substitute, or its process, cannot be as strict as it has to be.
func (r *Runner) tightenSubstitute(bot store.Bot, thread store.Thread) (bool, error) {
	substitute, isAllowed := r.crew.config.Launcher.Tighten(bot, thread)
	if !isAllowed || substitute == thread.Substitute {
		return isAllowed, nil
	}
	if err := r.store.UpdateSubstitute(thread.ID, substitute); err != nil {
		return false, err
	}
	r.announce(bus.ThreadChanged)
	if r.agent == nil || substitute.Selection == thread.Substitute.Selection {
		return true, nil
	}
	return r.agent.Choose(substitute.Selection), nil
}

func (r *Runner) endSubstitute() error {
	r.closeAgent()
	defer r.announce(bus.ThreadChanged)
	return r.store.EndSubstitute(r.thread.ID)
}

// settleAnswerer comes before a Prompt, which may be ahead of [Runner.ReviewSubstitute]: the Bot may just have changed,
// or have done so while the Thread had no Runner. It also says so if another Agent answers than the last time.
func (r *Runner) settleAnswerer() error {
	thread, bot, err := r.store.ThreadAndBot(r.thread.ID)
	if err != nil {
		return err
	}
	if !thread.HasSubstitute() {
		return r.introduceAgent(thread)
	}
	isMakingRoom := r.turn.room.step != noRoomMade // and so may yet go back to the Substitute's Native Session
	if thread.Substitute.Until != 0 || isMakingRoom {
		isAllowed, err := r.tightenSubstitute(bot, thread)
		if err != nil || isAllowed {
			return err
		}
	}
	if err := r.endSubstitute(); err != nil {
		return err
	}
	return r.settleAnswerer()
}

func (r *Runner) introduceAgent(thread store.Thread) error {
	if thread.LastAnswerer == "" {
		return nil
	}
	member := r.member()
	if member == nil || member.Name() == thread.LastAnswerer {
		return r.store.ClearLastAnswerer(thread.ID, "")
	}
	text := i18n.Sprintf("%s takes over from %s, with a recap.", member.Name(), thread.LastAnswerer)
	if len(thread.MoreFolders) > 0 && !member.Probed().Capabilities.MoreFolders {
		text += " " + i18n.T("It works in one folder at a time, and is only told of the others.")
	}
	r.Notice(store.Notice{Text: text})
	return r.store.ClearLastAnswerer(thread.ID, noteFor(thread, member.Name(), thread.LastAnswerer))
}

// substituteSwitched keeps a choice that a Substitute has changed by itself. Its names mean nothing to the Bot's Agent.
func (r *Runner) substituteSwitched(substitute store.Substitute, change agents.Switched) {
	*substitute.Field(change.Kind) = change.Value
	r.transcript.Check(r.store.UpdateSubstitute(r.thread.ID, substitute))
	r.announce(bus.ThreadChanged)
}
