// Package crew is the Turn engine. It gives each Thread's queued Messages to its Agent, one Turn at a time and under
// the cap on Agents, and it stops and pauses that work. It writes to the store first and announces afterwards.
package crew

import (
	"cmp"
	"errors"
	"log/slog"
	"sync"
	"time"

	"omacrew/agents/inbox"
	"omacrew/agents/launch"
	"omacrew/agents/mailbox"
	"omacrew/agents/roster"
	"omacrew/agents/transcript"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Config is what a Crew is made from.
type Config struct {
	Store    Store
	Bus      *bus.Bus
	Roster   *roster.Roster
	Launcher *launch.Launcher
	// Inbox gets the Handler for the questions and approvals of Agents.
	Inbox *inbox.Inbox
	// PauseFile exists while all Bots are paused. It is a file so that a client can tell without the app.
	PauseFile string
	Timeouts
}

// Timeouts are how long the Crew waits for an Agent. A zero field has the default that its comment gives.
type Timeouts struct {
	// IdleAfter is how long a resting Agent keeps its process: five minutes.
	IdleAfter time.Duration
	// StopGrace is how long an Agent has to obey a Stop before it is killed: five seconds.
	StopGrace time.Duration
	// SilentAfter is how long a working Agent may give no sign before that is shown, and how long one tool call
	// may keep its place: a minute. A [Stall] counts in these.
	SilentAfter time.Duration
}

// Crew is safe for concurrent use. Its methods may wait for the disk or an Agent, except where they say otherwise.
type Crew struct {
	config  Config
	store   Store
	pause   pauseSwitch
	places  *places
	running sync.WaitGroup

	mu              sync.Mutex
	started, closed bool
	observers       []Observer
	runners         map[string]*Runner // by Thread
	live            map[string]Live    // by Thread
	// evicted has the Bots and Threads that are being deleted.
	evicted map[string]bool
	// stops has the id of the latest Turn at the person's last Stop of a Thread, of a Bot, and under "" of all Bots.
	// A time would mislead once the clock is set.
	stops map[string]int64
}

// New marks the Turns that the last run of the app left unfinished. No Turn begins before [Crew.Start].
func New(config Config) (*Crew, error) {
	config.IdleAfter = cmp.Or(config.IdleAfter, 5*time.Minute)
	config.StopGrace = cmp.Or(config.StopGrace, 5*time.Second)
	config.SilentAfter = cmp.Or(config.SilentAfter, time.Minute)
	turns, err := config.Store.RunningTurns()
	if err != nil {
		return nil, err
	}
	for _, turn := range turns {
		if _, err := config.Store.EndTurn(turn.ID, store.TurnInterrupted, interruptedNotice()); err != nil {
			return nil, err
		}
	}
	c := &Crew{
		config:  config,
		store:   config.Store,
		places:  newPlaces(),
		runners: map[string]*Runner{},
		live:    map[string]Live{},
		evicted: map[string]bool{},
		stops:   map[string]int64{},
	}
	c.pause.load(config.PauseFile)
	config.Inbox.Handle(store.Approval, c.reply)
	config.Inbox.Handle(store.Question, c.reply)
	return c, nil
}

func interruptedNotice() *store.Notice {
	return &store.Notice{Text: i18n.T("Omacrew closed before this Turn was finished."), Offer: store.OfferContinue}
}

// Start lets Turns begin, and resumes the queue. If it fails, the Crew is closed and nothing is left running.
func (c *Crew) Start() error {
	c.mu.Lock()
	c.started = true
	c.mu.Unlock()
	err := c.ResumeQueue()
	if err != nil {
		c.Close()
	}
	return err
}

// Close interrupts the running Turns, and waits until every Agent process has ended. It may be called twice.
func (c *Crew) Close() {
	c.mu.Lock()
	c.closed = true
	for _, r := range c.runners {
		r.calls.Put(func() { r.abort(store.TurnInterrupted, interruptedNotice()) })
	}
	c.mu.Unlock()
	c.running.Wait()
}

// ResumeQueue makes each Thread with a Message that is due look at its queue. So does each Worker at work, which may
// have ended its Turn while it could not report, and each Group whose round is open.
func (c *Crew) ResumeQueue() error {
	ids, err := c.store.DueThreads()
	if err != nil {
		return err
	}
	rounds, err := c.store.OpenRounds()
	if err != nil {
		return err
	}
	due, err := c.store.ThreadsByID(append(ids, rounds...)...)
	if err != nil {
		return err
	}
	workers, err := c.store.Workers(0)
	if err != nil {
		return err
	}
	for _, thread := range due {
		c.wake(thread)
	}
	for _, worker := range workers {
		c.wake(store.Thread{ID: worker.Thread, Bot: worker.Bot})
	}
	return nil
}

// Queued tells of a Message that has been put into a Thread's queue through the store.
func (c *Crew) Queued(threadID string) {
	if thread, found := c.findThread(threadID); found {
		c.config.Bus.Announce(bus.Event{Kind: bus.ThreadChanged, Bot: thread.Bot, Thread: thread.ID})
		c.wake(thread)
	}
}

// Do runs call on a Thread's Runner and waits for it, so that it comes wholly before or after anything else that
// happens to the Thread. It must not be called from a Runner. Of the Thread it needs only the ID and the Bot.
func (c *Crew) Do(thread store.Thread, call func(*Runner) error) error {
	result := make(chan error, 1)
	if !c.post(thread, func(r *Runner) { result <- call(r) }) {
		return errClosing()
	}
	return <-result
}

// Post is [Crew.Do] without the wait, and does nothing for a Thread that is gone. An error from call is taken for a
// failure of the store, and ends the Turn.
func (c *Crew) Post(threadID string, call func(*Runner) error) {
	if thread, found := c.findThread(threadID); found {
		c.post(thread, func(r *Runner) { r.transcript.Check(call(r)) })
	}
}

// PostToAll is [Crew.Post] for each of a Bot's Threads that has a Runner now.
func (c *Crew) PostToAll(bot string, call func(*Runner) error) {
	for _, thread := range c.activeThreads(bot) {
		c.post(thread, func(r *Runner) { r.transcript.Check(call(r)) })
	}
}

// findThread is for callers that have nobody to report to. It logs a failure of the store.
func (c *Crew) findThread(id string) (thread store.Thread, found bool) {
	thread, err := c.store.Thread(id)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		slog.Error("could not read a Thread", "thread", id, "error", err)
	}
	return thread, err == nil
}

