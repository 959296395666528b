package team

import (
	"errors"
	"log/slog"

	"omacrew/agents/crew"
	"omacrew/store"
	"omacrew/store/bus"
)

// Floor is the [crew.Observer] that lets the members of a Group speak one at a time. It keeps nothing in memory: the line of
// speakers is in the store, so it outlasts the app.
type Floor struct {
	crew.Indifferent
	config Config
}

// NewFloor returns a Floor.
func NewFloor(config Config) *Floor { return &Floor{config: config} }

// MayRun keeps a Group's own Thread from starting an Agent, and a member's from speaking out of turn.
func (f *Floor) MayRun(r *crew.Runner) (bool, error) {
	thread := r.Thread()
	if store.IsGroup(thread.Bot) {
		return false, nil
	}
	if !store.IsMemberThread(thread.ID) {
		return true, nil
	}
	line, err := f.config.Store.Line(store.ShownThread(thread.ID))
	if err != nil || !line.Admits(thread.ID) {
		return false, err
	}
	raised, err := f.config.Store.AskToHear(thread.ID, permitToHear)
	if err != nil {
		return false, err
	}
	if raised {
		f.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged, Bot: thread.Bot, Thread: thread.ID})
	}
	waits, err := f.config.Inbox.Asks(thread.ID, store.MailPermit)
	return !waits, err
}

// TurnEnded gives the floor to the next member, however the Turn has ended.
func (f *Floor) TurnEnded(r *crew.Runner) error {
	if !store.IsMemberThread(r.Thread().ID) {
		return nil
	}
	line, err := f.advance(r.Thread().ID)
	f.wake(r, line.Due...)
	return err
}

// Resting follows a change to the line. A member wakes only the next one, or two that wait for the person would wake each other
// for ever.
func (f *Floor) Resting(r *crew.Runner) error {
	thread := r.Thread()
	isMember := store.IsMemberThread(thread.ID)
	if !isMember && !store.IsGroup(thread.Bot) {
		return nil
	}
	line, err := f.advance(thread.ID)
	if isMember {
		f.wake(r, line.Next)
	} else {
		f.wake(r, line.Due...)
	}
	return err
}

func (f *Floor) wake(from *crew.Runner, threads ...string) {
	for _, thread := range threads {
		if thread != "" && thread != from.Thread().ID {
			f.config.Crew.Queued(thread)
		}
	}
}

func (f *Floor) advance(thread string) (store.Line, error) {
	shared := store.ShownThread(thread)
	done, err := f.config.Store.AdvanceGroup(shared)
	if errors.Is(err, store.ErrNotFound) { // it has just been deleted
		return store.Line{}, nil
	}
	if err != nil {
		return store.Line{}, err
	}
	for _, entry := range done.Entries {
		f.config.Bus.Announce(bus.Event{Kind: bus.EntryChanged, Bot: done.Group, Thread: shared, Entry: entry})
	}
	f.config.Bus.Announce(bus.Event{Kind: bus.ThreadChanged, Bot: done.Group, Thread: shared})
	if len(done.Entries) > 0 && store.IsMemberThread(thread) {
		f.config.Crew.Queued(shared) // which wakes the members that have got a cue, and this one may be among them
	}
	return done.Line, nil
}

// Stopping holds the whole line, or the next member would begin as the speaker is stopped.
func (f *Floor) Stopping(r *crew.Runner, _ crew.Stop) error {
	if !store.IsGroup(r.Thread().Bot) {
		return nil
	}
	return f.config.Store.HoldQueue(r.Thread().ID, true)
}

// Stopped passes the Stop of a Group's Thread on to its members.
func (f *Floor) Stopped(thread store.Thread) {
	if !store.IsGroup(thread.Bot) || store.IsMemberThread(thread.ID) {
		return
	}
	members, err := f.config.Store.MemberThreads(thread.ID)
	for _, member := range members {
		if member.Bot != thread.Bot {
			err = errors.Join(err, f.config.Crew.StopThread(member.ID))
		}
	}
	if err == nil { // no Runner does it while all Bots are paused
		_, err = f.advance(thread.ID)
	}
	if err != nil {
		slog.Error("could not stop the members of a Group", "thread", thread.ID, "error", err)
	}
}
