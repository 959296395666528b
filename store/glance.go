package store

// TextsBefore is [Reader.EntriesBefore] for searching: the latest come first, none lies before the Entry with the id
// from, and each has only what names it and what it says.
func (r *Reader) TextsBefore(thread string, from, before int64, limit int) ([]Entry, error) {
	columns := func(e *Entry) []any {
		return []any{&e.ID, &e.Kind, &e.State, &e.Sender, &e.Server, &e.Subject, &e.File, &e.Text}
	}
	return all(r, columns, `SELECT id, kind, state, sender, server, subject, file, `+wholeText+` FROM entries
		WHERE id IN (SELECT id FROM entries WHERE `+shownEntries+` AND id >= ?2 AND id < ?3 ORDER BY id DESC LIMIT ?4)
		ORDER BY id DESC`, thread, from, before, limit)
}

// OutputEnd returns the last bytes of a tool call's output so far. They may begin within a character.
func (r *Reader) OutputEnd(entry int64, bytes int) (string, error) {
	const statement = `SELECT coalesce(substr(CAST(details AS BLOB), -?), '') FROM entries WHERE id = ?`
	return first(all(r, single[string], statement, bytes, entry))
}

// LastFrame returns the path of the last picture in a tool call's replay.
func (r *Reader) LastFrame(entry int64) (string, error) {
	const statement = `SELECT ? || '/' || file FROM frames WHERE entry = ? AND replayed ORDER BY id DESC LIMIT 1`
	return first(all(r, single[string], statement, r.replayDir(), entry))
}
