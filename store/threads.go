package store

import (
	"database/sql"
	"errors"

	"omacrew/agents/choices"
)

// Thread is one conversation with one Bot or Group, in one folder.
type Thread struct {
	ID    string
	Bot   string
	Title string
	// Status is a line that the Bot has set.
	Status string
	Folder string
	// MoreFolders are those that the Agent may work in as well.
	MoreFolders List[string]
	// Selection holds the Thread's own choices, which go before its Bot's.
	Selection choices.Selection
	// NativeSession is how the Agent finds its own record of the Thread. It is empty until there is one.
	NativeSession string
	// Untold is the id from which the Agent has no record of the Entries, or zero if it has them all.
	Untold           int64
	Created, Updated Time
	// Pinned keeps it at the top of its Bot's list, and Archived out of that list until something happens in it.
	Pinned, Archived bool
	Activity
	Usage Usage
	Limit UsageLimit

	Substitute Substitute
	// LastAnswerer is the name of the Agent that has left, until the Thread has said so.
	LastAnswerer string
	// Cramped means that the provider has refused the conversation as too large, whatever the window is said to be.
	Cramped bool
}

// Activity is what is going on in a Thread, or in any of a Bot's.
type Activity struct {
	// State is that of the latest Turn, and empty before the first.
	State TurnState
	// Waiting means that a Request is open.
	Waiting bool
	// Unread means that a Turn has ended since the person last read to the end.
	Unread bool
}

// isWaiting is [Activity.Waiting] for a row of threads.
const isWaiting = `EXISTS (SELECT 1 FROM requests WHERE thread = threads.id
	OR thread IN (SELECT member.id FROM threads AS member WHERE member.within = threads.id))`

const threadColumns = `id, bot, title, status, folder, native_session, untold, created, updated,
	unread, input_tokens, output_tokens, context_tokens, context_window, cost,
	more_folders, own_model, own_mode, own_effort, own_trust, limit_reset, carry_on, pinned, archived,
	substitute, substitute_until, last_answerer, cramped,
	coalesce((SELECT state FROM turns WHERE thread = threads.id ORDER BY id DESC LIMIT 1), ''),
	` + isWaiting

func (t *Thread) columns() []any {
	return []any{
		&t.ID,
		&t.Bot,
		&t.Title,
		&t.Status,
		&t.Folder,
		&t.NativeSession,
		&t.Untold,
		&t.Created,
		&t.Updated,
		&t.Unread,
		&t.Usage.InputTokens,
		&t.Usage.OutputTokens,
		&t.Usage.ContextTokens,
		&t.Usage.ContextWindow,
		&t.Usage.Cost,
		&t.MoreFolders,
		&t.Selection.Model,
		&t.Selection.Mode,
		&t.Selection.Effort,
		&t.Selection.Trust,
		&t.Limit.Reset,
		&t.Limit.CarryOn,
		&t.Pinned,
		&t.Archived,
		substituteColumn{&t.Substitute},
		&t.Substitute.Until,
		&t.LastAnswerer,
		&t.Cramped,
		&t.State,
		&t.Waiting,
	}
}

func createThread(tx *sql.Tx, thread Thread) (id string, err error) {
	id = newID("thr_")
	own := thread.Selection
	if err := exec(
		tx,
		`INSERT INTO threads (id, bot, title, folder, created, updated, native_session, more_folders, own_model, own_mode, own_effort, own_trust)
		SELECT ?1, id, ?3, ?4, ?5, ?5, ?6, ?7, ?8, ?9, ?10, ?11 FROM bots WHERE id = ?2`,
		id,
		thread.Bot,
		thread.Title,
		thread.Folder,
		now(),
		thread.NativeSession,
		thread.MoreFolders,
		own.Model,
		own.Mode,
		own.Effort,
		own.Trust,
	); err != nil {
		return "", err
	}
	return id, indexTitle(tx, id, thread.Title)
}

// Thread finds a Thread by its id.
func (r *Reader) Thread(id string) (Thread, error) {
	return first(all(r, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE id = ?`, id))
}

// Threads lists all of a Bot's Threads but those within a Group's, the most recently active first.
func (r *Reader) Threads(bot string) ([]Thread, error) { return r.latestThreads(bot, `TRUE`, -1) }

// RecentThreads is the start of [Reader.Threads], without those that are archived.
func (r *Reader) RecentThreads(bot string, limit int) ([]Thread, error) {
	return r.latestThreads(bot, `NOT archived`, limit)
}

// PinnedThreads is the part of [Reader.Threads] that is pinned.
func (r *Reader) PinnedThreads(bot string) ([]Thread, error) {
	return r.latestThreads(bot, `pinned`, -1)
}

// ArchivedThreads is the start of the part of [Reader.Threads] that is archived.
func (r *Reader) ArchivedThreads(bot string, limit int) ([]Thread, error) {
	return r.latestThreads(bot, `archived`, limit)
}

func (r *Reader) latestThreads(bot, condition string, limit int) ([]Thread, error) {
	return all(
		r,
		(*Thread).columns,
		`SELECT `+threadColumns+` FROM threads WHERE bot = ? AND within IS NULL AND `+condition+`
		ORDER BY updated DESC, rowid DESC LIMIT ?`,
		bot,
		limit,
	)
}

// LatestThread finds the most recently active Thread that is no Worker's: of a Bot and in a folder unless those are
// empty. If running is set it looks among those with a Turn under way, and otherwise among those that are not archived.
func (r *Reader) LatestThread(bot, folder string, running bool) (Thread, error) {
	return first(
		all(r, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE ? IN ('', bot) AND ? IN ('', folder)
		AND iif(?, id IN (SELECT thread FROM turns WHERE state = 'running'), NOT archived) AND id NOT IN (SELECT thread FROM workers)
		AND within IS NULL ORDER BY updated DESC, rowid DESC LIMIT 1`, bot, folder, running),
	)
}

