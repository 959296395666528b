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
	// Folder is empty for the Shared Workspace.
	Folder string `json:"folder"`
}

// Bot describes a Bot.
type Bot struct {
	ID string `json:"id"`
	NewBot
	Pinned       bool `json:"pinned"`
	HideThinking bool `json:"hide_thinking"`
	HideTools    bool `json:"hide_tools"`
	// Avatar is the seed of its avatar, unless it has a picture.
	Avatar     string `json:"avatar"`
	HasPicture bool   `json:"has_picture"`
}

// BotCopy names a duplicate of a Bot. An empty Agent keeps the original's.
type BotCopy struct {
	Bot   string `json:"bot"`
	Name  string `json:"name"`
	Agent string `json:"agent,omitempty"`
}

// BotEdit changes the fields that are not nil.
type BotEdit struct {
	Bot          string  `json:"bot"`
	Name         *string `json:"name,omitempty"`
	Model        *string `json:"model,omitempty"`
	Instructions *string `json:"instructions,omitempty"`
	Folder       *string `json:"folder,omitempty"`
	Pinned       *bool   `json:"pinned,omitempty"`
	HideThinking *bool   `json:"hide_thinking,omitempty"`
	HideTools    *bool   `json:"hide_tools,omitempty"`
	// Picture is the absolute path of an image for its avatar, and Shuffle draws a new one instead.
	Picture string `json:"picture,omitempty"`
	Shuffle bool   `json:"shuffle,omitempty"`
}

// Outgoing is a Message to send.
type Outgoing struct {
	Target
	Text string `json:"text"`
	// Files are absolute paths.
	Files []string `json:"files,omitempty"`
	// Folder is an absolute path for a new Thread to work in.
	Folder string `json:"folder,omitempty"`
	Wait   bool   `json:"wait,omitempty"`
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
	Unread        bool      `json:"unread"`
	Usage         Usage     `json:"usage"`
}

// Usage is what a Thread has used. Cost is in US dollars.
type Usage struct {
	InputTokens   int64   `json:"input_tokens"`
	OutputTokens  int64   `json:"output_tokens"`
	ContextTokens int64   `json:"context_tokens"`
	ContextWindow int64   `json:"context_window"`
	Cost          float64 `json:"cost"`
}

// ThreadEdit gives a Thread a title or a folder.
type ThreadEdit struct {
	Thread string `json:"thread"`
	Value  string `json:"value"`
}

// Export is a Thread written out.
type Export struct {
	Markdown string `json:"markdown"`
}

// File is a file that a Bot has made or changed.
type File struct {
	Path     string    `json:"path"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
}

// Folder is one that a Thread might work in. Its kind is workspace, recent or repository.
type Folder struct {
	Path string `json:"path"`
	Kind string `json:"kind"`
}

// MessageEdit names a queued Message, with its new text if it is to be edited.
type MessageEdit struct {
	ID   string `json:"id"`
	Text string `json:"text,omitempty"`
}

// Query is a search.
type Query struct {
	Text  string `json:"text"`
	Limit int    `json:"limit"`
}

// Hit is a search result. One in a Thread's title has no Entry.
type Hit struct {
	Thread  string    `json:"thread"`
	Title   string    `json:"title"`
	Bot     string    `json:"bot"`
	BotID   string    `json:"bot_id"`
	Entry   string    `json:"entry,omitempty"`
	Snippet string    `json:"snippet"`
	Time    time.Time `json:"time"`
}

// AgentCommand is a command or a Skill, which a Message runs by beginning with "/NAME".
type AgentCommand struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// Settings holds the app's settings.
type Settings struct {
	ProjectRoots  []string `json:"project_roots"`
	SendDictation bool     `json:"send_dictation"`
}

// SettingsEdit changes the fields that are not nil.
type SettingsEdit struct {
	ProjectRoots  *[]string `json:"project_roots,omitempty"`
	SendDictation *bool     `json:"send_dictation,omitempty"`
}

// Step is one item of a plan.
type Step struct {
	Text string `json:"text"`
	Done bool   `json:"done"`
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
	File        string          `json:"file,omitempty"`
	Diff        string          `json:"diff,omitempty"`
	Plan        []Step          `json:"plan,omitempty"`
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
