package crew

import (
	"time"

	"omacrew/agents"
)

// Live is what is known of a Thread only while it has a process.
type Live struct {
	// Progress says what the Agent waits for as it starts.
	Progress string
	// SilentSince is when the Agent last gave a sign, once that is long ago in a running Turn. Otherwise it is zero.
	SilentSince time.Time

	selectors []agents.Selector
}

// Live does not wait. A change is announced as [ThreadChanged].
func (c *Crew) Live(thread string) Live {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.live[thread]
}

func (r *runner) changeLive(change func(*Live)) {
	c := r.crew
	c.mu.Lock()
	live := c.live[r.thread.ID]
	change(&live)
	if c.live[r.thread.ID] = live; r.agent == nil {
		delete(c.live, r.thread.ID)
	}
	c.mu.Unlock()
	r.announce(ThreadChanged)
}

// silence notices an Agent that gives no sign during a Turn.
type silence struct {
	timer *time.Timer
	since time.Time
	shown bool
}

func (s *silence) due() <-chan time.Time {
	if s.timer == nil {
		return nil
	}
	return s.timer.C
}

// heard starts the wait afresh. An Agent that rests, or waits for the person, is not silent.
func (r *runner) heard() {
	s := &r.silence
	if s.since = time.Now(); s.shown {
		s.shown = false
		r.changeLive(func(live *Live) { live.SilentSince = time.Time{} })
	}
	switch working := r.turn != nil && len(r.requests) == 0; {
	case s.timer != nil && working:
		s.timer.Reset(r.crew.config.SilentAfter)
	case s.timer != nil:
		s.timer.Stop()
	case working:
		s.timer = time.NewTimer(r.crew.config.SilentAfter)
	}
}

func (r *runner) fellSilent() {
	r.silence.shown = true
	r.changeLive(func(live *Live) { live.SilentSince = r.silence.since })
}
