package store

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
)

// Sender is who a Message is from. It is empty for the person.
type Sender string

// The Senders other than the person.
const (
	// Omacrew tells a Bot that it can go on.
	Omacrew Sender = "omacrew"
	// Mail is from another Bot, Parent from a Bot above a Worker, and Result from a Worker to its parent.
	Mail   Sender = "bot"
	Parent Sender = "parent"
	Result Sender = "worker"
	// Scheduled is a run of a Schedule.
	Scheduled Sender = "schedule"
	// Slack is an allowed user there.
	Slack Sender = "slack"
	// Member is a Bot that hands over to another in their Group.
	Member Sender = "member"
)

// Steers reports whether its Messages may join a running Turn. The others begin one of their own.
func (s Sender) Steers() bool { return s == "" || s == Omacrew || s == Parent }

// Message is input for a Thread. It is either queued or, once delivered, an Entry; never both and never neither.
type Message struct {
	ID     int64
	Thread string
	// Turn is the Turn that took the Message, and zero while it is queued.
	Turn int64
	// Held means that the person stopped the Thread, so the Message waits until it is released.
	Held bool
	// Parked means that it waits for its Chain to go on, or for a permit to mail that Bot.
	Parked bool
	// Chain is the Message's own id if it stems from no other.
	Chain  int64
	Sender Sender
	// SenderName is that of the Bot, the Schedule or the Slack user, as it was then.
	SenderName string
	// SenderThread is that of the Worker in a result, and of the member in a handover.
	SenderThread string
	Text         string
	Attachments  []Attachment
	// Mentions has the ids of the members that a Message to a Group names.
	Mentions List[string]
	// Cue is the Entry of the Message to a Group of which this is a member's copy, or zero.
	Cue int64
	// Member is the name of the member whose Thread it is in, if it is in one.
	Member string
}

var messageColumns = `id, thread, turn, held, parked OR permit IS NOT NULL, iif(chain, chain, id), sender, sender_name,
	sender_thread, mentions, cue, ` + memberName(`messages.thread`) + `, text`

func (m *Message) columns() []any {
	return []any{
		&m.ID,
		&m.Thread,
		&m.Turn,
		&m.Held,
		&m.Parked,
		&m.Chain,
		&m.Sender,
		&m.SenderName,
		&m.SenderThread,
		&m.Mentions,
		&m.Cue,
		&m.Member,
		&m.Text,
	}
}

// enqueue fills in the Message's id and Chain. It returns [ErrNotFound] if the Thread is gone.
func enqueue(tx *sql.Tx, m *Message) error {
	if err := touchThread(tx, m.Thread); err != nil {
		return err
	}
	if err := waitWithWorker(tx, m); err != nil {
		return err
	}
	err := tx.QueryRow(
		`INSERT INTO messages (thread, chain, parked, sender, sender_name, sender_thread, cue, text)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id, iif(chain, chain, id)`,
		m.Thread,
		m.Chain,
		m.Parked,
		m.Sender,
		m.SenderName,
		m.SenderThread,
		m.Cue,
		m.Text,
	).Scan(&m.ID, &m.Chain)
	if err != nil {
		return err
	}
	return reopen(tx, *m)
}

// enqueueSequel queues a Message in the Chain of the Thread's last Turn, unless that Chain is stopped.
func enqueueSequel(tx *sql.Tx, m *Message) error {
	err := tx.QueryRow(
		`SELECT coalesce((SELECT chain FROM turns WHERE id = (SELECT max(id) FROM turns WHERE thread = ?1)
		AND (?2 != '' OR chain NOT IN (SELECT id FROM chains WHERE state = 'stopped'))), 0)`,
		m.Thread,
		m.Sender,
	).Scan(&m.Chain)
	if err != nil {
		return err
	}
	return enqueue(tx, m)
}

// Enqueue queues a Message of the person's. A Thread without an id is created along with it. The Message
// also takes the attachments of the draft at a Place, unless that is the zero value, and replaces it.
func (s *Store) Enqueue(thread Thread, text string, attachments []Attachment, draft Place) (Message, error) {
	return s.EnqueueApart(thread, Checkout{}, text, attachments, draft)
}

