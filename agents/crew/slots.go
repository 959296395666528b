package crew

import (
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"omacrew/store"
)

// MostAgents is the highest that [store.Settings.MaxAgents] can be.
const MostAgents = 256

// agentSize is the memory that a place stands for. The heaviest Agents take about this much.
const agentSize = 512 << 20

// UsualMaxAgents gives Agents a quarter of the machine's memory.
func UsualMaxAgents() int {
	var machine unix.Sysinfo_t
	_ = unix.Sysinfo(&machine) // which fails only for a bad address
	return int(min(max(machine.Totalram*uint64(machine.Unit)/4/agentSize, 2), 32))
}

// slots caps the Threads whose Agents are at work. Those without a place wait their turn.
type slots struct {
	mu      sync.Mutex
	limit   int
	holders map[string]bool
	waiting []store.Thread
}

// take reports whether the Thread has a place, and otherwise puts it in line. With force it always gets one.
func (s *slots) take(thread store.Thread, force bool) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	inLine := func(other store.Thread) bool { return other.ID == thread.ID }
	switch {
	case s.holders[thread.ID]:
	case force || len(s.holders) < s.limit:
		s.holders[thread.ID], s.waiting = true, slices.DeleteFunc(s.waiting, inLine)
	case !slices.ContainsFunc(s.waiting, inLine):
		s.waiting = append(s.waiting, thread)
	}
	return s.holders[thread.ID]
}

// change edits the places, and returns the Threads that have got one.
func (s *slots) change(edit func()) (granted []store.Thread) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for edit(); len(s.waiting) > 0 && len(s.holders) < s.limit; s.waiting = s.waiting[1:] {
		s.holders[s.waiting[0].ID], granted = true, append(granted, s.waiting[0])
	}
	return granted
}

// InLine reports whether a Thread waits for a place under the cap on Agents.
func (c *Crew) InLine(thread string) bool {
	c.slots.mu.Lock()
	defer c.slots.mu.Unlock()
	return slices.ContainsFunc(c.slots.waiting, func(other store.Thread) bool { return other.ID == thread })
}

// MaxAgents is the cap that is in force.
func (c *Crew) MaxAgents() int {
	c.slots.mu.Lock()
	defer c.slots.mu.Unlock()
	return c.slots.limit
}

func (c *Crew) changeSlots(edit func()) {
	for _, thread := range c.slots.change(edit) {
		c.wake(thread) // which gives the place up again if it has nothing left to do
	}
}

// keepSlot holds a place exactly while the Turn works: not while it waits for the person or for its Workers.
func (r *runner) keepSlot() {
	c, working := r.crew, r.turn != nil && len(r.requests) == 0 && !r.turn.waitsForWorkers && !r.turn.waitsForHelp
	switch {
	case working && !r.placed:
		c.slots.take(r.thread, true) // its process is there already
	case !working && (r.placed || r.turn == nil && !r.inLine):
		c.changeSlots(func() {
			delete(c.slots.holders, r.thread.ID)
			c.slots.waiting = slices.DeleteFunc(c.slots.waiting, func(other store.Thread) bool { return other.ID == r.thread.ID })
		})
	}
	r.placed = working
}

// yieldToWorkers gives up the Turn's place while it has Workers at work, and takes it back once it has none.
func (r *runner) yieldToWorkers() {
	if r.turn != nil {
		leading, _ := r.crew.Leading(r.thread.ID) // a failure leaves the Turn counted
		r.turn.waitsForWorkers = leading > 0
	}
}

// suspectPolling treats a long Turn that has Workers as waiting for them: it may be watching for their files, and
// would otherwise keep them out for ever.
func (r *runner) suspectPolling() {
	if r.turn != nil && time.Since(r.turn.began) > r.crew.config.SilentAfter {
		r.yieldToWorkers()
	}
}