func errClosing() error { return i18n.Errorf("Omacrew is closing.") }

// post gives call to the Thread's Runner, which it starts if need be. It reports false once the Crew is closing.
func (c *Crew) post(thread store.Thread, call func(*Runner)) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return false
	}
	r := c.runners[thread.ID]
	if r == nil {
		r = &Runner{
			crew:       c,
			store:      c.store,
			thread:     store.Thread{ID: thread.ID, Bot: thread.Bot},
			calls:      mailbox.New[func()](),
			transcript: transcript.NewRecorder(c.store, c.config.Bus, thread),
			requests:   map[int64]openRequest{},
		}
		c.runners[thread.ID] = r
		c.running.Go(r.run)
	}
	r.calls.Put(func() { call(r) })
	return true
}

// wake makes a Thread look at its queue.
func (c *Crew) wake(thread store.Thread) { c.post(thread, func(*Runner) {}) }

// activeThreads lists the Threads that have a Runner: those of a Bot, or all for "".
func (c *Crew) activeThreads(bot string) []store.Thread {
	c.mu.Lock()
	defer c.mu.Unlock()
	var active []store.Thread
	for _, r := range c.runners {
		if bot == "" || r.thread.Bot == bot {
			active = append(active, r.thread)
		}
	}
	return active
}
