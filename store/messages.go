package store

import "database/sql"

// Sender is who a Message is from. It is empty for the person.
type Sender string

// Omacrew is the Sender of a Message that tells a Bot that it can go on.
const Omacrew Sender = "omacrew"

// Message is input for a Thread. It is either queued or, once delivered, an Entry; never both and never neither.
type Message struct {
	ID     int64
	Thread string
	// Turn is the Turn that took the Message, and zero while it is queued.
	Turn int64
	// Held means that the person stopped the Thread, so the Message waits until it is released.
	Held        bool
	Sender      Sender
	Text        string
	Attachments []Attachment
}

const messageColumns = `id, thread, turn, held, sender, text`

func (m *Message) columns() []any {
	return []any{&m.ID, &m.Thread, &m.Turn, &m.Held, &m.Sender, &m.Text}
}

// Enqueue queues a Message. A Thread without an id is created along with it. With fromDraft, the Message also takes
// the attachments of the draft there, and replaces it.
func (s *Store) Enqueue(thread Thread, text string, attachments []Attachment, fromDraft bool) (Message, error) {
	message := Message{Thread: thread.ID, Text: text}
	err := s.writeDurably(func(tx *sql.Tx) (err error) {
		if thread.ID == "" {
			message.Thread, err = createThread(tx, thread)
		} else {
			err = touchThread(tx, thread.ID)
		}
		if err != nil {
			return err
		}
		if err := tx.QueryRow(`INSERT INTO messages (thread, text) VALUES (?, ?) RETURNING id`, message.Thread, text).Scan(&message.ID); err != nil {
			return err
		}
		if fromDraft {
			if err := spendDraft(tx, Place{Bot: thread.Bot, Thread: thread.ID}, message.ID); err != nil {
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

// EnqueueFrom queues a Message that is not the person's.
func (s *Store) EnqueueFrom(sender Sender, thread, text string) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		return exec(tx, `INSERT INTO messages (thread, sender, text) SELECT id, ?, ? FROM threads WHERE id = ?`, sender, text, thread)
	})
}

// EditMessage replaces the text of a Message that is still queued.
func (s *Store) EditMessage(id int64, text string) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE messages SET text = ? WHERE id = ? AND turn = 0`, text, id)
	})
}

// RemoveMessage takes a Message out of the queue.
func (s *Store) RemoveMessage(id int64) error {
	return s.deleteWithAttachments(`DELETE FROM messages WHERE id = ?1 AND turn = 0`, `message = ?1`, id)
}

// Message finds a Message, queued or delivered. A delivered one has handed its content to an Entry.
func (r *Reader) Message(id int64) (message Message, err error) {
	err = r.read(func(tx *sql.Tx) error {
		if message, err = first(query(tx, (*Message).columns, `SELECT `+messageColumns+` FROM messages WHERE id = ?`, id)); err == nil {
			message.Attachments, err = r.attachments(tx, ownedByMessage, id)
		}
		return err
	})
	return message, err
}

// Queue lists a Thread's queued Messages, oldest first.
func (r *Reader) Queue(thread string) (queue []Message, err error) {
	err = r.read(func(tx *sql.Tx) error {
		queue, err = r.queue(tx, thread)
		return err
	})
	return queue, err
}

func (r *Reader) queue(tx *sql.Tx, thread string) ([]Message, error) {
	queue, err := query(tx, (*Message).columns, `SELECT `+messageColumns+` FROM messages WHERE thread = ? AND turn = 0 ORDER BY id`, thread)
	for i := 0; err == nil && i < len(queue); i++ {
		queue[i].Attachments, err = r.attachments(tx, ownedByMessage, queue[i].ID)
	}
	return queue, err
}

// DueThreads lists the Threads with a queued Message that is not held.
func (r *Reader) DueThreads() ([]string, error) {
	return all(r, single[string], `SELECT thread FROM messages INDEXED BY messages_queued WHERE turn = 0 AND NOT held GROUP BY thread ORDER BY min(id)`)
}

// HoldQueue holds or releases all of a Thread's queued Messages.
func (s *Store) HoldQueue(thread string, held bool) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE messages SET held = ? WHERE thread = ? AND turn = 0`, held, thread)
		return err
	})
}

// Deliver turns a queued Message into a user Entry of a running Turn, or of a new Turn when turn is zero.
// The Entry of a new Turn is untold until [Store.MarkTold].
func (s *Store) Deliver(message, turn int64) (entry Entry, err error) {
	err = s.write(func(tx *sql.Tx) error {
		queued, err := first(query(tx, (*Message).columns, `SELECT `+messageColumns+` FROM messages WHERE id = ? AND turn = 0`, message))
		if err != nil {
			return err
		}
		begins := turn == 0
		if begins {
			if turn, err = beginTurn(tx, queued.Thread); err != nil {
				return err
			}
		}
		entry = Entry{Thread: queued.Thread, Turn: turn, Kind: UserEntry, State: EntryDone, Sender: queued.Sender, Text: queued.Text}
		if err := insertEntry(tx, &entry, ""); err != nil {
			return err
		}
		if begins {
			if _, err := tx.Exec(`UPDATE threads SET untold = ? WHERE id = ? AND untold = 0`, entry.ID, entry.Thread); err != nil {
				return err
			}
		}
		if _, err := tx.Exec(`UPDATE attachments SET message = NULL, entry = ? WHERE message = ?`, entry.ID, message); err != nil {
			return err
		}
		if entry.Attachments, err = s.attachments(tx, ownedByEntry, entry.ID); err != nil {
			return err
		}
		if err := publish(tx, entry); err != nil {
			return err
		}
		return exec(tx, `UPDATE messages SET turn = ?, held = 0, text = '' WHERE id = ?`, turn, message)
	})
	return entry, err
}
