package budget

import (
	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"slices"
)

// EndStandIn gives a Thread back to its Bot's own Agent before the time is up. A running Turn is finished first.
func (b *Budget) EndStandIn(threadID string) error {
	thread, err := b.store.FindThread(threadID)
	if err != nil {
		return err
	}
	members, err := b.store.MemberThreads(thread.ID)
	if err != nil {
		return err
	}
	substituted := slices.DeleteFunc(append(members, thread), func(t store.Thread) bool { return !t.HasSubstitute() })
	if len(substituted) == 0 {
		return i18n.Errorf("No stand-in answers in this Thread.")
	}
	for _, thread := range substituted {
		if err := b.recall(thread); err != nil {
			return err
		}
		if err := b.config.Crew.Do(thread, (*crew.Runner).ReviewSubstitute); err != nil {
			return err
		}
	}
	return nil
}

func (b *Budget) recall(thread store.Thread) error {
	if thread.Substitute.Until == 0 {
		return nil
	}
	defer b.config.Bus.Announce(bus.Event{Kind: bus.ThreadChanged, Bot: thread.Bot, Thread: thread.ID})
	return b.store.RecallSubstitute(thread.ID, thread.Substitute.Until)
}

// recallStandIns has each Thread whose Substitute's time is up go back to its own Agent. It needs the lock.
func (b *Budget) recallStandIns() error {
	threads, err := b.store.Substituted()
	if err != nil {
		return err
	}
	for _, thread := range threads {
		if !b.isUp(thread.Substitute.Until) {
			return nil
		}
		if err := b.recall(thread); err != nil {
			return err
		}
		b.config.Crew.Post(thread.ID, (*crew.Runner).ReviewSubstitute)
	}
	return nil
}
