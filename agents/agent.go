// Package agents is the contract between the crew and the drivers that speak to each Agent program.
package agents

import (
	"context"
	"errors"

	"omacrew/agents/choices"
	"omacrew/computer/sandbox"
)

// Agent is the driver of one installed program. Its methods are safe for concurrent use.
type Agent interface {
	// ID is stable, since Bots store it.
	ID() string
	Name() string
	// Probe finds out whether the Agent could run a Turn now. It may run the program, calls no model, and
	// is bounded in time. With a nil Box it looks at the person's own Agent.
	Probe(ctx context.Context, box *sandbox.Box) Status
	// Footprint reads what the Agent needs in a sandbox, given the person's environment. It runs nothing.
	Footprint(env []string) Footprint
	// Start begins a process for one Thread without waiting for it to be ready. The error matches
	// [ErrSessionLost] when it is plain already that the Native Session cannot be resumed.
	Start(launch Launch) (Session, error)
}

// CommandLister is an Agent that has commands or Skills, which a Message runs by beginning with "/NAME".
type CommandLister interface {
	// Commands lists those that apply in a folder. It may run the program, in the Box unless that is nil, and calls
	// no model.
	Commands(ctx context.Context, folder string, box *sandbox.Box) ([]Command, error)
}

// Command is a command or a Skill of an Agent.
type Command struct{ Name, Description string }

// ErrSessionLost says that the Agent no longer has the Native Session it was asked to resume.
var ErrSessionLost = errors.New("the Native Session is gone")

// Launch is everything that is fixed for the life of a Session's process.
type Launch struct {
	// Bot and Thread are the ids of those that the process works for. They are empty for one that only looks around.
	Bot, Thread string
	Folder      string
	// MoreFolders are those that the Agent may work in as well.
	MoreFolders []string
	// Sandbox is nil for a Bot with full access. The driver adds its program and its files to a copy.
	Sandbox *sandbox.Box
	// Env is the process's whole environment.
	Env          []string
	Instructions string
	Selection    choices.Selection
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