// SetNativeSession records how to resume a Thread.
func (s *Store) SetNativeSession(thread, nativeSession string) error {
	return s.write(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE threads SET native_session = ? WHERE id = ?`, nativeSession, thread)
	})
}

// noNativeSession sets the columns of a Thread that its Agent knows nothing of: all is untold, and its reports start
// from zero.
const noNativeSession = `native_session = '', untold = 1, heard = 0, context_tokens = 0,
	reported_input = 0, reported_output = 0, reported_cached = 0, reported_cost = 0`

// ForgetNativeSession records that the Agent knows nothing of a Thread.
func (s *Store) ForgetNativeSession(thread string) error {
	return s.write(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE threads SET `+noNativeSession+` WHERE id = ?`, thread)
	})
}

// NativeState is all that a Thread keeps about its Native Session.
type NativeState struct {
	NativeSession string

	untold   int64
	reported reported
}

// NativeState reads what [Store.ForgetNativeSession] would clear.
func (r *Reader) NativeState(thread string) (NativeState, error) {
	columns := func(n *NativeState) []any {
		last := &n.reported
		return []any{&n.NativeSession, &n.untold, &last.input, &last.output, &last.cached, &last.cost}
	}
	return first(all(r, columns, `SELECT native_session, untold,
		reported_input, reported_output, reported_cached, reported_cost FROM threads WHERE id = ?`, thread))
}

// ReturnToNativeSession undoes [Store.ForgetNativeSession].
func (s *Store) ReturnToNativeSession(thread string, n NativeState) error {
	return s.write(func(tx *sql.Tx) error {
		last := n.reported
		return exec(tx, `UPDATE threads SET native_session = ?, untold = ?,
			reported_input = ?, reported_output = ?, reported_cached = ?, reported_cost = ? WHERE id = ?`,
			n.NativeSession, n.untold, last.input, last.output, last.cached, last.cost, thread)
	})
}

// MarkTold records that the Agent has caught up with a Thread.
func (s *Store) MarkTold(thread string) error {
	return s.write(func(tx *sql.Tx) error { return exec(tx, `UPDATE threads SET untold = 0 WHERE id = ?`, thread) })
}

// RenameThread changes a Thread's title.
func (s *Store) RenameThread(id, title string) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		if err := exec(tx, `UPDATE threads SET title = ?, title_guessed = 0 WHERE id = ?`, title, id); err != nil {
			return err
		}
		return indexTitle(tx, id, title)
	})
}

// OfferTitle replaces a title that is only the start of the Thread's first Message, and leaves any other.
func (s *Store) OfferTitle(id, title string) error {
	return s.write(func(tx *sql.Tx) error {
		err := exec(tx, `UPDATE threads SET title = ?, title_guessed = 0 WHERE id = ? AND title_guessed`, title, id)
		if errors.Is(err, ErrNotFound) {
			return nil
		}
		if err != nil {
			return err
		}
		return indexTitle(tx, id, title)
	})
}

// MoveThread changes a Thread's folder. Its Native Session belongs to the old one, and is let go.
func (s *Store) MoveThread(id, folder string) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		// Its checkout is then listed among those that are kept.
		if _, err := tx.Exec(`UPDATE checkouts SET thread = NULL, state = iif(state = 'used', 'kept', state)
			WHERE thread = ? AND instr(? || '/', path || '/') != 1`, id, folder); err != nil {
			return err
		}
		return exec(tx, `UPDATE threads SET folder = ?, `+noNativeSession+` WHERE id = ?2 OR within = ?2`, folder, id)
	})
}

// SetSelection replaces a Thread's own choices.
func (s *Store) SetSelection(id string, own choices.Selection) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		return exec(
			tx,
			`UPDATE threads SET own_model = ?, own_mode = ?, own_effort = ?, own_trust = ? WHERE id = ?`,
			own.Model,
			own.Mode,
			own.Effort,
			own.Trust,
			id,
		)
	})
}

// SetMoreFolders replaces the folders that a Thread works in besides its own.
func (s *Store) SetMoreFolders(id string, folders List[string]) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE threads SET more_folders = ? WHERE id = ?`, folders, id)
	})
}

// RecentFolders lists the folders that Threads work in, the most recently used first.
func (r *Reader) RecentFolders(limit int) ([]string, error) {
	return all(
		r, single[string], `SELECT folder FROM threads GROUP BY folder ORDER BY max(updated) DESC LIMIT ?`, limit,
	)
}

// moveThreadsBack moves the Threads that lie ahead of a moment to just before it, in their order.
const moveThreadsBack = `UPDATE threads SET updated = ?1 - place FROM (
		SELECT rowid AS thread, row_number() OVER (ORDER BY updated DESC, rowid DESC) AS place
		FROM threads WHERE updated > ?1)
	WHERE threads.rowid = thread`

// touchThread makes a Thread the most recently active one, even if the clock has been set back. That brings it back from
// the archive.
func touchThread(tx *sql.Tx, id string) error {
	moment := now()
	if _, err := tx.Exec(moveThreadsBack, moment); err != nil {
		return err
	}
	return exec(tx, `UPDATE threads SET updated = ?, archived = 0 WHERE id IN (?, ?)`, moment, id, ShownThread(id))
}

// SetStatus sets the line in which a Bot says what it is doing in a Thread.
func (s *Store) SetStatus(thread, status string) error {
	return s.write(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE threads SET status = ? WHERE id = ?`, status, thread)
	})
}
