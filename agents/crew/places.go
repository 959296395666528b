package crew

import (
	"cmp"
	"slices"
	"sync"

	"omacrew/store"
)

// use is what a Thread's process is doing.
type use int

const (
	noProcess use = iota
	// Only a process that is working takes a place.
	working
	// resting has no Turn, and asking waits for the person.
	resting
	asking
	// leading waits for its Workers, and stuck has been inside one tool call for long.
	leading
	stuck
)

// claim is what a Thread needs of the cap on Agents.
type claim struct {
	use use
	// attended means that the person has spoken in its Turn, and inLine that a Message waits for a place.
	attended, inLine bool
}

// process is a Thread's Agent, as the cap sees it.
type process struct {
	thread store.Thread
	claim
	// since orders the processes by when their use last changed.
	since int
	// leaving means that it has been told to give way.
	leaving bool
}

// orders is what a change to the places asks of other Threads.
type orders struct {
	// begin have got a place, and giveWay are to end their processes.
	begin, giveWay []store.Thread
	// blocking has the Thread that has been stuck the longest, at the moment when no place is left for anyone.
	blocking []store.Thread
}

// places applies the cap on Agents. As many Threads as the limit may work, and twice as many may have a process.
// The rest wait in line. Only the person's own Messages go past either.
type places struct {
	mu        sync.Mutex
	limit     int
	holders   map[string]bool
	processes map[string]*process
	line      []store.Thread
	changes   int
	jammed    bool
}

func newPlaces() *places {
	return &places{holders: map[string]bool{}, processes: map[string]*process{}}
}

// take reports whether the Thread has a place, and otherwise puts it in line. With force it always gets one.
func (p *places) take(thread store.Thread, force bool) (bool, orders) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if force || p.holders[thread.ID] || p.hasRoomFor(thread) {
		p.give(thread)
	} else if !slices.ContainsFunc(p.line, hasID(thread.ID)) {
		p.line = append(p.line, thread)
	}
	return p.holders[thread.ID], p.arrange()
}

// update records a Thread's claim. One that is in line keeps a place that it has been given meanwhile.
func (p *places) update(thread store.Thread, now claim) orders {
	p.mu.Lock()
	defer p.mu.Unlock()
	known := p.processes[thread.ID]
	switch {
	case now.use == noProcess:
		delete(p.processes, thread.ID)
	case known != nil && known.use == now.use:
		known.claim = now
	default:
		p.changes++
		p.processes[thread.ID] = &process{thread: thread, claim: now, since: p.changes}
	}
	if now.use == working {
		p.give(thread) // even past the limit, since its process is there already
	} else if !now.inLine {
		delete(p.holders, thread.ID)
		p.line = slices.DeleteFunc(p.line, hasID(thread.ID))
	}
	return p.arrange()
}

// stay takes back the order to give way, for a process that has found something to do.
func (p *places) stay(thread string) orders {
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.processes[thread]; known != nil {
		known.leaving = false
	}
	return p.arrange()
}

func (p *places) setLimit(limit int) orders {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.limit = limit
	return p.arrange()
}

func (p *places) maxAgents() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.limit
}

func (p *places) isInLine(thread string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.ContainsFunc(p.line, hasID(thread))
}

func (p *places) isLeaving(thread string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.processes[thread] != nil && p.processes[thread].leaving
}

// The methods from here on need the lock.

func (p *places) give(thread store.Thread) {
	p.holders[thread.ID] = true
	p.line = slices.DeleteFunc(p.line, hasID(thread.ID))
	if known := p.processes[thread.ID]; known != nil {
		known.leaving = false
	}
}

// spareProcesses is how many more may start. A Thread that has just got a place counts as having one.
func (p *places) spareProcesses() int {
	spare := 2*p.limit - len(p.processes)
	for thread := range p.holders {
		if p.processes[thread] == nil {
			spare--
		}
	}
	return spare
}

func (p *places) hasRoomFor(thread store.Thread) bool {
	return len(p.holders) < p.limit && (p.processes[thread.ID] != nil || p.spareProcesses() > 0)
}

// arrange hands out the free places, and makes room for those that lack only a process.
func (p *places) arrange() orders {
	var todo orders
	for next := 0; next < len(p.line) && len(p.holders) < p.limit; {
		if thread := p.line[next]; p.hasRoomFor(thread) {
			p.give(thread)
			todo.begin = append(todo.begin, thread)
		} else {
			next++
		}
	}

	starting := min(len(p.line), max(p.limit-len(p.holders), 0))
	lacking := starting - p.spareProcesses() - p.countLeaving()
	// A Turn that is under way will rest in the end, so room is kept for it.
	rested := p.waitingAs(resting)
	tooMany := len(rested) + min(len(p.holders), 1) - p.limit
	leavers := rested[:min(max(lacking, tooMany, 0), len(rested))]
	parents := p.waitingAs(leading)
	leavers = append(leavers, parents[:min(max(lacking-len(leavers), 0), len(parents))]...)
	for _, leaver := range leavers {
		leaver.leaving = true
		todo.giveWay = append(todo.giveWay, leaver.thread)
	}

	blockers := p.waitingAs(stuck)
	jammed := len(p.line) > 0 && len(p.holders) == 0 && p.countLeaving() == 0 && len(blockers) > 0
	if jammed && !p.jammed {
		todo.blocking = []store.Thread{blockers[0].thread}
	}
	p.jammed = jammed
	return todo
}

func (p *places) countLeaving() (count int) {
	for _, known := range p.processes {
		if known.leaving {
			count++
		}
	}
	return count
}

// waitingAs lists the processes of one use that could be told to give way. Those in which the person has spoken come
// last, and otherwise the one that has waited the longest comes first.
func (p *places) waitingAs(wanted use) []*process {
	var found []*process
	for thread, known := range p.processes {
		if known.use == wanted && !known.leaving && !p.holders[thread] {
			found = append(found, known)
		}
	}
	rank := map[bool]int{false: 0, true: 1}
	slices.SortFunc(found, func(a, b *process) int {
		return cmp.Or(rank[a.attended]-rank[b.attended], a.since-b.since)
	})
	return found
}

func hasID(id string) func(store.Thread) bool {
	return func(thread store.Thread) bool { return thread.ID == id }
}
