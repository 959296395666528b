package store

import (
	"database/sql"
	"errors"
)

// ForkPoint is a place at which an Agent can fork a Native Session, so that the copy knows a Thread up to an Entry.
type ForkPoint struct {
	Entry int64
	// NativeSession may be one that the Thread has left since, or that of the Thread which it was forked from.
	NativeSession, Point string
}

// heardKinds are the kinds of Entry that a model has said or been told.
const heardKinds = `('user', 'text', 'thinking', 'tool')`

// ownerOfPoint tells a stand-in's Sign-in from the Bot's own, as [sessionOwner] does, for the Thread ?1 and the Agent ?2.
const ownerOfPoint = `(?2 || coalesce((SELECT iif(substitute = '', '', substitute ->> 'sign_in') FROM threads WHERE id = ?1), ''))`

// AddForkPoint records an Agent's point for a Thread as it stands. It does nothing while the Agent lacks some of that.
func (s *Store) AddForkPoint(thread, agent, point string) error {
	return s.write(func(tx *sql.Tx) error {
		entry, err := first(query(tx, single[int64], `SELECT id FROM entries
			WHERE thread = (SELECT id FROM threads WHERE id = ? AND untold = 0 AND native_session != '')
			AND kind IN `+heardKinds+` ORDER BY id DESC LIMIT 1`, thread))
		if errors.Is(err, ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		agent, err := first(query(tx, single[string], `SELECT `+ownerOfPoint, thread, agent))
		if err != nil {
			return err
		}
		repeats, err := query(tx, single[int64], `UPDATE fork_points SET repeated = 1
			WHERE thread = ? AND point = ? AND agent = ? AND entry != ? RETURNING entry`, thread, point, agent, entry)
		if err != nil {
			return err
		}
		return exec(tx, `REPLACE INTO fork_points (entry, thread, agent, folder, native_session, point, repeated)
			SELECT ?, id, ?, folder, native_session, ?, ? FROM threads WHERE id = ?`,
			entry, agent, point, len(repeats) > 0, thread)
	})
}

// LastForkPoint finds the latest point of an Agent that knows nothing of a Thread beyond an Entry, or [ErrNotFound].
func (r *Reader) LastForkPoint(thread, agent string, upTo int64) (ForkPoint, error) {
	columns := func(p *ForkPoint) []any { return []any{&p.Entry, &p.NativeSession, &p.Point} }
	return first(all(r, columns, `SELECT entry, native_session, point FROM fork_points
		WHERE thread = ?1 AND agent = `+ownerOfPoint+` AND entry <= ?3 AND NOT repeated
		AND folder = (SELECT folder FROM threads WHERE id = ?1) ORDER BY entry DESC LIMIT 1`, thread, agent, upTo))
}

// HeardBetween reports whether the model has said or been told anything in a Thread after one Entry and up to another.
func (r *Reader) HeardBetween(thread string, after, upTo int64) (bool, error) {
	return first(all(r, single[bool], `SELECT EXISTS (SELECT 1 FROM entries
		WHERE thread = ? AND id > ? AND id <= ? AND kind IN `+heardKinds+`)`, thread, after, upTo))
}

// LastMessage finds the latest user Entry up to one, leaving out what Omacrew itself has told the Bot.
func (r *Reader) LastMessage(thread string, upTo int64) (Entry, error) {
	return first(r.findEntries(`thread = ? AND id <= ? AND kind = 'user' AND sender != ? ORDER BY id DESC LIMIT 1`,
		thread, upTo, Omacrew))
}

// FirstTurnAfter finds the first Turn of a Thread that has done anything after an Entry. It is zero if there is none.
func (r *Reader) FirstTurnAfter(thread string, entry int64) (int64, error) {
	return first(all(r, single[int64], `SELECT coalesce(min(id), 0) FROM turns
		WHERE thread IN `+withMembers(`?1`)+` AND NOT `+isRound+`
		AND (NOT EXISTS (SELECT 1 FROM entries WHERE turn = turns.id AND id <= ?2)
			OR EXISTS (SELECT 1 FROM entries WHERE turn = turns.id AND id > ?2 AND kind = 'tool'))`, thread, entry))
}

// ToolsAround tells of the tool calls whose changes an undo cannot divide at an Entry.
type ToolsAround struct {
	// InCutTurn means that one Turn has calls both up to the Entry and after it.
	InCutTurn bool
	// InheritedAfter means that a later call was copied from another Thread, which has its Changes.
	InheritedAfter bool
}

// ToolsAround reads that for an Entry of a Thread.
func (r *Reader) ToolsAround(thread string, entry int64) (ToolsAround, error) {
	columns := func(t *ToolsAround) []any { return []any{&t.InCutTurn, &t.InheritedAfter} }
	return first(all(r, columns, `WITH later AS (SELECT DISTINCT coalesce(turn, 0) AS turn FROM entries
			WHERE thread IN `+withMembers(`?1`)+` AND id > ?2 AND kind = 'tool')
		SELECT EXISTS (SELECT 1 FROM entries
				WHERE turn IN (SELECT turn FROM later WHERE turn != 0) AND id <= ?2 AND kind = 'tool'),
			EXISTS (SELECT 1 FROM later WHERE turn = 0) AND EXISTS (SELECT 1 FROM entries
				WHERE thread = ?1 AND id > ?2 AND offer = ?3)`, thread, entry, OfferOpenThread))
}
