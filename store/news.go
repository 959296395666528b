package store

import "database/sql"

// News is a Thread whose latest Turn the person has not read.
type News struct {
	Thread, Title, Bot, BotName string
	Turn                        int64
	State                       TurnState
	// Line is the last that was said, or the notice of a failure.
	Line string
	// Offer is what helps after a failure.
	Offer   Offer
	Updated Time
}

// News lists it, the latest first. A Worker's goes to its parent instead.
func (r *Reader) News(limit int) ([]News, error) {
	return all(r, func(n *News) []any {
		return []any{&n.Thread, &n.Title, &n.Bot, &n.BotName, &n.Turn, &n.State, &n.Line, &n.Updated, &n.Offer}
	},
		`SELECT threads.id, title, bot, name, turns.id, state,
			coalesce((SELECT text FROM entries WHERE turn = turns.id AND kind = 'notice' AND turns.state != 'done' ORDER BY id DESC LIMIT 1), last_line), updated,
			CASE WHEN turns.state = 'done' OR carry_on THEN '' WHEN limit_reset > ?2 THEN ?3
				ELSE coalesce((SELECT offer FROM entries WHERE turn = turns.id AND kind = 'notice' ORDER BY id DESC LIMIT 1), '') END
		FROM threads INDEXED BY threads_unread JOIN bots ON bots.id = bot JOIN turns ON turns.id = (SELECT max(id) FROM turns WHERE thread = threads.id)
		WHERE unread AND state != 'running' ORDER BY updated DESC LIMIT ?1`, limit, now(), OfferCarryOn)
}

// LatestIDs returns those of the latest Turn and the latest open Request, or zero. Later ones have higher ids.
func (r *Reader) LatestIDs() (turn, request int64, err error) {
	err = r.reads.QueryRow(
		`SELECT (SELECT coalesce(max(id), 0) FROM turns), (SELECT coalesce(max(id), 0) FROM requests)`,
	).Scan(&turn, &request)
	return turn, request, err
}

// Silenced reports whether the person wants no notifications of a Thread as it is now: for its Bot, for the Bot that
// leads that, or for the Schedule from which its latest Turn stems.
func (r *Reader) Silenced(thread string) (bool, error) {
	return first(all(r, single[bool], `SELECT
		EXISTS (SELECT 1 FROM bots WHERE silent AND id IN (SELECT bot FROM threads WHERE id = ?1 UNION SELECT lead FROM workers WHERE thread = ?1))
		OR EXISTS (SELECT 1 FROM schedules JOIN runs ON schedule = schedules.id
			WHERE silent AND message != 0 AND (message = (SELECT chain FROM turns WHERE thread = ?1 ORDER BY id DESC LIMIT 1)
				OR runs.chain != 0 AND turn = (SELECT max(id) FROM turns WHERE thread = ?1)))`, thread))
}

// MarkAllRead clears every unread mark, and the [Reader.MissedRuns].
func (s *Store) MarkAllRead() error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE threads SET unread = 0 WHERE unread; UPDATE runs SET unseen = 0 WHERE unseen`)
		return err
	})
}
