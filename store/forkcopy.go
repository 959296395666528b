package store

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
)

// forkCopy is a [Fork] while its past is being copied.
type forkCopy struct {
	Fork
	to string
	// entries has the id of each copy by that of its original.
	entries map[int64]int64
	// untold has the first copy that a Native Session has no record of, by the id of the original's Thread.
	untold map[string]int64
}

// counterpart is the fork's Thread for the other one, or for a member's within that. Any other id stays as it is.
func (c forkCopy) counterpart(thread string) string {
	if ShownThread(thread) != c.From {
		return thread
	}
	return c.to + strings.TrimPrefix(thread, c.From)
}

// fillFork copies the members' Threads and the Entries, and sets what each Agent knows. It leaves out the cards for Changes and
// the links to other forks, which are about the other Thread.
func (s *Store) fillFork(tx *sql.Tx, c forkCopy) error {
	_, err := tx.Exec(
		`INSERT INTO threads (id, bot, within, title, folder, created, updated, left_name, left_full_access)
		SELECT ?1 || substr(id, length(?2) + 1), bot, ?1, ?3, folder, ?4, ?4, left_name, left_full_access
		FROM threads WHERE within = ?2`,
		c.to,
		c.From,
		c.Title,
		now(),
	)
	if err != nil {
		return err
	}
	originals, err := query(tx, func(e *Entry) []any { return []any{&e.ID, &e.Thread, &e.SenderThread, &e.Cue} },
		`SELECT id, thread, sender_thread, cue FROM entries
		WHERE thread IN `+withMembers(`?1`)+` AND id <= ?2 AND kind != 'changes' AND offer != ?3 ORDER BY id`,
		c.From, c.UpTo, OfferOpenThread)
	if err != nil {
		return err
	}
	for _, original := range originals {
		copied, err := s.copyEntry(tx, c, original)
		if err != nil {
			return err
		}
		c.entries[original.ID] = copied.ID
		isUntold := original.ID > c.Natives[original.Thread].Knows && copied.Kind != NoticeEntry
		if isUntold && c.untold[original.Thread] == 0 {
			c.untold[original.Thread] = copied.ID
		}
	}
	threads, err := query(tx, single[string], `SELECT id FROM threads WHERE id IN `+withMembers(`?1`), c.From)
	for i := 0; err == nil && i < len(threads); i++ {
		err = c.startSession(tx, threads[i])
	}
	return err
}

func (s *Store) copyEntry(tx *sql.Tx, c forkCopy, original Entry) (Entry, error) {
	const same = `kind, created, ended, server, subject, file, added, removed, plan, sender, sender_name, hidden,
		arguments, diff, details`
	copied := Entry{Thread: c.counterpart(original.Thread)}
	err := tx.QueryRow(`INSERT INTO entries (thread, turn, sender_thread, cue, state, text, `+same+`)
		SELECT ?, 0, ?, ?, iif(state = 'open', 'interrupted', state), `+wholeText+`, `+same+` FROM entries WHERE id = ?
		RETURNING id, kind, sender, hidden, subject, text`,
		copied.Thread, c.counterpart(original.SenderThread), c.entries[original.Cue], original.ID,
	).Scan(&copied.ID, &copied.Kind, &copied.Sender, &copied.Hidden, &copied.Subject, &copied.Text)
	if err != nil {
		return copied, err
	}
	_, err = tx.Exec(`INSERT INTO fork_points (entry, thread, agent, folder, native_session, point, repeated)
		SELECT ?, ?, agent, folder, native_session, point, repeated FROM fork_points WHERE entry = ?`,
		copied.ID, copied.Thread, original.ID)
	if err != nil {
		return copied, err
	}
	attachments, err := s.attachments(tx, ownedByEntry, original.ID)
	if err != nil {
		return copied, err
	}
	if err := shareAttachments(tx, ownedByEntry, copied.ID, attachments); err != nil {
		return copied, err
	}
	if copied.Kind == ToolEntry {
		if err := s.copyToolPictures(tx, original.ID, copied); err != nil {
			return copied, err
		}
	}
	return copied, publish(tx, copied)
}

// copyToolPictures uses hard links, since each Thread's pictures are removed with its folder. A picture that cannot be
// linked is left out, as is one that has been trimmed.
func (s *Store) copyToolPictures(tx *sql.Tx, original int64, copied Entry) error {
	files, err := query(tx, single[string], `SELECT file FROM frames WHERE entry = ? AND returned`, original)
	if err != nil || len(files) == 0 {
		return err
	}
	bot, err := first(query(tx, single[string], `SELECT bot FROM threads WHERE id = ?`, copied.Thread))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.replayDir(bot, copied.Thread), 0o700); err != nil {
		return err
	}
	for _, file := range files {
		linked := filepath.Join(bot, copied.Thread, filepath.Base(file))
		if os.Link(s.replayDir(file), s.replayDir(linked)) != nil {
			continue
		}
		err := exec(tx, `INSERT INTO frames (entry, taken, size, marks, file, returned, replayed, media_type)
			SELECT ?, taken, size, marks, ?, returned, 0, media_type FROM frames WHERE entry = ? AND file = ?`,
			copied.ID, linked, original, file)
		if err != nil {
			return err
		}
	}
	return nil
}

// startSession sets what the Agent of a Thread's counterpart knows. A stand-in goes along, since the Native Session is its own.
func (c forkCopy) startSession(tx *sql.Tx, from string) error {
	native, to := c.Natives[from], c.counterpart(from)
	used := native.Inherited
	err := exec(tx, `UPDATE threads SET native_session = ?, untold = ?, native_in_sandbox = ?,
		reported_input = ?, reported_output = ?, reported_cached = ?, reported_cost = ?,
		(context_window, substitute, substitute_until) =
			(SELECT context_window, substitute, substitute_until FROM threads WHERE id = ?)
		WHERE id = ?`, native.ID, c.untold[from], native.InSandbox,
		used.InputTokens, used.OutputTokens, used.CachedTokens, used.Cost, from, to)
	if err != nil {
		return err
	}
	return deriveHeard(tx, to)
}
