package crew

import (
	"slices"

	"omacrew/agents"
	"omacrew/agents/transcript"
	"omacrew/store"
)

// Observer is how the Crew calls the parts above it. The methods that take a Runner are called on its goroutine, so
// they must not wait for that Thread, and an error from them is taken for a failure of the store.
type Observer interface {
	// MayRun is asked before any Turn begins, the person's too, and before that takes a place.
	MayRun(*Runner) (bool, error)
	// MayBegin is asked when an unattended Turn has a place and is about to begin, and MayGoOn when it wants a tool
	// after it has spent something. An Observer that has said no wakes the Thread once it would say yes.
	MayBegin(*Runner) (bool, error)
	MayGoOn(*Runner) (bool, error)
	// TurnOpened is called first in every Turn, even one that the Agent has begun by itself. TurnClosing is called last,
	// before anyone can see that the Turn has ended. The Thread waits for both.
	TurnOpened(r *Runner, turn int64) error
	TurnClosing(r *Runner, turn int64) error
	// TurnBegan is called when Messages have begun a Turn, before the Agent gets them.
	TurnBegan(*Runner) error
	// Called is called with the result of each tool call of a running Turn.
	Called(*Runner, transcript.Call, agents.ToolOutput) error
	// Stalled is called for each minute in which a Turn makes no progress, and Recovered when that is over.
	Stalled(*Runner, Stall) error
	Recovered(*Runner) error
	// SignedOut is called before a Turn fails because its Agent has no login. It may change the notice that says so.
	SignedOut(*Runner, *store.Notice) error
	// TurnEnded is called after each Turn, however it ended.
	TurnEnded(*Runner) error
	// Resting is called when something has happened to a Thread that is free to work and has no Turn.
	Resting(*Runner) error
	// Stopping is called when a Stop has been stored, before the Agent is told.
	Stopping(*Runner, Stop) error
	// Stopped is called once that Turn is over, to release what is held for the Thread.
	Stopped(store.Thread)
	// Pausing is called as soon as all Bots are paused, before their Turns are stopped.
	Pausing()
}

// Indifferent is an [Observer] that does nothing. Others embed it for the methods that they do not need.
type Indifferent struct{}

func (Indifferent) MayRun(*Runner) (bool, error)   { return true, nil } //nolint:revive // see Observer
func (Indifferent) MayBegin(*Runner) (bool, error) { return true, nil } //nolint:revive // see Observer
func (Indifferent) MayGoOn(*Runner) (bool, error)  { return true, nil } //nolint:revive // see Observer
func (Indifferent) TurnBegan(*Runner) error        { return nil }       //nolint:revive // see Observer
func (Indifferent) Stalled(*Runner, Stall) error   { return nil }       //nolint:revive // see Observer
func (Indifferent) Recovered(*Runner) error        { return nil }       //nolint:revive // see Observer
func (Indifferent) TurnEnded(*Runner) error        { return nil }       //nolint:revive // see Observer
func (Indifferent) Resting(*Runner) error          { return nil }       //nolint:revive // see Observer
func (Indifferent) Stopping(*Runner, Stop) error   { return nil }       //nolint:revive // see Observer
func (Indifferent) Stopped(store.Thread)           {}                   //nolint:revive // see Observer
func (Indifferent) Pausing()                       {}                   //nolint:revive // see Observer

// TurnOpened implements [Observer].
func (Indifferent) TurnOpened(*Runner, int64) error { return nil }

// TurnClosing implements [Observer].
func (Indifferent) TurnClosing(*Runner, int64) error { return nil }

// Called implements [Observer].
func (Indifferent) Called(*Runner, transcript.Call, agents.ToolOutput) error { return nil }

// SignedOut implements [Observer].
func (Indifferent) SignedOut(*Runner, *store.Notice) error { return nil }

// Observe adds Observers, which are called in that order. It is for the building of the app, and comes before any
// part that may stop a Thread by itself.
func (c *Crew) Observe(observers ...Observer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.observers = slices.Concat(c.observers, observers)
}

func (c *Crew) observing() []Observer {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.observers
}
