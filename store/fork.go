package store

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Fork describes a new Thread that begins as a copy of another, and works in the same folders with the same choices.
type Fork struct {
	From string
	// UpTo is the id of the last Entry that is copied. There need not be such an Entry.
	UpTo  int64
	Title string
	// Native is the zero value for a Thread that goes on from a recap alone.
	Native ForkedSession
	// Arrival is the notice that follows the copied Entries, and Departure the one that the other Thread gets. Each
	// leads to the other Thread.
	Arrival, Departure Notice
	// Note, unless it is empty, is told to the Bot with its next Message.
	Note string
	// Message, if set, is queued. It is sent with the attachments that it has, which stay where they are too.
	Message *Message
}

// ForkedSession is the Native Session that an Agent has made for a [Fork].
type ForkedSession struct {
	ID        string
	InSandbox bool
	// Knows is the last Entry of the other Thread that it has a record of.
	Knows int64
	// Inherited has the totals from which the Agent counts on. They have been booked for the other Thread.
	Inherited UsageReport
}

// Forked names what [Store.Fork] has made.
type Forked struct {
	Thread string
	// Departure is the id of the notice in the other Thread.
	Departure int64
}

// Fork stores one, wholly or not at all. The copied Entries belong to no Turn, so that what those Turns have spent and
// changed stays with the other Thread alone.
func (s *Store) Fork(fork Fork) (forked Forked, err error) {
	var thread Thread
	err = s.writeDurably(func(tx *sql.Tx) error {
		thread, err = first(
			query(tx, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE id = ?`, fork.From),
		)
		if err != nil {
			return err
		}
		thread.Title, thread.NativeSession = fork.Title, fork.Native.ID
		thread.ID, err = createThread(tx, thread)
		if err != nil {
			return err
		}
		untold, err := s.copyEntries(tx, fork, thread)
		if err != nil {
			return err
		}
		if err := startFork(tx, fork, thread, untold); err != nil {
			return err
		}
		if _, err := addLink(tx, thread.ID, fork.From, fork.Arrival); err != nil {
			return err
		}
		forked.Thread = thread.ID
		forked.Departure, err = addLink(tx, fork.From, thread.ID, fork.Departure)
		if err != nil || fork.Message == nil {
			return err
		}
		return enqueueAgain(tx, thread.ID, *fork.Message)
	})
	if err != nil && thread.ID != "" && thread.ID != fork.From {
		err = errors.Join(err, os.RemoveAll(s.replayDir(thread.Bot, thread.ID)))
	}
	return forked, err
}

// copyEntries returns the first copy that the fork's Native Session has no record of, or zero. It leaves out the cards
// for Changes and the links to other forks, which are about the other Thread.
func (s *Store) copyEntries(tx *sql.Tx, fork Fork, to Thread) (untold int64, err error) {
	originals, err := query(tx, single[int64], `SELECT id FROM entries
		WHERE thread = ? AND id <= ? AND kind != 'changes' AND offer != ? ORDER BY id`,
		fork.From, fork.UpTo, OfferOpenThread)
	if err != nil {
		return 0, err
	}
	for _, original := range originals {
		copied, err := s.copyEntry(tx, original, to)
		if err != nil {
			return 0, err
		}
		if untold == 0 && original > fork.Native.Knows && copied.Kind != NoticeEntry {
			untold = copied.ID
		}
	}
	return untold, nil
}

func (s *Store) copyEntry(tx *sql.Tx, original int64, to Thread) (Entry, error) {
	const same = `kind, created, ended, server, subject, file, added, removed, plan, sender, sender_name, sender_thread,
		arguments, diff, details`
	copied := Entry{Thread: to.ID}
	err := tx.QueryRow(`INSERT INTO entries (thread, turn, state, text, `+same+`)
		SELECT ?, 0, iif(state = 'open', 'interrupted', state), `+wholeText+`, `+same+` FROM entries WHERE id = ?
		RETURNING id, kind, sender, subject, text`, to.ID, original,
	).Scan(&copied.ID, &copied.Kind, &copied.Sender, &copied.Subject, &copied.Text)
	if err != nil {
		return copied, err
	}
	_, err = tx.Exec(`INSERT INTO fork_points (entry, thread, agent, folder, native_session, point, repeated)
		SELECT ?, ?, agent, folder, native_session, point, repeated FROM fork_points WHERE entry = ?`,
		copied.ID, to.ID, original)
	if err != nil {
		return copied, err
	}
	attachments, err := s.attachments(tx, ownedByEntry, original)
	if err != nil {
		return copied, err
	}
	if err := shareAttachments(tx, ownedByEntry, copied.ID, attachments); err != nil {
		return copied, err
	}
	if copied.Kind == ToolEntry {
		if err := s.copyToolPictures(tx, original, copied.ID, to); err != nil {
			return copied, err
		}
	}
	return copied, publish(tx, copied)
}

// shareAttachments gives attachments a further owner. A file is removed only with the last of those.
func shareAttachments(tx *sql.Tx, owner attachmentOwner, id int64, attachments []Attachment) error {
	var shared []Attachment
	for _, attachment := range attachments {
		attachment.ID = newID("att_")
		shared = append(shared, attachment)
	}
	return linkAttachments(tx, owner, id, shared)
}

// copyToolPictures uses hard links, since each Thread's pictures are removed with its folder. A picture that cannot be
// linked is left out, as is one that has been trimmed.
func (s *Store) copyToolPictures(tx *sql.Tx, original, copied int64, to Thread) error {
	files, err := query(tx, single[string], `SELECT file FROM frames WHERE entry = ? AND returned`, original)
	if err != nil || len(files) == 0 {
		return err
	}
	if err := os.MkdirAll(s.replayDir(to.Bot, to.ID), 0o700); err != nil {
		return err
	}
	for _, file := range files {
		linked := filepath.Join(to.Bot, to.ID, filepath.Base(file))
		if os.Link(s.replayDir(file), s.replayDir(linked)) != nil {
			continue
		}
		err := exec(tx, `INSERT INTO frames (entry, taken, size, marks, file, returned, replayed, media_type)
			SELECT ?, taken, size, marks, ?, returned, 0, media_type FROM frames WHERE entry = ? AND file = ?`,
			copied, linked, original, file)
		if err != nil {
			return err
		}
	}
	return nil
}

// startFork sets what the new Thread's Agent knows, and what it has yet to be told.
func startFork(tx *sql.Tx, fork Fork, thread Thread, untold int64) error {
	inherited := fork.Native.Inherited
	err := exec(tx, `UPDATE threads SET untold = ?, native_in_sandbox = ?, context_window = ?,
		reported_input = ?, reported_output = ?, reported_cached = ?, reported_cost = ? WHERE id = ?`,
		untold, fork.Native.InSandbox, thread.Usage.ContextWindow,
		inherited.InputTokens, inherited.OutputTokens, inherited.CachedTokens, inherited.Cost, thread.ID)
	if err != nil {
		return err
	}
	if fork.Note != "" {
		if err := addNote(tx, thread.ID, fork.Note); err != nil {
			return err
		}
	}
	if fork.Native.ID == "" { // a recap does not say that the Thread works apart
		checkouts, err := query(tx, (*Checkout).columns,
			selectCheckouts+`WHERE thread IS NOT NULL AND instr(? || '/', path || '/') = 1`, thread.Folder)
		if err == nil && len(checkouts) > 0 {
			err = addNote(tx, thread.ID, fmt.Sprintf(apartNote, checkouts[0].Repository, checkouts[0].Branch))
		}
		if err != nil {
			return err
		}
	}
	return touchThread(tx, thread.ID)
}

// addLink adds a notice that leads to another Thread, and returns its id.
func addLink(tx *sql.Tx, thread, target string, notice Notice) (int64, error) {
	entry := notice.entry(thread, 0)
	entry.Offer, entry.SenderThread = OfferOpenThread, target
	err := insertEntry(tx, &entry, notice.Details)
	return entry.ID, err
}

// enqueueAgain queues a Message as the start of a new Chain.
func enqueueAgain(tx *sql.Tx, thread string, message Message) error {
	message.Thread, message.Chain = thread, 0
	if err := enqueue(tx, &message); err != nil {
		return err
	}
	if err := setGist(tx, thread, gist(message.Text)); err != nil {
		return err
	}
	return shareAttachments(tx, ownedByMessage, message.ID, message.Attachments)
}
