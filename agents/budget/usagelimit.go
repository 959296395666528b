package budget

import (
	"errors"
	"time"

	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// CarryOnAtReset says whether the Bot is to go on by itself when the usage limit that ended its Turn is lifted.
func (b *Budget) CarryOnAtReset(threadID string, on bool) error {
	thread, err := b.store.FindThread(threadID)
	if err != nil {
		return err
	}
	err = b.store.SetCarryOn(thread.ID, on)
	if errors.Is(err, store.ErrNotFound) {
		return i18n.Errorf("No usage limit with a known reset has ended this Thread’s last Turn.")
	}
	if err != nil {
		return err
	}
	b.config.Bus.Announce(bus.Event{Kind: bus.ThreadChanged, Bot: thread.Bot, Thread: thread.ID})
	return b.reviewUsageLimits()
}

// TurnEnded follows a Turn that has moved the time for which its Thread waits, or has outlasted that of its stand-in.
func (b *Budget) TurnEnded(r *crew.Runner) error {
	b.ReviewLimits()
	return r.ReviewSubstitute() // at once, since the next Turn may be waiting
}

// ReviewLimits acts on the stored times of usage limits and stand-ins. It logs a failure, since one Thread's trouble
// must not fail the caller's work.
func (b *Budget) ReviewLimits() { logFailure(b.reviewUsageLimits()) }

// reviewUsageLimits ends the waits and the stand-ins whose time is up, and sets the alarm for the next.
func (b *Budget) reviewUsageLimits() error {
	b.mu.Lock()
	defer b.mu.Unlock()
	defer b.setAlarm()
	b.nextReset = time.Time{}
	// A Thread that waits with a stand-in is to carry on with its own Agent, so this comes first.
	recallErr := b.recallStandIns()
	return errors.Join(recallErr, b.carryOn())
}

// isUp reports whether a reset has passed, and otherwise has the alarm ring by then. It needs the lock.
func (b *Budget) isUp(reset store.Time) bool {
	due := reset.Local().Add(b.config.ResetMargin)
	if !due.After(b.config.Clock.Now()) {
		return true
	}
	if b.nextReset.IsZero() || due.Before(b.nextReset) {
		b.nextReset = due
	}
	return false
}

// carryOn needs the lock.
func (b *Budget) carryOn() error {
	for {
		thread, err := b.store.NextToCarryOn()
		if errors.Is(err, store.ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		if !b.isUp(thread.Limit.Reset) {
			return nil
		}
		err = b.store.CarryOn(thread.ID, i18n.T("The usage limit has been lifted. Continue where you left off."))
		if err != nil && !errors.Is(err, store.ErrNotFound) { // which means that the person has just cancelled the wait
			return err
		}
		b.config.Crew.Queued(thread.ID)
	}
}
