package agents

import (
	"encoding/json"
	"time"

	"omacrew/agents/choices"
)

// Event is something that happened in a Session. Events arrive in the order of the transcript.
type Event interface{ event() }

// SessionSaved says that the Agent has a Native Session which a later process can resume.
type SessionSaved struct{ NativeSession string }

// SessionLost says that the Native Session could not be resumed. No Prompt has reached the Agent, and the Session
// is of no more use.
type SessionLost struct{ Details string }

// Progress says what an Agent that is starting waits for. Empty text means that it no longer does.
type Progress struct{ Text string }

// Offered lists all that can be selected in the Session now.
type Offered struct{ Selectors []Selector }

// Switched says that the Agent has changed a selector by itself, as when it leaves a planning mode.
type Switched struct {
	Kind  choices.Kind
	Value string
}

// Titled is the Agent's own title for the conversation.
type Titled struct{ Title string }

// PersonSaid is a Message of the past. It occurs only where a Native Session is retold.
type PersonSaid struct{ Text string }

// PromptTaken says that the Prompt which began the Turn has reached the Agent.
type PromptTaken struct{}

// Text is the next piece of the Bot's words or thoughts.
type Text struct {
	Delta    string
	Thinking bool
}

// Break says that the next [Text] begins a new Entry, even if it is of the same kind.
type Break struct{}

// ToolCalled announces a tool call. It comes again with the same ID once the arguments are known.
type ToolCalled struct {
	ID   string
	Name string
	// Server is the MCP server that Name belongs to, and empty for the Agent's own tools.
	Server    string
	Arguments json.RawMessage
	// Subject is the Agent's own line on what the call is about, for where Arguments do not tell.
	Subject string
}

// ToolOutput replaces what a tool call has produced so far.
type ToolOutput struct {
	ID       string
	Text     string
	Pictures []Picture
	// Done marks the last output of the call, and Failed that the call went wrong.
	Done, Failed bool

	// File is the path, absolute or within the Thread's folder, of a file that the call wrote. Diff is the
	// change as a unified diff.
	File, Diff string
	// Plan is the whole of the Bot's plan, if the call changed or read that.
	Plan []Step
}

// FailedCall begins the text of a call to one of our tools that failed and has a picture. Such a result cannot be
// marked as an error, so the Agent reports it as a success.
const FailedCall = "This call failed."

// Step is one item of a plan.
type Step struct {
	Text string
	Done bool
}

// Usage is what the Native Session has used so far, in all its processes. A figure that is zero was not reported.
type Usage struct {
	InputTokens, OutputTokens int64
	// CachedTokens is how many of the InputTokens were read from the provider's cache.
	CachedTokens int64
	// NewTokens means that those three count only what was used since the last report.
	NewTokens bool
	// ContextTokens is how much of the model's ContextWindow is in use.
	ContextTokens, ContextWindow int64
	// Cost is in US dollars.
	Cost float64
}

// CostResumed comes before any [Usage] of a process. It has the total from which that counts on, which is less than the
// last one reported if the process before was killed.
type CostResumed struct{ Cost float64 }

// Retrying says that a call to the model has failed, and that the Agent will try it again.
type Retrying struct {
	// Details are the provider's or the Agent's words.
	Details string
	// At is when, if the Agent tells.
	At time.Time
}

// Asked is an approval or a question that holds the Agent up until [Session.Reply] or [Withdrawn].
type Asked struct {
	ID string
	// Approval means that the answer is yes or no.
	Approval bool
	Summary  string
	Details  string
	// Command is what would run, and Diff the unified diff of what would change.
	Command, Diff string
	// Options are the answers to choose from. Those of an approval are further ways to say yes, such as "always".
	Options []string
	// OptionNotes has what the Agent says about each of them, and is empty if it says nothing.
	OptionNotes []string
	// Freeform means that a question with Options also takes a typed answer, and Multiple that it takes several.
	Freeform, Multiple bool
	// Secret means that the answer is not to be shown as it is typed.
	Secret bool
	// Suggestion is text for the person to edit.
	Suggestion string
}

// Withdrawn says that the Agent no longer waits for the [Asked] event with that id.
type Withdrawn struct{ ID string }

// Notice is something the person should know that does not end the Turn.
type Notice struct {
	Text, Details string
	Warning       bool
	// NoTools means that it says why the Agent goes without its MCP servers.
	NoTools bool
}

// SteerResolved says whether the Prompt given to [Session.Steer] is now part of the Turn.
type SteerResolved struct{ Taken bool }

// ForkPoint names the end of all that has been said so far, for [Forker.Fork]. It comes just before [TurnEnded].
type ForkPoint struct{ Point string }

// TurnBegan says that the Agent has set to work by itself, without a Prompt.
type TurnBegan struct{}

// TurnEnded says that the Agent rests.
type TurnEnded struct {
	// Failure is nil when the Turn finished or was cancelled.
	Failure *Failure
}

// Failure is an error in two parts: a plain sentence, and the technical story for those who ask.
type Failure struct {
	Summary, Details string
	// NeedsSetUp means that trying again is useless until the person installs the Agent or gives it a model, and
	// SignedOut that they have to sign in.
	NeedsSetUp, SignedOut bool
	// FromModel means that Details are of a call to the model, and so may tell why the provider failed.
	FromModel bool
	// Reset is when the usage limit that ended the Turn is lifted, if the Agent says so in more than words.
	Reset time.Time
}

func (f *Failure) Error() string { return f.Summary }

func (SessionSaved) event()  {}
func (SessionLost) event()   {}
func (Progress) event()      {}
func (Offered) event()       {}
func (Switched) event()      {}
func (Titled) event()        {}
func (PersonSaid) event()    {}
func (PromptTaken) event()   {}
func (Text) event()          {}
func (Break) event()         {}
func (ToolCalled) event()    {}
func (ToolOutput) event()    {}
func (Usage) event()         {}
func (CostResumed) event()   {}
func (Retrying) event()      {}
func (Asked) event()         {}
func (Withdrawn) event()     {}
func (Notice) event()        {}
func (SteerResolved) event() {}
func (ForkPoint) event()     {}
func (TurnBegan) event()     {}
func (TurnEnded) event()     {}
