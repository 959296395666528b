package store

import "database/sql"

// News is a Thread whose latest Turn the person has not read.
type News struct {
	Thread, Title, Bot, BotName string
	State                       TurnState
	// Line is the last that was said, or the notice of a failure.
	Line    string
	Updated Time
}

// News lists it, the latest first. A Worker's goes to its parent instead.
func (r *Reader) News(limit int) ([]News, error) {
	return all(r, func(n *News) []any {
		return []any{&n.Thread, &n.Title, &n.Bot, &n.BotName, &n.State, &n.Line, &n.Updated}
	},
		`SELECT threads.id, title, bot, name, state,
			coalesce((SELECT text FROM entries WHERE turn = turns.id AND kind = 'notice' AND turns.state != 'done' ORDER BY id DESC LIMIT 1), last_line), updated
		FROM threads INDEXED BY threads_unread JOIN bots ON bots.id = bot JOIN turns ON turns.id = (SELECT max(id) FROM turns WHERE thread = threads.id)
		WHERE unread AND state != 'running' ORDER BY updated DESC LIMIT ?`, limit)
}

// MarkAllRead clears every unread mark, and the [Reader.MissedRuns].
func (s *Store) MarkAllRead() error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE threads SET unread = 0 WHERE unread; UPDATE runs SET unseen = 0 WHERE unseen`)
		return err
	})
}
