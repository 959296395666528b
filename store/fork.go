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
	// Natives has them by the id of the Thread that each is forked from: From, or in a Group its members' Threads. One that is
	// missing goes on from a recap alone.
	Natives map[string]ForkedSession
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
		thread.Title, thread.NativeSession = fork.Title, ""
		thread.ID, err = createThread(tx, thread)
		if err != nil {
			return err
		}
		copies := forkCopy{Fork: fork, to: thread.ID, entries: map[int64]int64{}, untold: map[string]int64{}}
		if err := s.fillFork(tx, copies); err != nil {
			return err
		}
		if err := noteFork(tx, fork, thread); err != nil {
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
		linked, _ := filepath.Glob(
			s.replayDir("*", thread.ID+"*"),
		) // it fails only for a folder with a bracket in its name
		for _, folder := range linked {
			err = errors.Join(err, os.RemoveAll(folder))
		}
	}
	return forked, err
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

// noteFork sets what the new Thread has yet to be told.
func noteFork(tx *sql.Tx, fork Fork, thread Thread) error {
	if fork.Note != "" {
		if err := addNote(tx, thread.ID, fork.Note); err != nil {
			return err
		}
	}
	if fork.Natives[fork.From].ID == "" { // a recap does not say that the Thread works apart
		checkouts, err := query(tx, (*Checkout).columns,
			selectCheckouts+`WHERE thread IS NOT NULL AND instr(? || '/', path || '/') = 1`, thread.Folder)
		if err == nil && len(checkouts) > 0 {
			err = addNote(tx, thread.ID, fmt.Sprintf(apartNote, checkouts[0].Repository, checkouts[0].Branch))
		}
		if err != nil {
			return err
		}
	}
	// Those that wait may tell of what came after the point, so only a fork at the end gets them.
	_, err := tx.Exec(`INSERT INTO notes (thread, text) SELECT ?1, text FROM notes WHERE thread = ?2 AND told_with = 0
		AND text NOT IN (SELECT text FROM notes WHERE thread = ?1 AND told_with = 0)
		AND NOT EXISTS (SELECT 1 FROM entries WHERE thread = ?2 AND id > ?3 AND kind IN `+heardKinds+`) ORDER BY id`,
		thread.ID, fork.From, fork.UpTo)
	if err != nil {
		return err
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
	if err := storeMentions(tx, message); err != nil {
		return err
	}
	if err := setGist(tx, thread, gist(message.Text)); err != nil {
		return err
	}
	return shareAttachments(tx, ownedByMessage, message.ID, message.Attachments)
}
