package store

import "database/sql"

// RememberWindow keeps the context window that an Agent has reported for a model.
func (s *Store) RememberWindow(agent, model string, tokens int64) error {
	return s.write(func(tx *sql.Tx) error {
		return exec(tx, `REPLACE INTO model_windows (agent, model, tokens) VALUES (?, ?, ?)`, agent, model, tokens)
	})
}

// ExpectWindow gives a Thread that does not know its context window the one that is stated, or for zero the one that was
// last reported for that model. Its Agent's first report replaces it.
func (s *Store) ExpectWindow(thread, agent, model string, stated int64) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE threads SET context_window =
				coalesce(nullif(?4, 0), (SELECT tokens FROM model_windows WHERE agent = ?2 AND model = ?3), 0)
			WHERE id = ?1 AND context_window = 0`, thread, agent, model, stated)
		return err
	})
}

// MarkCramped sets [Thread.Cramped], until another Agent answers.
func (s *Store) MarkCramped(thread string) error {
	return s.write(func(tx *sql.Tx) error { return exec(tx, `UPDATE threads SET cramped = 1 WHERE id = ?`, thread) })
}
