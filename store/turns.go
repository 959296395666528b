package store

import "database/sql"

// TurnState says how a Turn is going, or how it ended.
type TurnState string

// The states of a Turn.
const (
	TurnRunning TurnState = "running"
	TurnDone    TurnState = "done"
	TurnFailed  TurnState = "failed"
	// TurnStopped is the person's doing, and TurnInterrupted that of the app ending.
	TurnStopped     TurnState = "stopped"
	TurnInterrupted TurnState = "interrupted"
)

// Turn is a Bot's work from a Message until it rests.
type Turn struct {
	ID             int64
	Thread         string
	State          TurnState
	Started, Ended Time
	// GaveWay means that it was ended while it waited for its Workers.
	GaveWay bool
	// Chain is the id of the Message that it stems from.
	Chain int64
}

const turnColumns = `id, thread, state, started, ended, gave_way, chain`

func (t *Turn) columns() []any {
	return []any{&t.ID, &t.Thread, &t.State, &t.Started, &t.Ended, &t.GaveWay, &t.Chain}
}

// beginTurn takes a chain of zero for that of the Thread's last Turn.
func beginTurn(tx *sql.Tx, thread string, chain int64) (id int64, err error) {
	err = tx.QueryRow(`INSERT INTO turns (thread, state, started, chain)
		VALUES (?1, 'running', ?2, coalesce(nullif(?3, 0), (SELECT chain FROM turns WHERE thread = ?1 ORDER BY id DESC LIMIT 1), 0)) RETURNING id`,
		thread, now(), chain).Scan(&id)
	if err == nil && IsMemberThread(thread) {
		err = joinRound(tx, thread, id)
	}
	return id, err
}

// BeginTurn starts a Turn that no Message asked for, and returns its id. OutOfTurn means that it is a member's, and that
// another is speaking.
func (s *Store) BeginTurn(thread string) (id int64, outOfTurn bool, err error) {
	err = s.write(func(tx *sql.Tx) error {
		line, err := lineOf(tx, ShownThread(thread))
		if err != nil {
			return err
		}
		outOfTurn = line.Speaking != ""
		id, err = beginTurn(tx, thread, 0)
		return err
	})
	return id, outOfTurn, err
}

// Turn finds a Turn by its id.
func (r *Reader) Turn(id int64) (Turn, error) {
	return first(all(r, (*Turn).columns, `SELECT `+turnColumns+` FROM turns WHERE id = ?`, id))
}

// Turns lists a Thread's Turns, oldest first.
func (r *Reader) Turns(thread string) ([]Turn, error) {
	return all(r, (*Turn).columns, `SELECT `+turnColumns+` FROM turns WHERE thread = ? ORDER BY id`, thread)
}

// LastTurn returns a Thread's latest Turn, or [ErrNotFound].
func (r *Reader) LastTurn(thread string) (Turn, error) {
	return first(
		all(r, (*Turn).columns, `SELECT `+turnColumns+` FROM turns WHERE thread = ? ORDER BY id DESC LIMIT 1`, thread),
	)
}

// MarkGaveWay sets [Turn.GaveWay].
func (s *Store) MarkGaveWay(id int64) error {
	return s.write(func(tx *sql.Tx) error { return exec(tx, `UPDATE turns SET gave_way = 1 WHERE id = ?`, id) })
}

// FollowsGivingWay reports whether the Turn before that one in its Thread gave way.
func (r *Reader) FollowsGivingWay(id int64) (bool, error) {
	return first(all(r, single[bool], `SELECT coalesce((SELECT gave_way FROM turns
		WHERE thread = (SELECT thread FROM turns WHERE id = ?1) AND id < ?1 ORDER BY id DESC LIMIT 1), 0)`, id))
}

// FollowUp finds how the work of a Turn has gone on: in the Turns that its Workers' results began, and in those after a
// pause. Last is the latest of them, or the Turn itself. Pending means that another is to be expected after that.
func (r *Reader) FollowUp(id int64) (last Turn, pending bool, err error) {
	const (
		start   = `WITH start AS (SELECT thread, chain FROM turns WHERE id = ?1) `
		sequels = `FROM messages JOIN start USING (thread, chain) WHERE sender IN ('omacrew', 'worker')`
	)
	err = r.read(func(tx *sql.Tx) error {
		rounds, err := query(tx, (*Turn).columns, `SELECT `+turnColumns+` FROM turns WHERE id = ? AND `+isRound, id)
		if err != nil {
			return err
		}
		if len(rounds) > 0 {
			last, pending, err = followUpRound(tx, rounds[0])
			return err
		}
		last, err = first(query(tx, (*Turn).columns, start+`SELECT `+turnColumns+` FROM turns
			WHERE id = max(?1, (SELECT coalesce(max(turn), 0) `+sequels+`))`, id))
		if err != nil {
			return err
		}
		return tx.QueryRow(start+`SELECT EXISTS (SELECT 1 `+sequels+` AND turn = 0 AND NOT held)
			OR EXISTS (SELECT 1 FROM requests JOIN start USING (thread) WHERE kind = ?2)
			OR ?3 AND EXISTS (SELECT 1 FROM workers JOIN start ON parent_thread = start.thread WHERE state = 'working')`,
			id, Loop, last.State == TurnDone).Scan(&pending)
	})
	return last, pending, err
}

// RunningTurns lists the Turns of Bots that have not ended. The rounds of Groups are not among them.
func (r *Reader) RunningTurns() ([]Turn, error) {
	return all(r, (*Turn).columns, `SELECT `+turnColumns+` FROM turns WHERE state = 'running' AND NOT `+isRound)
}

// EndTurn ends a Turn, with a last notice if one is given. Entries that are still open keep their text, and
// count as cut off unless the Turn is done. It returns the ids of the Entries that it closed or added.
func (s *Store) EndTurn(id int64, state TurnState, notice *Notice) (changed []int64, err error) {
	err = s.write(func(tx *sql.Tx) error {
		changed, err = endTurn(tx, id, state, notice)
		return err
	})
	return changed, err
}

func endTurn(tx *sql.Tx, id int64, state TurnState, notice *Notice) (changed []int64, err error) {
	var thread string
	if err := tx.QueryRow(
		`UPDATE turns SET state = ?, ended = ? WHERE id = ? RETURNING thread`, state, now(), id,
	).Scan(&thread); err != nil {
		return nil, err
	}
	changed, err = query(tx, single[int64], `SELECT id FROM entries WHERE turn = ? AND state = 'open'`, id)
	if err != nil {
		return nil, err
	}
	closing := EntryCutOff
	if state == TurnDone {
		closing = EntryDone
		if _, err := tx.Exec(`DELETE FROM receipts WHERE thread = ?`, thread); err != nil {
			return nil, err
		}
	}
	for _, entry := range changed {
		if err := closeEntry(tx, entry, closing); err != nil {
			return nil, err
		}
	}
	if notice != nil {
		entry := notice.entry(thread, id)
		if err := insertEntry(tx, &entry, notice.Details); err != nil {
			return nil, err
		}
		changed = append(changed, entry.ID)
	}
	if err := touchThread(tx, thread); err != nil {
		return nil, err
	}
	// The person knows of a Turn that they have stopped. A Worker's is its parent's to read, and a member's is read in its round.
	return changed, exec(
		tx,
		`UPDATE threads SET unread = unread OR ? AND id NOT IN (SELECT thread FROM workers) WHERE id = ?`,
		state != TurnStopped && !IsMemberThread(thread),
		thread,
	)
}
