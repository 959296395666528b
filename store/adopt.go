package store

import "database/sql"

// WholeEntry is an Entry with its Body.
type WholeEntry struct {
	Entry
	Body
}

// Adopt creates a Thread for a Native Session that began elsewhere, with its past as finished Entries.
func (s *Store) Adopt(thread Thread, past []WholeEntry) (id string, err error) {
	err = s.writeDurably(func(tx *sql.Tx) error {
		id, err = createThread(tx, thread)
		if err != nil {
			return err
		}
		_, err = insertWhole(tx, id, 0, past)
		return err
	})
	return id, err
}

// insertWhole adds finished Entries to a Thread, and returns their ids.
func insertWhole(tx *sql.Tx, thread string, turn int64, entries []WholeEntry) (ids []int64, err error) {
	for _, whole := range entries {
		entry := whole.Entry
		entry.Thread, entry.Turn = thread, turn
		if err := insertEntry(tx, &entry, whole.Details); err != nil {
			return nil, err
		}
		err := exec(tx,
			`UPDATE entries SET arguments = ?, diff = ?, file = ?, added = ?, removed = ?, plan = ? WHERE id = ?`,
			whole.Arguments, whole.Diff, entry.File, entry.Added, entry.Removed, entry.Plan, entry.ID)
		if err != nil {
			return nil, err
		}
		if err := publish(tx, entry); err != nil {
			return nil, err
		}
		ids = append(ids, entry.ID)
	}
	return ids, nil
}

// ThreadsIn lists the Threads that work in a folder, of all Bots on an Agent.
func (r *Reader) ThreadsIn(folder, agent string) ([]Thread, error) {
	return all(
		r,
		(*Thread).columns,
		`SELECT `+threadColumns+` FROM threads WHERE folder = ? AND bot IN (SELECT id FROM bots WHERE agent = ?)`,
		folder,
		agent,
	)
}
