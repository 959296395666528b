package store

import "database/sql"

// Note is something that a Bot is told along with its next Message, since it is not worth a Turn of its own.
type Note struct {
	ID   int64
	Text string
}

func addNote(tx *sql.Tx, thread, text string) error {
	return exec(tx, `INSERT INTO notes (thread, text) SELECT id, ? FROM threads WHERE id = ?`, text, thread)
}

// AddNote adds one to a Thread.
func (s *Store) AddNote(thread, text string) error {
	return s.write(func(tx *sql.Tx) error { return addNote(tx, thread, text) })
}

// Notes lists those that a Thread has waiting, oldest first.
func (r *Reader) Notes(thread string) ([]Note, error) {
	return all(r, func(n *Note) []any { return []any{&n.ID, &n.Text} },
		`SELECT id, text FROM notes WHERE thread = ? AND told_with = 0 ORDER BY id`, thread)
}

// DropNotes ends the wait of those of a Thread up to one that the Agent has taken. Only a recap tells them again.
func (s *Store) DropNotes(thread string, last int64) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE notes SET told_with =
				coalesce((SELECT min(id) FROM entries WHERE turn = (SELECT max(id) FROM turns WHERE thread = ?1)), 1)
			WHERE thread = ?1 AND id <= ?2 AND told_with = 0`, thread, last)
		return err
	})
}

// HasUntoldNote reports whether a Thread has one with that text which still waits, or was told only after an Entry.
func (r *Reader) HasUntoldNote(thread, text string, upTo int64) (bool, error) {
	return first(all(r, single[bool], `SELECT EXISTS (SELECT 1 FROM notes
		WHERE thread IN `+withMembers(`?1`)+` AND text = ?2 AND (told_with = 0 OR told_with > ?3))`, thread, text, upTo))
}