const apartNote = "You work in a copy of %s as of its last commit, on the branch %s. " +
	"The person will review your work there and merge it."

// EnqueueApart is [Store.Enqueue] for a new Thread that works in a Checkout of its own, unless that is the zero value.
func (s *Store) EnqueueApart(
	thread Thread, checkout Checkout, text string, attachments []Attachment, draft Place,
) (Message, error) {
	message := Message{Thread: thread.ID, Text: text}
	err := s.writeDurably(func(tx *sql.Tx) (err error) {
		if thread.ID == "" {
			message.Thread, err = createThread(tx, thread)
			if err == nil {
				err = exec(tx, `UPDATE threads SET title_guessed = 1 WHERE id = ?`, message.Thread)
			}
		}
		if err == nil && checkout.Path != "" {
			checkout.Thread = message.Thread
			note := fmt.Sprintf(apartNote, checkout.Repository, checkout.Branch)
			err = errors.Join(putCheckout(tx, checkout), addNote(tx, message.Thread, note))
		}
		if err != nil {
			return err
		}
		if err := enqueue(tx, &message); err != nil {
			return err
		}
		if err := storeMentions(tx, message); err != nil {
			return err
		}
		// It may be long in the queue, and until then is all that a new Thread is about.
		if _, err := tx.Exec(`UPDATE threads SET last_line = ? WHERE id = ? AND last_line = ''`,
			gist(text), message.Thread); err != nil {
			return err
		}
		if draft != (Place{}) {
			if err := spendDraft(tx, draft, message.ID); err != nil {
				return err
			}
		}
		if err := linkAttachments(tx, ownedByMessage, message.ID, attachments); err != nil {
			return err
		}
		message.Attachments, err = s.attachments(tx, ownedByMessage, message.ID)
		return err
	})
	return message, err
}

// EnqueueFrom queues a Message that carries on the work of a Thread's last Turn.
func (s *Store) EnqueueFrom(sender Sender, thread, text string) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		return enqueueSequel(tx, &Message{Thread: thread, Sender: sender, Text: text})
	})
}

// EditMessage replaces the text of a Message that is still queued.
func (s *Store) EditMessage(id int64, text string) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		thread, err := first(query(tx, single[string],
			`UPDATE messages SET text = ? WHERE id = ? AND turn = 0 RETURNING thread`, text, id))
		if err != nil {
			return err
		}
		return storeMentions(tx, Message{ID: id, Thread: thread, Text: text})
	})
}

// RemoveMessage takes a Message out of the queue.
func (s *Store) RemoveMessage(id int64) error {
	return s.deleteWithAttachments(`DELETE FROM messages WHERE id = ?1 AND turn = 0`, `message = ?1`, id)
}

// Message finds a Message, queued or delivered. A delivered one has handed its content to an Entry.
func (r *Reader) Message(id int64) (message Message, err error) {
	err = r.read(func(tx *sql.Tx) error {
		message, err = first(query(tx, (*Message).columns, `SELECT `+messageColumns+` FROM messages WHERE id = ?`, id))
		if err == nil {
			message.Attachments, err = r.attachments(tx, ownedByMessage, id)
		}
		return err
	})
	return message, err
}

// Queue lists a Thread's queued Messages, oldest first. That of a Group has its members' too, in the order of their line.
func (r *Reader) Queue(thread string) (queue []Message, err error) {
	err = r.read(func(tx *sql.Tx) error {
		queue, err = r.queue(tx, thread)
		return err
	})
	return queue, err
}

func (r *Reader) queue(tx *sql.Tx, thread string) ([]Message, error) {
	queue, err := query(
		tx,
		(*Message).columns,
		`SELECT `+messageColumns+` FROM messages WHERE thread IN `+withMembers(`?1`)+` AND turn = 0
		ORDER BY NOT cue AND thread != ?1, `+inLineOrder,
		thread,
	)
	for i := 0; err == nil && i < len(queue); i++ {
		if queue[i].Cue != 0 {
			queue[i].Attachments, err = r.attachments(tx, ownedByEntry, queue[i].Cue)
		} else {
			queue[i].Attachments, err = r.attachments(tx, ownedByMessage, queue[i].ID)
		}
	}
	return queue, err
}

