package store

import "database/sql"

// Past is an outline of a stretch of a Thread, from which a recap chooses.
type Past struct {
	// Entries are the Messages, replies and tool calls, oldest first.
	Entries []PastEntry
	// Notes are those that the Bot was given with those Messages, oldest first.
	Notes []ToldNote
	// Plan is the latest.
	Plan List[Step]
	// Files have changed and were not undone. The latest come first.
	Files []PastFile
}

// PastEntry is what can be known of an Entry without reading it.
type PastEntry struct {
	ID     int64
	Kind   EntryKind
	Sender Sender
	// Size is that of its text, in bytes.
	Size int
	// Unfinished means that its Turn was not done, and neither was a later one in that stretch.
	Unfinished bool
}

// ToldNote is a [Note] that went with the Message of an Entry.
type ToldNote struct {
	Entry int64
	Text  string
}

// PastFile has an absolute path. Its Status is empty if only a tool call tells of it.
type PastFile struct {
	Path   string
	Status FileStatus
}

const (
	// maxPastFiles is more than any recap has room for.
	maxPastFiles = 500

	inStretch = `entries.thread = ?1 AND entries.id >= ?2 AND entries.id < ?3`

	// Snapshots also see what commands have changed, but an Entry that was copied or adopted has none.
	pastFiles = `WITH seen AS (
			SELECT changes.folder || '/' || path AS path, status, undone, entries.id AS entry
			FROM entries JOIN changes ON changes.turn = entries.turn JOIN changed_files ON change = changes.id
			WHERE ` + inStretch + ` AND kind = 'changes' AND NOT ignored AND author NOT IN ('person', 'other')
			UNION ALL SELECT file, '', FALSE, id FROM entries WHERE ` + inStretch + ` AND file != '')
		SELECT path, status FROM (SELECT path, status, undone, max(entry) AS entry FROM seen GROUP BY path)
		WHERE NOT undone ORDER BY entry DESC, path LIMIT ?4`
)

// Past outlines the Entries from one id up to another, which is left out.
func (r *Reader) Past(thread string, from, before int64) (past Past, err error) {
	err = r.read(func(tx *sql.Tx) error {
		// The sender lies behind the output of a tool call, which need not be read.
		past.Entries, err = query(tx, (*PastEntry).columns, `SELECT id, kind, iif(kind = 'user', sender, ''),
				octet_length(text),
				turn > (SELECT coalesce(max(id), 0) FROM turns WHERE thread = ?1 AND state = 'done'
					AND id <= (SELECT max(turn) FROM entries WHERE `+inStretch+`))
			FROM entries WHERE `+inStretch+` AND kind IN ('user', 'text', 'tool') ORDER BY id`, thread, from, before)
		if err != nil {
			return err
		}
		past.Notes, err = query(tx, func(n *ToldNote) []any { return []any{&n.Entry, &n.Text} },
			`SELECT told_with, text FROM notes WHERE thread = ? AND told_with BETWEEN ? AND ? ORDER BY id`,
			thread, from, before)
		if err != nil {
			return err
		}
		past.Files, err = query(tx, func(f *PastFile) []any { return []any{&f.Path, &f.Status} },
			pastFiles, thread, from, before, maxPastFiles)
		if err != nil {
			return err
		}
		plans, err := query(tx, single[List[Step]], `SELECT plan FROM entries WHERE `+inStretch+` AND plan != 'null'
			ORDER BY id DESC LIMIT 1`, thread, from, before)
		if len(plans) > 0 {
			past.Plan = plans[0]
		}
		return err
	})
	return past, err
}

func (e *PastEntry) columns() []any { return []any{&e.ID, &e.Kind, &e.Sender, &e.Size, &e.Unfinished} }
