package store

import (
	"cmp"
	"database/sql"
	"errors"
)

// Place is a Thread, or the Bot's next Thread when Thread is empty.
type Place struct {
	Bot, Thread string
	// Quick means the one draft of Quick Ask, which belongs to the Bot that it was last changed for.
	Quick bool
}

func (p Place) key() string {
	if p.Quick {
		return "quick"
	}
	return cmp.Or(p.Thread, p.Bot)
}

// Draft is a Message that is still being written.
type Draft struct {
	Bot  string
	Text string
	// Cursor counts characters.
	Cursor int
	// Folder has been chosen for a new Thread.
	Folder      string
	Attachments []Attachment
}

// Draft returns the draft at a place, which is empty if there is none.
func (r *Reader) Draft(at Place) (draft Draft, err error) {
	err = r.read(func(tx *sql.Tx) error {
		var id int64
		err := tx.QueryRow(
			`SELECT id, bot, text, cursor, folder FROM drafts WHERE key = ?`,
			at.key(),
		).Scan(&id, &draft.Bot, &draft.Text, &draft.Cursor, &draft.Folder)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err == nil {
			draft.Attachments, err = r.attachments(tx, ownedByDraft, id)
		}
		return err
	})
	return draft, err
}

// changeDraft runs change on the id of the draft at a place, which it creates if need be.
func (s *Store) changeDraft(at Place, change func(tx *sql.Tx, id int64) error) error {
	if at.Quick {
		at.Thread = "" // that draft outlives the Thread that it would go to
	}
	return s.write(func(tx *sql.Tx) error {
		id, err := first(query(tx, single[int64], `INSERT INTO drafts (key, bot, thread)
			SELECT ?1, id, nullif(?3, '') FROM bots WHERE id = ?2 AND (?3 = '' OR EXISTS (SELECT 1 FROM threads WHERE id = ?3 AND bot = ?2))
			ON CONFLICT (key) DO UPDATE SET bot = excluded.bot RETURNING id`, at.key(), at.Bot, at.Thread))
		if err != nil {
			return err
		}
		return change(tx, id)
	})
}

// SaveDraft records the text of a draft.
func (s *Store) SaveDraft(at Place, text string, cursor int) error {
	return s.changeDraft(at, func(tx *sql.Tx, id int64) error {
		return exec(tx, `UPDATE drafts SET text = ?, cursor = ? WHERE id = ?`, text, cursor, id)
	})
}

// SetDraftFolder records the folder that a new Thread is to work in.
func (s *Store) SetDraftFolder(at Place, folder string) error {
	return s.changeDraft(at, func(tx *sql.Tx, id int64) error {
		return exec(tx, `UPDATE drafts SET folder = ? WHERE id = ?`, folder, id)
	})
}

// AddToDraft gives a draft a saved attachment.
func (s *Store) AddToDraft(at Place, attachment Attachment) error {
	return s.changeDraft(at, func(tx *sql.Tx, id int64) error {
		return linkAttachments(tx, ownedByDraft, id, []Attachment{attachment})
	})
}

// RemoveFromDraft deletes an attachment that has not been sent.
func (s *Store) RemoveFromDraft(attachment string) error {
	return s.deleteWithAttachments(`DELETE FROM attachments WHERE id = ?1 AND draft IS NOT NULL`, `id = ?1`, attachment)
}

// spendDraft hands a draft's attachments to the Message that it has become.
func spendDraft(tx *sql.Tx, at Place, message int64) error {
	if _, err := tx.Exec(
		`UPDATE attachments SET draft = NULL, message = ? WHERE draft = (SELECT id FROM drafts WHERE key = ?)`,
		message,
		at.key(),
	); err != nil {
		return err
	}
	_, err := tx.Exec(`DELETE FROM drafts WHERE key = ?`, at.key())
	return err
}
