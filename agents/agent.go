// Package agents is the contract between the crew and the drivers that speak to each Agent program.
package agents

import (
	"context"
	"errors"
)

// Agent is the driver of one installed program. Its methods are safe for concurrent use.
type Agent interface {
	// ID is stable, since Bots store it.
	ID() string
	Name() string
	Capabilities() Capabilities
	// Probe finds out whether the Agent could run a Turn now. It may run the program, and calls no model.
	Probe(ctx context.Context) Status
	// Start begins a process for one Thread without waiting for it to be ready. The error matches
	// [ErrSessionLost] when the Native Session cannot be resumed.
	Start(launch Launch) (Session, error)
}

// CommandLister is an Agent that has commands or Skills, which a Message runs by beginning with "/NAME".
type CommandLister interface {
	// Commands lists those that apply in a folder. It may run the program, and calls no model.
	Commands(ctx context.Context, folder string) ([]Command, error)
}

// Command is a command or a Skill of an Agent.
type Command struct{ Name, Description string }

// ErrSessionLost says that the Agent no longer has the Native Session it was asked to resume.
var ErrSessionLost = errors.New("the Native Session is gone")

// Capabilities lists what an Agent can do. What it cannot do is not imitated.
type Capabilities struct {
	// Steering means that a running Turn can take further Messages.
	Steering bool
	// Pictures means that a Prompt can carry pictures.
	Pictures bool
}

// Readiness says what stands between an Agent and its first Turn.
type Readiness string

// The kinds of Readiness.
const (
	Ready        Readiness = "ready"
	NotInstalled Readiness = "not_installed"
	NoModel      Readiness = "no_model"
	Broken       Readiness = "broken"
)

// Status is the result of a probe.
type Status struct {
	Readiness Readiness
	Version   string
	// Details holds the program's own words when it is [Broken].
	Details string
	// SignIn is the command that lets the person sign in from a terminal, if there is one.
	SignIn []string
}

// Launch is everything that is fixed for the life of a Session's process.
type Launch struct {
	// Bot is the id of the Bot that the process works for.
	Bot    string
	Folder string
	// Env is the process's whole environment.
	Env          []string
	Instructions string
	// Model is empty for the Agent's default.
	Model string
	// NativeSession comes from an earlier [SessionSaved] event. Empty starts a new one.
	NativeSession string
	Servers       []MCPServer
}

// MCPServer is a stdio MCP server that the Agent starts.
type MCPServer struct {
	Name    string
	Command string
	Args    []string
	// Env must be complete, since some Agents pass on none of their own.
	Env map[string]string
}

// Session is one Agent process, serving one Thread.
//
// One goroutine calls the methods and receives the events. No method but Close waits for the Agent: results
// arrive as events, so an Agent that asks a question at any moment cannot deadlock its caller.
type Session interface {
	// Events closes when the process has ended.
	Events() <-chan Event
	// Err says why the process ended, once Events has closed.
	Err() error

	// Stale reports whether the resting process should be replaced, because its Native Session is gone.
	Stale() bool
	// Prompt begins a Turn, which lasts until [TurnEnded]. No Turn may be running.
	Prompt(Prompt)
	// Steer offers one more Prompt to the running Turn. A [SteerResolved] follows, unless the Turn ends first,
	// which means that the Prompt was not taken. Only one may be on offer at a time.
	Steer(Prompt)
	// Retract takes back the Prompt on offer, unless the Agent has already taken it.
	Retract()
	// Cancel asks the Agent to end the running Turn, and dismisses what it has asked. An Agent may ignore it;
	// Close always works.
	Cancel()
	// Reply answers the [Asked] event with that id.
	Reply(id string, reply Reply)

	// Close ends the process with all that it started, and waits for that. Events not yet received are dropped.
	Close()
}

// Prompt is a Message as an Agent gets it.
type Prompt struct {
	Text     string
	Pictures []Picture
}

// Picture is an encoded image.
type Picture struct {
	MediaType string
	Data      []byte
}

// Reply is the person's response to a question or an approval.
type Reply struct {
	// Accepted is false for a rejection or a dismissed question.
	Accepted bool
	// Text is the typed or chosen answer to a question.
	Text string
}
