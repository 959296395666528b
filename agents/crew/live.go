package crew

import (
	"time"

	"omacrew/agents"
	"omacrew/store/bus"
)

// Live is what is known of a Thread only in memory.
type Live struct {
	// Progress says what the Agent waits for as it starts.
	Progress string
	// SilentSince is when the Agent last gave a sign, once that is long ago in a running Turn. Otherwise it is zero.
	SilentSince time.Time
	// Selectors are what the running process offers, or nil.
	Selectors []agents.Selector
	// InLine means that the Thread waits for a place under the cap on Agents.
	InLine bool
	// InTerminal means that the person has it open in its Agent's own interface.
	InTerminal bool
}

// Live never waits. A change is announced as [bus.ThreadChanged].
func (c *Crew) Live(thread string) Live {
	c.mu.Lock()
	live := c.live[thread]
	c.mu.Unlock()
	live.InLine = c.places.isInLine(thread)
	return live
}

// changeLive edits what is known of the process, or forgets it if there is none.
func (r *Runner) changeLive(change func(*Live)) {
	c := r.crew
	c.mu.Lock()
	if r.agent == nil {
		delete(c.live, r.thread.ID)
	} else {
		live := c.live[r.thread.ID]
		change(&live)
		c.live[r.thread.ID] = live
	}
	c.mu.Unlock()
	r.announce(bus.ThreadChanged)
}
