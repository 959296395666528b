package agenttest

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"sync"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/computer/sandbox"
)

// Agent runs inside the test's process, for the logic that needs no real program. With a Model it answers from that
// script. Without one it is a puppet, and the test plays each of its Turns.
type Agent struct {
	// Needs is its Footprint.
	Needs agents.Footprint
	// Called is its id and its name.
	Called string
	// Status is what its probe finds. An empty Readiness means ready.
	Status agents.Status
	Model  *Model
	// AsksFirst makes it ask for approval before each tool call of the Model.
	AsksFirst bool
	// OnStart, if set, is called as each Session starts.
	OnStart func(agents.Launch)
	// OnTurn is given each Turn of a puppet. It must not wait.
	OnTurn func(Turn)
	// TakesSteering says whether a puppet takes a Message into its running Turn. If it is nil, it takes none.
	TakesSteering func(text string) bool

	// Forks makes an Agent with a Model report fork points. ForkError, if set, is what forking at one then fails with.
	Forks     bool
	ForkError error
	// Terminal is the shell script that stands for its own interface, if it has one. Each line that this appends to the
	// file in $SAID becomes a Message, which is answered with "Heard". $MODE is the mode that it was asked for.
	Terminal string

	// conversations has the Messages that the Model has seen, by Native Session.
	conversations sync.Map
}

// ID implements [agents.Agent].
func (a *Agent) ID() string { return a.Called }

// Name implements [agents.Agent].
func (a *Agent) Name() string { return a.Called }

// Footprint implements [agents.Agent].
func (a *Agent) Footprint([]string) agents.Footprint { return a.Needs }

// Probe implements [agents.Agent].
func (a *Agent) Probe(context.Context, *sandbox.Box) agents.Status {
	status := a.Status
	status.Readiness = cmp.Or(status.Readiness, agents.Ready)
	return status
}

// Start implements [agents.Agent].
func (a *Agent) Start(launch agents.Launch) (agents.Session, error) {
	if a.OnStart != nil {
		a.OnStart(launch)
	}
	nativeSession := cmp.Or(launch.NativeSession, "kept "+rand.Text())
	events := make(chan agents.Event, 1024) // so that no method of the Session waits
	events <- agents.SessionSaved{NativeSession: nativeSession}
	if a.Model != nil {
		return newScriptedSession(a, launch, nativeSession, events), nil
	}
	return &Puppet{
		Launch:    launch,
		Out:       events,
		Closed:    make(chan struct{}),
		LastWords: make(chan agents.Event, 1),
		Selected:  make(chan choices.Selection, 100),
		agent:     a,
		events:    events,
	}, nil
}

// Turn is a Turn of a puppet. It lasts until the test sends [agents.TurnEnded], or until it is stopped.
type Turn struct {
	*Puppet
	agents.Caller
	// Text is the Prompt without its note of the time.
	Text string
}

// End has the Bot say its last words.
func (t Turn) End(words string) {
	t.Out <- agents.Text{Delta: words}
	t.Out <- agents.TurnEnded{}
}

// Repeat has the Bot make the same failing call that many times.
func (t Turn) Repeat(times int) {
	for range times {
		id := rand.Text()
		t.Out <- agents.ToolCalled{ID: id, Name: "read", Arguments: json.RawMessage(`{"path": "gone.txt"}`)}
		t.Out <- agents.ToolOutput{ID: id, Text: "There is no such file.", Done: true, Failed: true}
	}
}

// IsClosed reports whether the Turn's process has been ended.
func (t Turn) IsClosed() bool {
	select {
	case <-t.Closed:
		return true
	default:
		return false
	}
}

// Puppet is the Session of an [Agent] without a Model.
type Puppet struct {
	Launch agents.Launch
	// Out takes the events that the Agent is to report.
	Out chan<- agents.Event
	// Closed is closed when the Session is.
	Closed chan struct{}
	// Selected gets each Selection that the Session is told.
	Selected chan choices.Selection
	// LastWords takes an event that the Agent reports when it is cancelled.
	LastWords chan agents.Event
	// Lingering holds up Close, like a process that is slow to end.
	Lingering sync.WaitGroup

	idleSession
	agent  *Agent
	events <-chan agents.Event
}

// Events implements [agents.Session].
func (p *Puppet) Events() <-chan agents.Event { return p.events }

// Prompt implements [agents.Session].
func (p *Puppet) Prompt(prompt agents.Prompt) {
	p.Out <- agents.PromptTaken{}
	text, _ := CutTime(prompt.Text)
	caller := agents.Caller{Bot: p.Launch.Bot, Thread: p.Launch.Thread}
	p.agent.OnTurn(Turn{Puppet: p, Caller: caller, Text: text})
}

// Steer implements [agents.Session].
func (p *Puppet) Steer(prompt agents.Prompt) {
	takes := p.agent.TakesSteering
	p.Out <- agents.SteerResolved{Taken: takes != nil && takes(prompt.Text)}
}

// Select implements [agents.Session].
func (p *Puppet) Select(selection choices.Selection) { p.Selected <- selection }

// Cancel implements [agents.Session].
func (p *Puppet) Cancel() {
	if len(p.LastWords) > 0 {
		p.Out <- <-p.LastWords
	}
	p.Out <- agents.TurnEnded{}
}

// Close implements [agents.Session].
func (p *Puppet) Close() {
	close(p.Closed)
	p.Lingering.Wait()
}

// idleSession has the methods of a Session that neither kind needs.
type idleSession struct{}

func (idleSession) Err() error                 { return nil }
func (idleSession) Stale() bool                { return false }
func (idleSession) Retract()                   {}
func (idleSession) Select(choices.Selection)   {}
func (idleSession) Reply(string, agents.Reply) {}
