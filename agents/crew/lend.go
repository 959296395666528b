package crew

import (
	"omacrew/agents/launch"
	"omacrew/resources/i18n"
)

// IsLent reports whether the person has the Thread in a terminal.
func (r *Runner) IsLent() bool { return r.turn != nil && r.turn.isLent }

// MayLend returns nil if [Runner.Lend] could begin a Turn now, and otherwise says why not.
func (r *Runner) MayLend() error {
	switch {
	case r.IsLent():
		return i18n.Errorf("This Thread is already open in a terminal.")
	case r.turn != nil || r.transcript.Behind():
		return i18n.Errorf("The Bot is working in this Thread. Stop it or wait, then open it in a terminal.")
	case r.crew.Paused():
		return i18n.Errorf("All Bots are paused. Resume them first.")
	case !r.isFree():
		return errClosing()
	}
	return nil
}

// Lend begins a Turn in which the person works with the Agent in its own interface. Start returns the process that
// stands for that. It gets no Prompt, and Messages wait until it ends the Turn. In all else this is a Turn like any
// other: its Changes are recorded, and a Stop or a Pause ends it.
func (r *Runner) Lend(start func(turn int64) *launch.Process) error {
	if err := r.MayLend(); err != nil {
		return err
	}
	r.closeAgent()
	id, err := r.store.BeginLentTurn(r.thread.ID)
	if err != nil {
		return err
	}
	r.setTurn(id)
	r.turn.isLent, r.attended = true, true
	r.progressed()
	for _, observer := range r.crew.observing() {
		r.transcript.Check(observer.TurnBegan(r))
	}
	r.agent = start(id)
	r.changeLive(func(live *Live) { live.InTerminal = true })
	return nil
}
