package client

import (
	"encoding/json"
	"time"

	"omacrew/agents/choices"
)

// The verbs for Threads.
const (
	ListThreads   Verb[Target, []Thread]   = "thread.list"
	ShowThread    Verb[Target, Transcript] = "thread.show"
	RenameThread  Verb[ThreadEdit, Thread] = "thread.rename"
	MoveThread    Verb[ThreadEdit, Thread] = "thread.move"
	MarkRead      Verb[Target, None]       = "thread.read"
	MarkThreads   Verb[ThreadMark, None]   = "thread.mark"
	DeleteThreads Verb[ThreadIDs, Deleted] = "thread.delete"
	ExportThread  Verb[Target, Export]     = "thread.export"
	ListFiles     Verb[Target, []File]     = "thread.files"
	Search        Verb[Query, []Hit]       = "search"

	Select         Verb[ThreadSelection, []Selector] = "thread.select"
	Compact        Verb[Target, Sent]                = "thread.compact"
	SetMoreFolders Verb[ThreadFolders, Thread]       = "thread.folders"
	Continue       Verb[Target, None]                = "thread.continue"
	CarryOn        Verb[ThreadSwitch, Thread]        = "thread.carry-on"
)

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
	Pinned        bool      `json:"pinned"`
	Archived      bool      `json:"archived"`
	Usage         Usage     `json:"usage"`

	MoreFolders []string `json:"more_folders,omitempty"`
	// Selection holds the Thread's own choices, which go before its Bot's.
	Selection choices.Selection `json:"selection"`
	// Progress says what a starting Agent waits for, and SilentSince when a silent one last gave a sign.
	Progress    string    `json:"progress,omitempty"`
	SilentSince time.Time `json:"silent_since,omitzero"`
	// LimitReset is when the usage limit that ended the last Turn is lifted, and CarryOn that the Bot goes on then.
	LimitReset time.Time `json:"limit_reset,omitzero"`
	CarryOn    bool      `json:"carry_on"`
	// StandIn is the id of the Agent that answers in place of the Bot's own. Without StandInUntil it only ends its Turn.
	StandIn      string    `json:"stand_in,omitempty"`
	StandInUntil time.Time `json:"stand_in_until,omitzero"`
	// InTerminal means that the person has it open in its Agent's own interface.
	InTerminal bool `json:"in_terminal,omitempty"`
}

// ThreadSelection changes a Thread's own choices.
type ThreadSelection struct {
	Thread string `json:"thread"`
	SelectionEdit
}

// ThreadFolders replaces the folders that a Thread works in besides its own.
type ThreadFolders struct {
	Thread  string   `json:"thread"`
	Folders []string `json:"folders"`
}

// ThreadMark puts the mark pinned, archived or unread on some Threads, or takes it off them.
type ThreadMark struct {
	Threads []string `json:"threads"`
	Mark    string   `json:"mark"`
	On      bool     `json:"on"`
}

// ThreadSwitch turns something on or off for a Thread.
type ThreadSwitch struct {
	Thread string `json:"thread"`
	On     bool   `json:"on"`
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
	// Sender is empty for a user Entry that the person wrote.
	Sender     string `json:"sender,omitempty"`
	SenderName string `json:"sender_name,omitempty"`
	// Member names the Bot of a Group whose Entry it is, or to which it is addressed.
	Member string `json:"member,omitempty"`
	// Text is the tool's name in a tool Entry.
	Text      string          `json:"text"`
	Subject   string          `json:"subject,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	Output    string          `json:"output,omitempty"`
	Details   string          `json:"details,omitempty"`
	Offer     string          `json:"offer,omitempty"`
	// Link is the Thread that a notice leads to.
	Link        string       `json:"link,omitempty"`
	File        string       `json:"file,omitempty"`
	Diff        string       `json:"diff,omitempty"`
	Added       int          `json:"added,omitempty"`
	Removed     int          `json:"removed,omitempty"`
	Plan        []Step       `json:"plan,omitempty"`
	Attachments []Attachment `json:"attachments,omitempty"`
	Time        time.Time    `json:"time"`
}

// Step is one item of a plan.
type Step struct {
	Text string `json:"text"`
	Done bool   `json:"done"`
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

// ThreadIDs names several Threads.
type ThreadIDs struct {
	Threads []string `json:"threads"`
}
