package client

import "time"

// The wire types, here and in the files beside this one, are also what `omacrewctl --json` prints. A field can be
// added, but never changed or removed.

// None stands for no parameters or no result.
type None struct{}

// Target names a Bot, a Thread, or neither.
type Target struct {
	Bot    string `json:"bot,omitempty"`
	Thread string `json:"thread,omitempty"`
}

// Among narrows Threads down to those of a Bot, and to those in a folder.
type Among struct {
	Bot    string `json:"bot,omitempty"`
	Folder string `json:"folder,omitempty"`
}

// Switch turns something on or off.
type Switch struct {
	On bool `json:"on"`
}

// State is the most pressing of what is going on.
type State string

// The states, the most pressing first. Attached means that a client or a Bot is on the Host.
const (
	Off      State = "off"
	Paused   State = "paused"
	NeedsYou State = "needs-you"
	Attached State = "attached"
	Working  State = "working"
	Idle     State = "idle"
)

// Status describes the app.
type Status struct {
	Running bool   `json:"running"`
	Paused  bool   `json:"paused"`
	Version string `json:"version,omitempty"`
	Pid     int    `json:"pid,omitempty"`
	// Started tells one run of the app from the next.
	Started time.Time `json:"started,omitzero"`
	State   State     `json:"state"`
	// Summary has a line for each state that holds.
	Summary string `json:"summary"`
	// Working counts running Turns, Waiting open Requests, and Clients those of the Host tools.
	Working int `json:"working"`
	Waiting int `json:"waiting"`
	Clients int `json:"clients"`
	// MaxAgents is the cap on Agents that is in force.
	MaxAgents int `json:"max_agents,omitempty"`
}

// Resources is what only the app itself can tell of its weight.
type Resources struct {
	Goroutines int    `json:"goroutines"`
	HeapBytes  uint64 `json:"heap_bytes"`
}

// Check is one finding of the doctor.
type Check struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Required means that no Bot can work while the check fails.
	Required bool   `json:"required"`
	Detail   string `json:"detail"`
}

// Credential proves which Thread an MCP relay serves.
type Credential struct {
	Token string `json:"token"`
	// Server is [PluginServer], or empty for the Bot's own tools.
	Server string `json:"server,omitempty"`
}