// DueThreads lists the Threads with a queued Message that is neither held nor parked.
func (r *Reader) DueThreads() ([]string, error) {
	return all(
		r,
		single[string],
		`SELECT thread FROM messages INDEXED BY messages_queued WHERE turn = 0 AND NOT held AND NOT parked
		AND permit IS NULL GROUP BY thread ORDER BY min(id)`,
	)
}

// HoldQueue holds or releases all of a [Reader.Queue].
func (s *Store) HoldQueue(thread string, held bool) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		changed, err := query(
			tx,
			single[int64],
			`UPDATE messages SET held = ?1 WHERE thread IN `+withMembers(`?2`)+` AND turn = 0 AND held != ?1
			RETURNING iif(chain, chain, id)`,
			held,
			thread,
		)
		if err != nil || held || len(changed) == 0 {
			return err
		}
		return reopen(tx, Message{Thread: thread, Chain: changed[0]})
	})
}

// ErrHeld says that a Message may not begin a Turn, because a Stop has held it back or another member has begun to speak.
var ErrHeld = errors.New("the Message is held")

// Deliver turns a queued Message into a user Entry of a running Turn, or of a new Turn when turn is zero.
// The Entry of a new Turn is untold until [Store.MarkTold]. A Stop on another Thread can hold the Message at any
// moment, so a new Turn is refused here with [ErrHeld], in the transaction that would begin it.
func (s *Store) Deliver(message, turn int64) (entry Entry, err error) {
	err = s.write(func(tx *sql.Tx) error {
		entry, err = s.deliver(tx, message, turn)
		return err
	})
	return entry, err
}

func (s *Store) deliver(tx *sql.Tx, message, turn int64) (Entry, error) {
	queued, err := first(
		query(tx, (*Message).columns, `SELECT `+messageColumns+` FROM messages WHERE id = ? AND turn = 0`, message),
	)
	if err != nil {
		return Entry{}, err
	}
	begins := turn == 0
	if begins {
		turn, err = beginTurnFor(tx, queued)
		if err != nil {
			return Entry{}, err
		}
	}
	entry := Entry{
		Thread:       queued.Thread,
		Turn:         turn,
		Kind:         UserEntry,
		State:        EntryDone,
		Sender:       queued.Sender,
		SenderName:   queued.SenderName,
		SenderThread: queued.SenderThread,
		Text:         queued.Text,
		Cue:          queued.Cue,
		Hidden:       queued.Cue != 0,
	}
	if err := insertEntry(tx, &entry, ""); err != nil {
		return entry, err
	}
	if begins {
		if _, err := tx.Exec(
			`UPDATE threads SET untold = ? WHERE id = ? AND untold = 0`, entry.ID, entry.Thread,
		); err != nil {
			return entry, err
		}
	}
	if _, err := tx.Exec(
		`UPDATE attachments SET message = NULL, entry = ? WHERE message = ?`, entry.ID, message,
	); err != nil {
		return entry, err
	}
	entry.Attachments, err = s.attachments(tx, ownedByEntry, cmp.Or(entry.Cue, entry.ID))
	if err != nil {
		return entry, err
	}
	if err := publish(tx, entry); err != nil {
		return entry, err
	}
	return entry, exec(tx, `UPDATE messages SET turn = ?, held = 0, text = '' WHERE id = ?`, turn, message)
}

func beginTurnFor(tx *sql.Tx, queued Message) (int64, error) {
	var line Line
	if IsMemberThread(queued.Thread) {
		var err error
		line, err = lineOf(tx, ShownThread(queued.Thread))
		if err != nil {
			return 0, err
		}
	}
	if queued.Held || line.Speaking != "" {
		return 0, ErrHeld
	}
	return beginTurn(tx, queued.Thread, queued.Chain)
}
