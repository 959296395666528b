package crew

import (
	"errors"
	"os"
	"sync"
	"sync/atomic"

	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

type pauseSwitch struct {
	// changing keeps a pause and its end from overlapping.
	changing sync.Mutex
	on       atomic.Bool
}

func (p *pauseSwitch) load(file string) {
	_, err := os.Stat(file)
	p.on.Store(err == nil)
}

// Paused reports whether all Bots are paused. It never waits.
func (c *Crew) Paused() bool { return c.pause.on.Load() }

// SetPaused stops every Turn and starts none, even after a restart, until it is switched off, which is a grant.
// Messages queue meanwhile. Workers, and the Turns that mail or a result began, go on afterwards.
func (c *Crew) SetPaused(actor grant.Actor, paused bool) error {
	c.pause.changing.Lock()
	defer c.pause.changing.Unlock()
	if paused {
		return c.beginPause()
	}
	if err := actor.MayGrantIf(c.Paused()); err != nil {
		return err
	}
	if err := os.RemoveAll(c.config.PauseFile); err != nil {
		return err
	}
	c.pause.on.Store(false)
	c.config.Bus.Announce(bus.Event{Kind: bus.PauseChanged})
	return c.ResumeQueue()
}

// beginPause stops as much as it can, even if the disk is full.
func (c *Crew) beginPause() error {
	c.pause.on.Store(true)
	for _, observer := range c.observing() {
		observer.Pausing()
	}
	c.config.Bus.Announce(bus.Event{Kind: bus.PauseChanged})
	fileErr := os.WriteFile(c.config.PauseFile, nil, 0o600)
	return errors.Join(fileErr, allAtOnce(c.activeThreads(""), c.pauseThread))
}

func (c *Crew) pauseThread(thread store.Thread) error {
	var ended <-chan struct{}
	err := c.Do(thread, func(r *Runner) error {
		var err error
		if r.turn.isActive() && r.othersWaitForTurn() {
			err = r.queueSequel()
		}
		ended = r.cancelTurn(store.Notice{Text: i18n.T("Paused."), Offer: store.OfferContinue})
		return err
	})
	if ended != nil {
		<-ended
	}
	return err
}

// othersWaitForTurn reports whether this is a Worker's Turn, or one that mail, a result or Omacrew itself began and
// the person has not joined.
func (r *Runner) othersWaitForTurn() bool {
	t := r.turn
	return r.isWorker || !r.attended && len(t.opening) > 0 && t.opening[0].Sender != store.Scheduled
}

// queueSequel has the Turn go on once the Thread may work again.
func (r *Runner) queueSequel() error {
	text := i18n.T("You were paused, and can go on now. Continue where you left off.")
	return r.store.EnqueueFrom(store.Omacrew, r.thread.ID, text)
}

// suspendAtCap pauses an unattended Turn that may spend no more. It is called when the Turn wants a tool, so one that
// has only its last words left may finish.
func (r *Runner) suspendAtCap() {
	if !r.hasSpent || !r.turn.isActive() || r.attended {
		return
	}
	r.hasSpent = false
	if !r.allAgree(Observer.MayGoOn) {
		r.suspend()
	}
}

func (r *Runner) suspend() {
	r.transcript.Check(r.queueSequel())
	r.Interrupt(i18n.T("Paused at a limit on unattended work."))
}
