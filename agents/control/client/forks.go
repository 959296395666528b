package client

// The verbs that give a Thread another course, or lend it to a terminal.
const (
	ForkThread  Verb[ForkRequest, Forked] = "thread.fork"
	RetryThread Verb[ForkRequest, Forked] = "thread.retry"
	EditThread  Verb[ForkRequest, Forked] = "thread.edit"
	// OpenTerminal relays the Agent's screen as Stdout. From the first of that, the client sends lines of [TerminalInput].
	OpenTerminal Verb[Terminal, Thread] = "thread.terminal"
	TakeBack     Verb[Target, Thread]   = "thread.take-back"
)

// ForkRequest says where a Thread is forked. An empty Entry is the last.
type ForkRequest struct {
	Thread string `json:"thread"`
	Entry  string `json:"entry,omitempty"`
	// Text is that of an edited Message.
	Text string `json:"text,omitempty"`
	// Undo first takes back what the Thread has changed since that point, or only those Files.
	Undo  bool     `json:"undo,omitempty"`
	Files []string `json:"files,omitempty"`
}

// Forked is the new Thread.
type Forked struct {
	Thread
	ForkedFrom string `json:"forked_from"`
	// Method is native, native_and_recap, recap or afresh.
	Method string `json:"method"`
	// ChangedFiles counts those that the earlier course has changed after the point and that are not undone. Since is
	// the first of its Turns after the point.
	ChangedFiles int    `json:"changed_files"`
	Since        string `json:"since,omitempty"`
	// Undone is there if an undo was asked for.
	Undone *Undone `json:"undone,omitempty"`
}

// Terminal describes the one that a Thread is to be shown in.
type Terminal struct {
	Thread string `json:"thread"`
	TerminalSize
	// Kind and Colours are its variables TERM and COLORTERM.
	Kind    string `json:"kind"`
	Colours string `json:"colours"`
}

// TerminalSize is in characters.
type TerminalSize struct {
	Columns uint16 `json:"columns,omitempty"`
	Rows    uint16 `json:"rows,omitempty"`
}

// TerminalInput is some keys, or a new size.
type TerminalInput struct {
	Keys []byte `json:"keys,omitempty"`
	TerminalSize
}
