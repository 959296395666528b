package crew

import (
	"context"
	"slices"
	"sync"

	"omacrew/agents/mailbox"
)

// ChangeKind says what a view should read again.
type ChangeKind int

// The kinds of Change.
const (
	// Lagged replaces changes that a subscriber was too slow to take. Anything may have changed.
	Lagged ChangeKind = iota
	BotChanged
	// ThreadChanged covers a Thread's own fields, its queue and the state of its Turn.
	ThreadChanged
	EntryChanged
	// TextAppended carries the text itself, so that streaming needs no reads.
	TextAppended
	RequestsChanged
	AgentsChanged
	PauseChanged
	// ScreenChanged says that a Bot's Screen has appeared or gone, and SeatChanged that the rest of its state there has
	// changed.
	ScreenChanged
	SeatChanged
	// TeamChanged covers Chains, Projects, the action log and the states and status lines of Workers.
	TeamChanged
	MemoryChanged
	SchedulesChanged
	// HostChanged covers the gate before the Host tools: its feed, clients, settings and input lock.
	HostChanged
	// PluginsChanged covers MCP servers, Skills, connected accounts and Slack.
	PluginsChanged
	SettingsChanged
	// StoreFailed says that something of a Thread could not be written, and so is in no notice either.
	StoreFailed
)

// Change announces something that the store already holds.
type Change struct {
	Kind        ChangeKind
	Bot, Thread string
	Entry       int64
	// Text was appended at byte Offset of the Entry's text. For StoreFailed it is the error.
	Text   string
	Offset int
}

// maxBacklog is how many changes a subscriber may leave waiting.
const maxBacklog = 4096

// Subscription receives changes in order. A slow subscriber holds nobody up; it gets [Lagged].
type Subscription struct {
	box  *mailbox.Box[Change]
	from *announcer
}

// Ready delivers when there may be changes to take.
func (s *Subscription) Ready() <-chan struct{} { return s.box.Ready() }

// Take returns the waiting changes.
func (s *Subscription) Take() []Change { return s.box.Take() }

// Await takes changes until one is of these kinds, or is [Lagged]. It returns false once ctx has ended.
func (s *Subscription) Await(ctx context.Context, kinds ...ChangeKind) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-s.Ready():
			if s.Took(kinds...) {
				return true
			}
		}
	}
}

// Took takes the waiting changes, and reports whether one was of these kinds, or was [Lagged].
func (s *Subscription) Took(kinds ...ChangeKind) bool {
	return slices.ContainsFunc(s.Take(), func(change Change) bool { return change.Kind == Lagged || slices.Contains(kinds, change.Kind) })
}

// Close ends the subscription.
func (s *Subscription) Close() {
	s.from.mu.Lock()
	defer s.from.mu.Unlock()
	delete(s.from.subscribers, s)
}

type announcer struct {
	mu          sync.Mutex
	subscribers map[*Subscription]bool
}

// Subscribe starts a subscription. Subscribe first and read afterwards, so that nothing falls between the two.
func (c *Crew) Subscribe() *Subscription {
	s := &Subscription{box: mailbox.New[Change](), from: &c.changes}
	c.changes.mu.Lock()
	defer c.changes.mu.Unlock()
	if c.changes.subscribers == nil {
		c.changes.subscribers = map[*Subscription]bool{}
	}
	c.changes.subscribers[s] = true
	return s
}

// Announce tells the subscribers of a change. The parts beside the crew use it for theirs.
func (c *Crew) Announce(change Change) {
	c.changes.mu.Lock()
	defer c.changes.mu.Unlock()
	for s := range c.changes.subscribers {
		if s.box.Len() < maxBacklog {
			s.box.Put(change)
			continue
		}
		s.box.Take()
		s.box.Put(Change{Kind: Lagged})
	}
}
