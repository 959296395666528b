package store

import (
	"database/sql"
	"database/sql/driver"
	"path/filepath"
)

// Version names what a path or a whole folder held, in the encoding of package snapshot.
type Version string

// Value implements [driver.Valuer].
func (v Version) Value() (driver.Value, error) { return []byte(v), nil }

// ChangeState says how much is known of a [Change].
type ChangeState string

// The states of a Change.
const (
	// ChangeOpen has only its first snapshot, and ChangeKept both.
	ChangeOpen ChangeState = "open"
	ChangeKept ChangeState = "kept"
	// ChangeExpired has lost its snapshots, but still lists its files.
	ChangeExpired ChangeState = "expired"
	// ChangeMissed has none, and its Problem says why.
	ChangeMissed ChangeState = "missed"
)

// Change is what became of one folder during a Turn. There is none for a folder in which no file has changed.
type Change struct {
	ID, Turn      int64
	Thread        string
	Folder        string
	State         ChangeState
	Before, After Version
	// Head differs from that of a later moment if the HEAD of the folder's repository has moved in between.
	Head int64
	// Ended is when its Turn did.
	Ended   Time
	Problem string
}

// FileStatus says what became of a file.
type FileStatus string

// The kinds of FileStatus.
const (
	FileAdded    FileStatus = "added"
	FileModified FileStatus = "modified"
	FileDeleted  FileStatus = "deleted"
	FileRenamed  FileStatus = "renamed"
)

// FileForm says how a file's change can be shown.
type FileForm string

// The kinds of FileForm. An UnkeptFile was too large or was an ignored folder, so it has neither a diff nor an undo.
const (
	TextFile   FileForm = "text"
	BinaryFile FileForm = "binary"
	UnkeptFile FileForm = "unkept"
)

// Author says who has probably changed a file, since snapshots cannot tell.
type Author string

// The kinds of Author.
const (
	// NamedByBot is a file that a tool call has named. DuringCall has changed while a short one ran.
	NamedByBot Author = "bot"
	DuringCall Author = "command"
	// MaybePerson has changed while no such call of the Bot ran, and MaybeOtherTurn while one of another Turn did.
	MaybePerson    Author = "person"
	MaybeOtherTurn Author = "other"
	// MaybeSameChain is MaybeOtherTurn where the other Turns are of the same Chain. The Record of a Chain has DuringCall for it.
	MaybeSameChain Author = "chain"
)

// IsDoubtful reports whether the change may well be someone else's.
func (a Author) IsDoubtful() bool {
	return a == MaybePerson || a == MaybeOtherTurn || a == MaybeSameChain
}

// ChangedFile is a file or a link that has changed.
type ChangedFile struct {
	// Change is zero for one that git has listed, which has no Author, and whose Versions name no content.
	Change int64
	// Path is relative to the Folder, and so is OldPath, which only a renamed one has.
	Folder, Path, OldPath string
	Status                FileStatus
	Added, Removed        int
	Form                  FileForm
	// Ignored means that git ignores it.
	Ignored       bool
	Author        Author
	Before, After Version
	// Undone means all of it. UndoneHunks has the numbers, from 1, of those that were undone singly.
	Undone      bool
	UndoneHunks List[int]
}

// FullPath is its absolute path.
func (f ChangedFile) FullPath() string { return filepath.Join(f.Folder, f.Path) }

// Paths lists its Path, and its OldPath if it has one.
func (f ChangedFile) Paths() []string {
	if f.OldPath == "" {
		return []string{f.Path}
	}
	return []string{f.Path, f.OldPath}
}

// HasUndo reports whether any of it has been undone.
func (f ChangedFile) HasUndo() bool { return f.Undone || len(f.UndoneHunks) > 0 }

const selectChanges = `SELECT changes.id, turn, thread, folder, changes.state, before, after, head, ended, problem
	FROM changes JOIN turns ON turns.id = turn `

func (c *Change) columns() []any {
	return []any{&c.ID, &c.Turn, &c.Thread, &c.Folder, &c.State, &c.Before, &c.After, &c.Head, &c.Ended, &c.Problem}
}

// BeginChanges stores those of a Turn that is about to begin, and gives them their ids.
func (s *Store) BeginChanges(changes []Change) error {
	return s.write(func(tx *sql.Tx) error {
		for i, c := range changes {
			err := tx.QueryRow(`INSERT INTO changes (turn, folder, state, before, head, touched, problem)
				VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id`,
				c.Turn, c.Folder, c.State, c.Before, c.Head, now(), c.Problem).Scan(&changes[i].ID)
			if err != nil {
				return err
			}
		}
		return nil
	})
}

