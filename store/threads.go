package store

import "database/sql"

// Thread is one conversation with one Bot, in one folder.
type Thread struct {
	ID     string
	Bot    string
	Title  string
	Folder string
	// NativeSession is how the Agent finds its own record of the Thread. It is empty until there is one.
	NativeSession string
	// Untold is the id from which the Agent has no record of the Entries, or zero if it has them all.
	Untold           int64
	Created, Updated Time
	Activity
}

// Activity is what is going on in a Thread, or in any of a Bot's.
type Activity struct {
	// State is that of the latest Turn, and empty before the first.
	State TurnState
	// Waiting means that a Request is open.
	Waiting bool
}

const threadColumns = `id, bot, title, folder, native_session, untold, created, updated,
	coalesce((SELECT state FROM turns WHERE thread = threads.id ORDER BY id DESC LIMIT 1), ''),
	EXISTS (SELECT 1 FROM requests WHERE thread = threads.id)`

func (t *Thread) columns() []any {
	return []any{&t.ID, &t.Bot, &t.Title, &t.Folder, &t.NativeSession, &t.Untold, &t.Created, &t.Updated, &t.State, &t.Waiting}
}

// NewThreadID names a Thread that [Store.Enqueue] will create, so that attachments can be saved for it first.
func NewThreadID() string { return newID("thr_") }

// Thread finds a Thread by its id.
func (r *Reader) Thread(id string) (Thread, error) {
	return first(all(r, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE id = ?`, id))
}

// Threads lists a Bot's Threads, the most recently active first.
func (r *Reader) Threads(bot string) ([]Thread, error) { return r.RecentThreads(bot, -1) }

// RecentThreads is the start of [Reader.Threads].
func (r *Reader) RecentThreads(bot string, limit int) ([]Thread, error) {
	return all(r, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE bot = ? ORDER BY updated DESC, rowid DESC LIMIT ?`, bot, limit)
}

// SetNativeSession records how to resume a Thread.
func (s *Store) SetNativeSession(thread, nativeSession string) error {
	return s.write(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE threads SET native_session = ? WHERE id = ?`, nativeSession, thread)
	})
}

// ForgetNativeSession records that the Agent knows nothing of a Thread.
func (s *Store) ForgetNativeSession(thread string) error {
	return s.write(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE threads SET native_session = '', untold = 1 WHERE id = ?`, thread)
	})
}

// MarkTold records that the Agent has caught up with a Thread.
func (s *Store) MarkTold(thread string) error {
	return s.write(func(tx *sql.Tx) error { return exec(tx, `UPDATE threads SET untold = 0 WHERE id = ?`, thread) })
}

func touchThread(tx *sql.Tx, id string) error {
	return exec(tx, `UPDATE threads SET updated = ? WHERE id = ?`, now(), id)
}
