package client

import "time"

// The verbs for the Host tools and their gate.
const (
	// AttachHost is followed by the MCP session itself, on the same connection.
	AttachHost Verb[None, None]           = "host.attach"
	EditHost   Verb[HostEdit, HostStatus] = "host.edit"
	// ImportHost takes the absolute path of OMCP's config.json, or none for the usual one.
	ImportHost     Verb[HostFile, HostStatus] = "host.import"
	ListHostEvents Verb[Limit, []HostEvent]   = "host.log"
	// FollowHost writes each line of the feed to Stdout as JSON, whenever it is new or has changed, and never returns.
	FollowHost     Verb[Limit, None]       = "host.follow"
	ListHostSetUps Verb[None, []HostSetUp] = "host.connect"
	CheckHost      Verb[None, []Check]     = "host.doctor"
)

// HostEdit changes what is not empty.
type HostEdit struct {
	Profile    string `json:"profile,omitempty"`
	Tool       string `json:"tool,omitempty"`
	Permission string `json:"permission,omitempty"`
	Announce   *bool  `json:"announce,omitempty"`
}

// HostFile names a file.
type HostFile struct {
	Path string `json:"path"`
}

// HostStatus describes the gate.
type HostStatus struct {
	Paused   bool   `json:"paused"`
	Profile  string `json:"profile"`
	Announce bool   `json:"announce"`
	// InputHolder is the client that has the pointer and keyboard.
	InputHolder string       `json:"input_holder,omitempty"`
	Clients     []HostClient `json:"clients"`
	Tools       []HostTool   `json:"tools,omitempty"`
}

// HostClient is an attached MCP client, or a Bot.
type HostClient struct {
	Name    string    `json:"name"`
	Version string    `json:"version,omitempty"`
	Pid     int       `json:"pid,omitempty"`
	Bot     string    `json:"bot,omitempty"`
	Thread  string    `json:"thread,omitempty"`
	Since   time.Time `json:"since"`
	Calls   int       `json:"calls"`
}

// HostTool is a Host tool. Its kind is read, write or input, and its permission allow, ask or off.
type HostTool struct {
	Name        string `json:"name"`
	Title       string `json:"title"`
	Description string `json:"description"`
	Kind        string `json:"kind"`
	Permission  string `json:"permission"`
}

// HostEvent is a line of the activity feed.
type HostEvent struct {
	ID      int64     `json:"id"`
	Time    time.Time `json:"time"`
	Client  string    `json:"client"`
	Tool    string    `json:"tool"`
	State   string    `json:"state"`
	Summary string    `json:"summary"`
	Note    string    `json:"note,omitempty"`
}

// HostSetUp is text that gives one kind of client the Host tools.
type HostSetUp struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Help string `json:"help"`
	Text string `json:"text"`
}
