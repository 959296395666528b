package store

import "database/sql"

// Action is a line of the log in which Bots say what they did and why.
type Action struct {
	ID                      int64
	Lead                    string
	BotName, Action, Reason string
	// Thread is where it was done. The line goes when that does.
	Thread  string
	Created Time
}

// keptActions bounds the log.
const keptActions = 10_000

// LogAction adds a line to the log.
func (s *Store) LogAction(action Action) error {
	return s.write(func(tx *sql.Tx) error {
		if err := exec(tx, `INSERT INTO actions (lead, thread, bot_name, created, action, reason)
			VALUES (?, nullif(?, ''), ?, ?, ?, ?)`,
			action.Lead, action.Thread, action.BotName, now(), action.Action, action.Reason); err != nil {
			return err
		}
		_, err := tx.Exec(`DELETE FROM actions WHERE id <= last_insert_rowid() - ?`, keptActions)
		return err
	})
}

// Actions lists the end of the log, the latest first.
func (r *Reader) Actions(limit int) ([]Action, error) {
	return all(r, func(a *Action) []any { return []any{&a.ID, &a.Lead, &a.BotName, &a.Action, &a.Reason, &a.Created} },
		`SELECT id, lead, bot_name, action, reason, created FROM actions ORDER BY id DESC LIMIT ?`, limit)
}