// EndChanges completes those of a Turn, and drops any that is kept but has no files. If there are files, it adds the
// Turn's [ChangesEntry] and returns the id of that.
func (s *Store) EndChanges(changes []Change, files []ChangedFile) (entry int64, err error) {
	err = s.write(func(tx *sql.Tx) error {
		for _, f := range files {
			if err := exec(
				tx,
				`INSERT INTO changed_files
				(change, path, old_path, status, added, removed, form, ignored, author, before, after)
				VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
				f.Change,
				f.Path,
				f.OldPath,
				f.Status,
				f.Added,
				f.Removed,
				f.Form,
				f.Ignored,
				f.Author,
				f.Before,
				f.After,
			); err != nil {
				return err
			}
		}
		for _, c := range changes {
			if err := exec(tx, `UPDATE changes SET state = ?, after = ?, problem = ?, touched = ? WHERE id = ?`,
				c.State, c.After, c.Problem, now(), c.ID); err != nil {
				return err
			}
		}
		_, err := tx.Exec(`DELETE FROM changes WHERE turn = ? AND state = 'kept'
			AND NOT EXISTS (SELECT 1 FROM changed_files WHERE change = changes.id)`, changes[0].Turn)
		if err != nil || len(files) == 0 {
			return err
		}
		card := Entry{Thread: changes[0].Thread, Turn: changes[0].Turn, Kind: ChangesEntry, State: EntryDone}
		err = insertEntry(tx, &card, "")
		entry = card.ID
		return err
	})
	return entry, err
}

// OpenChanges lists those whose second snapshot is missing, oldest first.
func (r *Reader) OpenChanges() ([]Change, error) {
	return all(r, (*Change).columns, selectChanges+`WHERE changes.state = 'open' ORDER BY changes.id`)
}

// Work is some Turns: one of a Thread, all of a Thread, those of a Thread from one on, or all of a Chain.
type Work struct {
	Thread             string
	Turn, Since, Chain int64
}

// turns is the condition for them, and its arguments.
func (w Work) turns() (condition string, args []any) {
	switch {
	case w.Chain != 0:
		return `turns.chain = ?`, []any{w.Chain}
	case w.Turn != 0:
		return `turns.id IN ` + withRound(`?1`) + ` AND turns.thread IN ` + withMembers(`?2`), []any{w.Turn, w.Thread}
	}
	return `turns.thread IN ` + withMembers(`?1`) + ` AND turns.id >= ?2`, []any{w.Thread, w.Since}
}

// Record is all that is stored of what some Work has changed, at one moment. Each list is oldest first.
type Record struct {
	Changes []Change
	Files   []ChangedFile
	Undos   []UndoStep
}

// Record reads one. It leaves out the Changes that are still open.
func (r *Reader) Record(work Work) (record Record, err error) {
	turns, args := work.turns()
	const ofChanges = ` JOIN changes ON changes.id = change JOIN turns ON turns.id = turn WHERE `
	fileColumns := func(f *ChangedFile) []any {
		return []any{
			&f.Change, &f.Folder, &f.Path, &f.OldPath, &f.Status, &f.Added, &f.Removed, &f.Form, &f.Ignored, &f.Author,
			&f.Before, &f.After, &f.Undone, &f.UndoneHunks,
		}
	}
	err = r.read(func(tx *sql.Tx) error {
		record.Changes, err = query(tx, (*Change).columns,
			selectChanges+`WHERE changes.state != 'open' AND `+turns+` ORDER BY ended = 0, ended, changes.id`, args...)
		if err != nil {
			return err
		}
		record.Files, err = query(tx, fileColumns, `SELECT change, folder, path, old_path, status, added, removed, form,
			ignored, author, f.before, f.after, undone, undone_hunks
			FROM changed_files AS f`+ofChanges+turns+` ORDER BY change, path`, args...)
		if err != nil {
			return err
		}
		record.Undos, err = query(tx, (*UndoStep).columns, `SELECT change, batch, created, path, u.before, u.after
			FROM undo_steps AS u`+ofChanges+turns+` ORDER BY u.id`, args...)
		return err
	})
	for i, file := range record.Files {
		if work.Chain != 0 && file.Author == MaybeSameChain {
			record.Files[i].Author = DuringCall
		}
	}
	return record, err
}

// ExpireChanges lets go of the snapshots of those that were last touched before a moment. It returns the Versions that the
// rest need.
func (s *Store) ExpireChanges(before Time) (needed []Version, err error) {
	err = s.write(func(tx *sql.Tx) error {
		if _, err := tx.Exec(
			`UPDATE changes SET state = 'expired' WHERE state = 'kept' AND touched <= ?`,
			before,
		); err != nil {
			return err
		}
		needed, err = query(
			tx,
			single[Version],
			`WITH live AS (SELECT id, before, after FROM changes WHERE state IN ('open', 'kept'))
			SELECT before FROM live UNION SELECT after FROM live
			UNION SELECT before FROM undo_steps WHERE change IN (SELECT id FROM live)
			UNION SELECT after FROM undo_steps WHERE change IN (SELECT id FROM live)`,
		)
		return err
	})
	return needed, err
}

// ToolCall is when a tool call ran, and what it says of files.
type ToolCall struct {
	// Ended is zero while it runs.
	Created, Ended Time
	CutOff         bool
	// File is one that it has written. Words are its arguments, and for one of our own tools its result too.
	File, Words string
}

// ToolCalls lists those of a Turn. Server is the name of our own MCP server.
func (r *Reader) ToolCalls(turn int64, server string) ([]ToolCall, error) {
	return all(r, func(c *ToolCall) []any { return []any{&c.Created, &c.Ended, &c.CutOff, &c.File, &c.Words} },
		`SELECT created, ended, state = 'interrupted', file, subject || ' ' || arguments || iif(server = ?, details, '')
		FROM entries WHERE turn = ? AND kind = 'tool'`, server, turn)
}
