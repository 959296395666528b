package client

import "time"

// The verbs for what Turns have changed, and for a Chain's receipt.
const (
	ListChanges Verb[ChangesScope, []TurnChanges] = "changes.list"
	DiffChanges Verb[ChangesScope, Diff]          = "changes.diff"
	UndoChanges Verb[Undo, Undone]                = "changes.undo"

	Commit        Verb[CommitRequest, Committed] = "changes.commit"
	Push          Verb[GitStep, Committed]       = "changes.push"
	Propose       Verb[GitStep, PullRequest]     = "changes.pull-request"
	Merge         Verb[GitStep, Committed]       = "changes.merge"
	HandOverMerge Verb[Target, None]             = "changes.hand-over"
	DiscardApart  Verb[Target, None]             = "changes.discard"

	ShowReceipt Verb[ChainRef, Receipt] = "chain.receipt"
)

// ChangesScope names all Turns of a Thread, or one.
type ChangesScope struct {
	Thread string `json:"thread"`
	Turn   string `json:"turn,omitempty"`
	// Against is uncommitted or apart, to compare the files as they are with a commit instead.
	Against string `json:"against,omitempty"`
	// Folder is the one that a diff is of, if not the first with changes.
	Folder string `json:"folder,omitempty"`
}

// TurnChanges is what one Turn has changed. Remarks say where it has no undo.
type TurnChanges struct {
	Turn    string        `json:"turn"`
	Time    time.Time     `json:"time"`
	Summary string        `json:"summary"`
	Undone  bool          `json:"undone"`
	Files   []ChangedFile `json:"files"`
	Remarks []string      `json:"remarks,omitempty"`
}

// ChangedFile has a Status of added, modified, deleted or renamed. Its Path and OldPath are relative to its Folder.
type ChangedFile struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	Folder  string `json:"folder"`
	Status  string `json:"status"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// Form is text, binary or unkept.
	Form string `json:"form"`
	// Author is bot where a tool call named it, command where one only ran then, and else person, other or chain. Those
	// three are Doubtful.
	Author    string `json:"author,omitempty"`
	Doubtful  bool   `json:"doubtful,omitempty"`
	RunsLater bool   `json:"runs_later,omitempty"`
	Undone    bool   `json:"undone,omitempty"`
}

// Diff is a patch for one Folder. Files are those of all folders.
type Diff struct {
	Diff    string        `json:"diff"`
	Folder  string        `json:"folder"`
	Files   []ChangedFile `json:"files"`
	Remarks []string      `json:"remarks,omitempty"`
}

// Undo asks for an undo or a redo: of a Chain, or else of a Thread's latest Turn unless that, Since or All is given.
type Undo struct {
	Chain  string `json:"chain,omitempty"`
	Thread string `json:"thread,omitempty"`
	Turn   string `json:"turn,omitempty"`
	// Since is a Turn, and stands for that and all after it.
	Since string   `json:"since,omitempty"`
	All   bool     `json:"all,omitempty"`
	Redo  bool     `json:"redo,omitempty"`
	Files []string `json:"files,omitempty"`
	Hunk  int      `json:"hunk,omitempty"`
	// Plan only says what would be done.
	Plan bool `json:"plan,omitempty"`
}

// Undone has paths within their folders. Doubtful were left alone, since they may not be the Bot's work.
type Undone struct {
	Restored  []string `json:"restored"`
	Conflicts []string `json:"conflicts"`
	Doubtful  []string `json:"doubtful"`
	Remarks   []string `json:"remarks,omitempty"`
}

// GitStep is one that runs the person's own git. Accept is the token for hooks that they have been shown.
type GitStep struct {
	Thread string `json:"thread"`
	Accept string `json:"accept,omitempty"`
}

// CommitRequest commits some files, or else those that are the Thread's work.
type CommitRequest struct {
	GitStep
	Message string   `json:"message"`
	Files   []string `json:"files,omitempty"`
}

// Committed says where a branch stands. Remote is where it is pushed to.
type Committed struct {
	Commit string `json:"commit"`
	Branch string `json:"branch"`
	Remote string `json:"remote,omitempty"`
}

// PullRequest is one that has been opened.
type PullRequest struct {
	URL string `json:"url"`
}

// Receipt is all that a Chain has caused. Lasting says what no undo takes back.
type Receipt struct {
	Chain   string         `json:"chain"`
	Bots    []string       `json:"bots"`
	Events  []ReceiptEvent `json:"events"`
	Lasting []string       `json:"lasting"`
	Spent
}

// ReceiptEvent has a Kind of message, mail, task, result, approved, rejected, site, outside, files or end.
type ReceiptEvent struct {
	Time   time.Time     `json:"time"`
	Kind   string        `json:"kind"`
	Bot    string        `json:"bot"`
	Thread string        `json:"thread"`
	Turn   string        `json:"turn"`
	Title  string        `json:"title"`
	Text   string        `json:"text,omitempty"`
	Files  []ChangedFile `json:"files,omitempty"`
	Spent  Spent         `json:"spent,omitzero"`
}
