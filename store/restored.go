package store

import (
	"database/sql"
	"path/filepath"
	"slices"

	"omacrew/resources/i18n"
)

// This file changes a database that comes from a backup, before it is put in place.

// OpenReader opens a data folder as it is, to look at it. The caller closes it with the function.
func OpenReader(dir string) (*Reader, func() error, error) {
	r := &Reader{dir: dir}
	if fileSize(r.Path()) == 0 {
		return nil, nil, ErrNotFound
	}
	var err error
	r.reads, err = connect(r.Path(), "mode=ro")
	if err != nil {
		return nil, nil, err
	}
	return r, r.reads.Close, nil
}

// CheckFileNames returns a [*DamagedError] if a row names a file outside its folder, which a deletion would remove.
func (r *Reader) CheckFileNames() error {
	names, err := all(r, single[string], `SELECT file FROM attachments UNION ALL SELECT file FROM frames
		UNION ALL SELECT id FROM bots UNION ALL SELECT id FROM threads`)
	if slices.ContainsFunc(names, func(name string) bool { return !filepath.IsLocal(name) }) {
		return &DamagedError{Path: r.Path(), Cause: i18n.Errorf("an attachment lies outside it")}
	}
	return err
}

// ForgetReplays is for a backup that has left their files out.
func (s *Store) ForgetReplays() error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM frames`)
		return err
	})
}

// HoldAllWork keeps whatever was waiting or under way from going on by itself, since it may have been done after the
// backup was made. Each Thread then goes on from a recap, as its Native Session may know more than it does. A single
// run that was due is given back to its Schedule, as a time that has passed. It returns how many Messages are held and
// how many Workers are stopped.
func (s *Store) HoldAllWork() (held, stopped int, err error) {
	err = s.write(func(tx *sql.Tx) error {
		if err := tx.QueryRow(`SELECT count(*) FROM workers WHERE state = 'working'`).Scan(&stopped); err != nil {
			return err
		}
		_, err := tx.Exec(`UPDATE workers SET state = 'stopped' WHERE state = 'working';
			UPDATE messages SET held = 1 WHERE turn = 0;
			UPDATE threads SET carry_on = 0, `+noNativeSession+`;
			DELETE FROM left_sessions;
			UPDATE schedules SET next = at WHERE next = 0 AND id IN (SELECT schedule FROM runs WHERE state = 'due');
			UPDATE runs SET state = 'stopped', finished = due, text = '' WHERE state = 'due';
			UPDATE slack_threads SET settled = (SELECT coalesce(max(id), 0) FROM turns);
			UPDATE agents SET status = '';
			DELETE FROM changes WHERE state = 'open';
			UPDATE changes SET state = 'expired' WHERE state = 'kept';
			UPDATE slack_posts SET problem = ? WHERE problem = ''`,
			i18n.T("It was waiting when the backup was made, and may have been posted since."))
		if err != nil {
			return err
		}
		return tx.QueryRow(`SELECT count(*) FROM messages WHERE turn = 0`).Scan(&held)
	})
	return held, stopped, err
}

// The columns that hold a path, and those with JSON that may hold some.
var (
	pathColumns = [][2]string{
		{"bots", "folder"}, {"threads", "folder"}, {"drafts", "folder"}, {"schedules", "folder"}, {"entries", "file"},
		{"workers", "repository"}, {"workers", "worktree"},
		{"checkouts", "path"}, {"checkouts", "repository"}, {"checkouts", "source"}, {"changes", "folder"},
	}
	jsonColumns = [][2]string{
		{
			"threads",
			"more_folders",
		},
		{"bots", "shared"},
		{"settings", "value"},
		{"mcp_servers", "value"},
		{"agents", "command"},
	}
)

// MovePaths rewrites every stored path with inPath, and every JSON text that may hold paths with inJSON.
func (s *Store) MovePaths(inPath, inJSON func(string) string) error {
	return s.write(func(tx *sql.Tx) error {
		for _, column := range pathColumns {
			if err := rewrite(tx, column[0], column[1], inPath); err != nil {
				return err
			}
		}
		for _, column := range jsonColumns {
			if err := rewrite(tx, column[0], column[1], inJSON); err != nil {
				return err
			}
		}
		return nil
	})
}

func rewrite(tx *sql.Tx, table, column string, change func(string) string) error {
	type cell struct {
		row   int64
		value string
	}
	cells, err := query(tx, func(c *cell) []any { return []any{&c.row, &c.value} },
		`SELECT rowid, `+column+` FROM `+table+` WHERE instr(`+column+`, '/')`)
	for _, c := range cells {
		if changed := change(c.value); err == nil && changed != c.value {
			err = exec(tx, `UPDATE `+table+` SET `+column+` = ? WHERE rowid = ?`, changed, c.row)
		}
	}
	return err
}

// FoldersInUse lists those that Bots, their Threads and their Schedules name, apart from Workers' own.
func (r *Reader) FoldersInUse() ([]string, error) {
	return all(r, single[string], `SELECT folder FROM (SELECT folder FROM bots UNION SELECT folder FROM schedules
		UNION SELECT folder FROM threads WHERE id NOT IN (SELECT thread FROM workers)
		UNION SELECT repository FROM checkouts WHERE state != 'absent') WHERE folder != '' ORDER BY folder`)
}
