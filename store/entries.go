package store

import "database/sql"

// EntryKind says who or what an Entry comes from.
type EntryKind string

// The kinds of Entry.
const (
	UserEntry     EntryKind = "user"
	TextEntry     EntryKind = "text"
	ThinkingEntry EntryKind = "thinking"
	ToolEntry     EntryKind = "tool"
	NoticeEntry   EntryKind = "notice"
	// ChangesEntry marks where the window shows what a Turn has changed. It says nothing, so only pages of Entries have it.
	ChangesEntry EntryKind = "changes"
)

// EntryState says whether an Entry is complete.
type EntryState string

// The states of an Entry.
const (
	EntryOpen EntryState = "open"
	EntryDone EntryState = "done"
	// EntryFailed marks a tool call that went wrong, or a notice of a fault.
	EntryFailed EntryState = "failed"
	// EntryCutOff marks what was still open when its Turn failed, was stopped or was interrupted.
	EntryCutOff EntryState = "interrupted"
)

// Entry is one item of a transcript, without the parts that can be huge; see [Body].
type Entry struct {
	ID     int64
	Thread string
	// Turn is zero for a notice between Turns.
	Turn           int64
	Kind           EntryKind
	State          EntryState
	Created, Ended Time
	// Sender, SenderName and SenderThread are those of a user Entry's Message.
	Sender                   Sender
	SenderName, SenderThread string
	// Text is the tool's name in a tool Entry.
	Text string
	// Server is the MCP server that a tool belongs to, and Subject a line on what the call is about.
	Server, Subject string
	Offer           Offer
	HasDetails      bool
	// HasFrames means that the replay of its Turn shows this tool call.
	HasFrames   bool
	Attachments []Attachment
	Effect
	// Member is the name of the member whose Thread it is in, if it is in one.
	Member string
	// Hidden means that only that member sees it: a [Message.Cue], or its [PassWord].
	Hidden bool
	Cue    int64
}

// Effect is what a tool call has changed, as far as its Agent tells.
type Effect struct {
	// File is the absolute path of a file that it wrote, with that many lines added and removed.
	File           string
	Added, Removed int
	// Plan is the Bot's plan after the call.
	Plan List[Step]
}

// Step is one item of a plan.
type Step struct {
	Text string `json:"text"`
	Done bool   `json:"done"`
}

// Output is what a tool call has produced.
type Output struct {
	Text, Diff string
	Effect
}

// Body is the part of an Entry that is read on demand.
type Body struct {
	// Arguments is a tool call's JSON.
	Arguments string
	// Details is a tool's output, or the technical side of a notice.
	Details string
	// Diff is a unified diff of the file that a tool wrote.
	Diff string
}

// Notice is what Omacrew itself says in a Thread.
type Notice struct {
	Text, Details string
	Fault         bool
	Offer         Offer
}

func (n Notice) entry(thread string, turn int64) Entry {
	entry := Entry{Thread: thread, Turn: turn, Kind: NoticeEntry, State: EntryDone, Text: n.Text, Offer: n.Offer}
	if n.Fault {
		entry.State = EntryFailed
	}
	return entry
}

// wholeText is an Entry's text including what is still streaming.
const wholeText = `text || coalesce((SELECT group_concat(text, '' ORDER BY id) FROM chunks WHERE entry = entries.id), '')`

func insertEntry(tx *sql.Tx, entry *Entry, details string) error {
	entry.Created, entry.HasDetails = now(), details != ""
	return tx.QueryRow(
		`INSERT INTO entries (thread, turn, kind, state, offer, created, server, subject, sender, sender_name, sender_thread,
			cue, hidden, text, details)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id`,
		entry.Thread,
		entry.Turn,
		entry.Kind,
		entry.State,
		entry.Offer,
		entry.Created,
		entry.Server,
		entry.Subject,
		entry.Sender,
		entry.SenderName,
		entry.SenderThread,
		entry.Cue,
		entry.Hidden,
		entry.Text,
		details,
	).Scan(&entry.ID)
}

func closeEntry(tx *sql.Tx, id int64, state EntryState) error {
	entry := Entry{ID: id}
	err := tx.QueryRow(
		`UPDATE entries SET state = ?, ended = ?, text = `+wholeText+
			` WHERE id = ? RETURNING thread, turn, kind, subject, text`,
		state,
		now(),
		id,
	).Scan(&entry.Thread, &entry.Turn, &entry.Kind, &entry.Subject, &entry.Text)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(`DELETE FROM chunks WHERE entry = ?`, id); err != nil {
		return err
	}
	return publish(tx, entry)
}

// publish makes a finished Entry searchable, and what was said in it the gist of its Thread.
func publish(tx *sql.Tx, entry Entry) (err error) {
	said := ""
	switch {
	case entry.Hidden:
		return nil
	case isPass(entry):
		return exec(tx, `UPDATE entries SET hidden = 1 WHERE id = ?`, entry.ID)
	case entry.Kind == TextEntry && entry.Turn != 0:
		said, err = gistOfTurn(tx, entry.Turn)
	case entry.Kind == TextEntry || entry.Kind == UserEntry && entry.Sender != Omacrew:
		said = gist(searchable(entry))
	}
	if err != nil {
		return err
	}
	if err := setGist(tx, ShownThread(entry.Thread), said); err != nil {
		return err
	}
	return indexEntry(tx, entry)
}

// OpenEntry begins an Entry that is still streaming, and returns its id.
func (s *Store) OpenEntry(entry Entry) (int64, error) {
	entry.State = EntryOpen
	err := s.write(func(tx *sql.Tx) error { return insertEntry(tx, &entry, "") })
	return entry.ID, err
}

// SetArguments records what a tool was called with.
func (s *Store) SetArguments(entry int64, subject, arguments string) error {
	return s.write(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE entries SET subject = ?, arguments = ? WHERE id = ?`, subject, arguments, entry)
	})
}

// SetOutput replaces what a tool has produced so far. Any state but [EntryOpen] closes the Entry.
func (s *Store) SetOutput(entry int64, state EntryState, output Output) error {
	return s.write(func(tx *sql.Tx) error {
		if state != EntryOpen {
			if err := closeEntry(tx, entry, state); err != nil {
				return err
			}
		}
		return exec(
			tx,
			`UPDATE entries SET details = ?, diff = ?, file = ?, added = ?, removed = ?, plan = ? WHERE id = ?`,
			output.Text,
			output.Diff,
			output.File,
			output.Added,
			output.Removed,
			output.Plan,
			entry,
		)
	})
}

// CloseEntry marks an open Entry as done.
func (s *Store) CloseEntry(entry int64) error {
	return s.write(func(tx *sql.Tx) error { return closeEntry(tx, entry, EntryDone) })
}

// CutOffEntry marks an open Entry as unfinished.
func (s *Store) CutOffEntry(entry int64) error {
	return s.write(func(tx *sql.Tx) error { return closeEntry(tx, entry, EntryCutOff) })
}

// AddNotice adds a notice to a Thread and returns its id.
func (s *Store) AddNotice(thread string, turn int64, notice Notice) (int64, error) {
	entry := notice.entry(thread, turn)
	err := s.write(func(tx *sql.Tx) error { return insertEntry(tx, &entry, notice.Details) })
	return entry.ID, err
}
