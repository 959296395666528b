package budget

import (
	"errors"
	"sync"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/agents/inbox"
	"omacrew/agents/transcript"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Loops is the [crew.Observer] that stops a Turn which keeps making the same calls with the same results, and asks the
// person whether it may go on. Until they decide, only their own Messages begin a Turn in that Thread.
type Loops struct {
	crew.Indifferent
	config Config

	mu sync.Mutex
	// turns has those that are running, by Thread. Each belongs to its Runner.
	turns map[string]*watchedTurn
}

// attendedTurn is the About of a Request from a Turn in which the person has spoken. It goes on as theirs.
const attendedTurn = 1

type watchedTurn struct {
	repeats
	// before is what the Thread had used when the Turn began.
	before store.Spent
	// request is the one that it has raised, or the zero value.
	request store.Request
}

// NewLoops returns a Loops, which handles the Requests that it raises.
func NewLoops(config Config) *Loops {
	l := &Loops{config: config, turns: map[string]*watchedTurn{}}
	config.Inbox.Handle(store.Loop, l.decide)
	return l
}

func (l *Loops) turnOf(r *crew.Runner) *watchedTurn {
	l.mu.Lock()
	defer l.mu.Unlock()
	thread := r.Thread().ID
	if l.turns[thread] == nil {
		l.turns[thread] = &watchedTurn{}
	}
	return l.turns[thread]
}

// spentIn is what a Thread has used in all its Turns.
func (c Config) spentIn(r *crew.Runner) (store.Spent, error) {
	thread, err := c.Store.Thread(r.Thread().ID)
	return store.Spent{Tokens: thread.Usage.InputTokens + thread.Usage.OutputTokens, Cost: thread.Usage.Cost}, err
}

// MayBegin says no while the Thread's Request is open.
func (l *Loops) MayBegin(r *crew.Runner) (bool, error) {
	asks, err := l.config.Inbox.Asks(r.Thread().ID, store.Loop)
	return !asks, err
}

// TurnBegan withdraws the Request, since the person has answered it with a Message of their own.
func (l *Loops) TurnBegan(r *crew.Runner) (err error) {
	l.turnOf(r).before, err = l.config.spentIn(r)
	return errors.Join(err, l.config.Inbox.WithdrawAll(r.Thread().ID, store.Loop))
}

// Called stops the Turn at the limit.
func (l *Loops) Called(r *crew.Runner, call transcript.Call, result agents.ToolOutput) error {
	turn := l.turnOf(r)
	times, cycle := turn.add(call, result)
	if times < 2 {
		return nil
	}
	settings, err := l.config.Store.Settings()
	if err != nil || settings.LoopRepeats == 0 || times < settings.LoopRepeats {
		return err
	}
	// It is most likely polling for them, and their results will bring it something new at no cost.
	if r.AwaitWorkers() {
		return nil
	}
	cost, err := l.costOf(r, turn)
	if err != nil {
		return err
	}
	what := i18n.Sprintf("This Turn has made the same call %d times, with the same result.", times)
	if cycle > 1 {
		what = i18n.Sprintf("This Turn has made the same %d calls %d times, with the same results.", cycle, times)
	}
	turn.request = store.Request{
		Thread:  r.Thread().ID,
		Bot:     r.Thread().Bot,
		Kind:    store.Loop,
		Summary: sentences(what, i18n.T("Let it go on?")),
		Details: cost,
		Command: call.String(),
	}
	if r.Attended() {
		turn.request.About = attendedTurn
	}
	turn.request, err = l.config.Inbox.Raise(turn.request)
	r.Interrupt(i18n.T("Paused, because it kept repeating itself."))
	return err
}

func (l *Loops) costOf(r *crew.Runner, turn *watchedTurn) (string, error) {
	spent, err := l.config.spentIn(r)
	return store.Spent{Tokens: spent.Tokens - turn.before.Tokens, Cost: spent.Cost - turn.before.Cost}.Sentence(), err
}

// TurnEnded forgets the Turn's calls. It brings the cost in its Request up to date, as many Agents report only now.
func (l *Loops) TurnEnded(r *crew.Runner) (err error) {
	turn := l.turnOf(r)
	l.mu.Lock()
	delete(l.turns, r.Thread().ID)
	l.mu.Unlock()
	if turn.request.ID == 0 {
		return nil
	}
	turn.request.Details, err = l.costOf(r, turn)
	if err != nil {
		return err
	}
	defer l.config.Bus.Announce(
		bus.Event{Kind: bus.RequestsChanged, Bot: turn.request.Bot, Thread: turn.request.Thread},
	)
	return l.config.Store.RewordRequest(turn.request)
}

// Stopping withdraws the Thread's Request.
func (l *Loops) Stopping(r *crew.Runner, _ crew.Stop) error {
	return l.config.Inbox.WithdrawAll(r.Thread().ID, store.Loop)
}

func (l *Loops) decide(request store.Request, response inbox.Response) error {
	if !response.Accepted {
		return l.config.Crew.StopThread(request.Thread)
	}
	text := i18n.T("You were paused for repeating the same calls with the same results, and can go on now. " +
		"Try another way, unless you mean to repeat them.")
	sender := store.Omacrew
	if request.About == attendedTurn {
		sender = ""
	}
	// On the Runner it comes wholly before or after a Stop.
	return l.config.Crew.Do(store.Thread{ID: request.Thread, Bot: request.Bot}, func(*crew.Runner) error {
		err := l.config.Store.CloseRequestAndGoOn(request, sender, text)
		if errors.Is(err, store.ErrNotFound) {
			return inbox.NotWaiting(request)
		}
		l.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged, Bot: request.Bot, Thread: request.Thread})
		l.config.Bus.Announce(bus.Event{Kind: bus.ThreadChanged, Bot: request.Bot, Thread: request.Thread})
		return err
	})
}
