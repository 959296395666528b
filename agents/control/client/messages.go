package client

import "omacrew/agents/choices"

// The verbs for Messages and Requests.
const (
	Send          Verb[Outgoing, Sent]    = "send"
	ReleaseQueue  Verb[Target, None]      = "thread.release"
	EditMessage   Verb[MessageEdit, None] = "queue.edit"
	RemoveMessage Verb[MessageEdit, None] = "queue.remove"

	ListRequests Verb[None, []Request]   = "inbox"
	Approve      Verb[Response, Request] = "approve"
	Reject       Verb[Response, Request] = "reject"
	Answer       Verb[Response, Request] = "answer"
)

// Outgoing is a Message to send.
type Outgoing struct {
	Target
	Text string `json:"text"`
	// Files are absolute paths.
	Files []string `json:"files,omitempty"`
	// Folder is an absolute path for a new Thread to work in.
	Folder string `json:"folder,omitempty"`
	// MoreFolders and Selection are those of a new Thread.
	MoreFolders []string `json:"more_folders,omitempty"`
	choices.Selection
	// Apart gives a new Thread a checkout of its own.
	Apart bool `json:"apart,omitempty"`
	// Continue takes the Bot's latest Thread, in Folder if that is set, and a new one only if there is none.
	Continue bool `json:"continue,omitempty"`
	Wait     bool `json:"wait,omitempty"`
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

// Message is a queued Message.
type Message struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	// Sender is empty for the person.
	Sender     string `json:"sender,omitempty"`
	SenderName string `json:"sender_name,omitempty"`
	// Member names the Bot of a Group that is in line to answer it.
	Member string `json:"member,omitempty"`
	// Parked means that it waits for its Chain to go on.
	Parked bool `json:"parked,omitempty"`
	// Held means that a Stop keeps it from being sent.
	Held        bool         `json:"held"`
	Attachments []Attachment `json:"attachments,omitempty"`
}

// MessageEdit names a queued Message, with its new text if it is to be edited.
type MessageEdit struct {
	ID   string `json:"id"`
	Text string `json:"text,omitempty"`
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
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Summary string `json:"summary"`
	Details string `json:"details,omitempty"`
	// Command is what would run, and Diff what would change.
	Command string `json:"command,omitempty"`
	Diff    string `json:"diff,omitempty"`
	// Options are a question's answers, or further ways to approve.
	Options []string `json:"options,omitempty"`
	// OptionNotes has what the Agent says about each of them, if it says anything.
	OptionNotes []string `json:"option_notes,omitempty"`
	// Freeform means that a question with Options also takes other answers, and Multiple that it takes several.
	Freeform bool   `json:"freeform,omitempty"`
	Multiple bool   `json:"multiple,omitempty"`
	Bot      string `json:"bot"`
	Thread   string `json:"thread"`
}

// Response answers a Request, or the only open one when ID is empty. To an approval, Text names one of its Options.
type Response struct {
	ID   string `json:"id"`
	Text string `json:"text,omitempty"`
}
