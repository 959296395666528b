package client

import (
	"encoding/json"
	"time"
)

// These types are also what `omacrewctl --json` prints, so a field can be added but never changed or removed.

// None stands for no parameters or no result.
type None struct{}

// Target names a Bot, a Thread, or neither.
type Target struct {
	Bot    string `json:"bot,omitempty"`
	Thread string `json:"thread,omitempty"`
}

// Switch turns something on or off.
type Switch struct {
	On bool `json:"on"`
}

// Status describes the app.
type Status struct {
	Running bool   `json:"running"`
	Paused  bool   `json:"paused"`
	Version string `json:"version,omitempty"`
	Pid     int    `json:"pid,omitempty"`
	// Working counts running Turns, and Waiting open Requests.
	Working int `json:"working"`
	Waiting int `json:"waiting"`
}

// Check is one finding of the doctor.
type Check struct {
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Required means that no Bot can work while the check fails.
	Required bool   `json:"required"`
	Detail   string `json:"detail"`
}

// AgentRef names an Agent.
type AgentRef struct {
	Agent string `json:"agent"`
}

// Agent describes an Agent.
type Agent struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Ready   bool   `json:"ready"`
	State   string `json:"state"`
	Version string `json:"version,omitempty"`
	// Problem says what is missing and what to do about it.
	Problem  string `json:"problem,omitempty"`
	Endpoint string `json:"endpoint,omitempty"`
}

// Endpoint gives an Agent an OpenAI-compatible server, or takes it away when URL is empty.
type Endpoint struct {
	Agent    string `json:"agent"`
	URL      string `json:"url"`
	Model    string `json:"model"`
	Key      string `json:"key"`
	TextOnly bool   `json:"text_only"`
}

// NewBot is a Bot to create.
type NewBot struct {
	Name         string `json:"name"`
	Agent        string `json:"agent"`
	Model        string `json:"model"`
	Instructions string `json:"instructions"`
}

// Bot describes a Bot.
type Bot struct {
	ID string `json:"id"`
	NewBot
}

// BotEdit changes the fields that are not nil.
type BotEdit struct {
	Bot          string  `json:"bot"`
	Name         *string `json:"name,omitempty"`
	Model        *string `json:"model,omitempty"`
	Instructions *string `json:"instructions,omitempty"`
}

// Outgoing is a Message to send.
type Outgoing struct {
	Target
	Text string `json:"text"`
	// Files are absolute paths.
	Files []string `json:"files,omitempty"`
	Wait  bool     `json:"wait,omitempty"`
}

// Sent says where a Message went, and how its Turn ended if the sender waited.
type Sent struct {
	Thread  string `json:"thread"`
	Message string `json:"message"`
	*Outcome
}

// Outcome is the end of a Turn.
type Outcome struct {
	State string `json:"state"`
	Text  string `json:"text"`
	Error string `json:"error,omitempty"`
}

// Thread describes a Thread.
type Thread struct {
	ID     string `json:"id"`
	Bot    string `json:"bot"`
	Title  string `json:"title"`
	Folder string `json:"folder"`
	// State is that of the latest Turn.
	State         string    `json:"state"`
	NativeSession string    `json:"native_session,omitempty"`
	Updated       time.Time `json:"updated"`
}

// Transcript is a whole Thread. A Message is either among its Entries or queued.
type Transcript struct {
	Thread
	Entries []Entry   `json:"entries"`
	Queued  []Message `json:"queued"`
}

// Entry is one item of a transcript.
type Entry struct {
	ID    string `json:"id"`
	Kind  string `json:"kind"`
	State string `json:"state"`
	// Text is the tool's name in a tool Entry.
	Text        string          `json:"text"`
	Subject     string          `json:"subject,omitempty"`
	Arguments   json.RawMessage `json:"arguments,omitempty"`
	Output      string          `json:"output,omitempty"`
	Details     string          `json:"details,omitempty"`
	Attachments []Attachment    `json:"attachments,omitempty"`
	Time        time.Time       `json:"time"`
}

// Message is a queued Message.
type Message struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Held means that a Stop keeps it from being sent.
	Held        bool         `json:"held"`
	Attachments []Attachment `json:"attachments,omitempty"`
}

// Attachment is Omacrew's copy of a file.
type Attachment struct {
	Name      string `json:"name"`
	MediaType string `json:"media_type"`
	Size      int64  `json:"size"`
	Path      string `json:"path"`
}

// Request is something that waits for the person.
type Request struct {
	ID      string   `json:"id"`
	Kind    string   `json:"kind"`
	Summary string   `json:"summary"`
	Details string   `json:"details,omitempty"`
	Options []string `json:"options,omitempty"`
	Bot     string   `json:"bot"`
	Thread  string   `json:"thread"`
}

// Response answers a Request, or the only open one when ID is empty.
type Response struct {
	ID   string `json:"id"`
	Text string `json:"text,omitempty"`
}

// Picture is a picture of a Screen.
type Picture struct {
	PNG []byte `json:"png"`
}

// Command is a command to run on a Bot's Screen.
type Command struct {
	Bot  string   `json:"bot"`
	Args []string `json:"args"`
}

// Exit is how a command ended.
type Exit struct {
	Status int `json:"status"`
}

// Page is a web page.
type Page struct {
	URL string `json:"url"`
}

// Credential proves which Thread an MCP relay serves.
type Credential struct {
	Token string `json:"token"`
}
