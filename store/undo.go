package store

import (
	"database/sql"
	"errors"
)

// UndoStep is what an undo has done to one path of a Change's folder.
type UndoStep struct {
	Change int64
	// Batch is shared by the steps of one undo.
	Batch         string
	Created       Time
	Path          string
	Before, After Version
}

func (u *UndoStep) columns() []any {
	return []any{&u.Change, &u.Batch, &u.Created, &u.Path, &u.Before, &u.After}
}

// Undo is an undo or a redo within one Change, once it has been carried out.
type Undo struct {
	Change int64
	// Batch names the undo, or the one that a redo has taken back.
	Batch string
	Redo  bool
	// Hunk is the number of the only one that was undone, or zero for whole files.
	Hunk int
	// Files has the Path of each ChangedFile for which it has worked.
	Files []string
	// Steps are those that an undo has taken. Of a redo, they have only the paths that are redone.
	Steps []UndoStep
	// Note is for the Bot, and may be empty.
	Note string
}

// RecordUndo stores one. Doing so twice does no harm. It returns [ErrNotFound] if the Change is gone.
func (s *Store) RecordUndo(undo Undo) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		thread, err := first(query(tx, single[string], `UPDATE changes SET touched = ? WHERE id = ?
			RETURNING (SELECT thread FROM turns WHERE id = turn)`, now(), undo.Change))
		if err != nil {
			return err
		}
		if undo.Note != "" {
			err = addNote(tx, thread, undo.Note)
		}
		if undo.Redo {
			return errors.Join(err, recordRedone(tx, undo))
		}
		return errors.Join(err, recordUndone(tx, undo))
	})
}

func recordUndone(tx *sql.Tx, undo Undo) error {
	moment := now()
	for _, step := range undo.Steps {
		if err := exec(
			tx,
			`REPLACE INTO undo_steps (change, batch, created, path, before, after) VALUES (?, ?, ?, ?, ?, ?)`,
			undo.Change,
			undo.Batch,
			moment,
			step.Path,
			step.Before,
			step.After,
		); err != nil {
			return err
		}
	}
	for _, path := range undo.Files {
		if err := exec(tx, `UPDATE changed_files SET undone = undone OR ?1 = 0,
			undone_hunks = iif(?1 = 0, undone_hunks, json_insert(coalesce(nullif(undone_hunks, 'null'), '[]'), '$[#]', ?1))
			WHERE change = ?2 AND path = ?3`, undo.Hunk, undo.Change, path); err != nil {
			return err
		}
	}
	return nil
}

// recordRedone counts a file as redone once no step of any undo is left for it.
func recordRedone(tx *sql.Tx, undo Undo) error {
	for _, step := range undo.Steps {
		if _, err := tx.Exec(`DELETE FROM undo_steps WHERE change = ? AND batch = ? AND path = ?`,
			undo.Change, undo.Batch, step.Path); err != nil {
			return err
		}
	}
	for _, path := range undo.Files {
		if _, err := tx.Exec(`UPDATE changed_files SET undone = 0, undone_hunks = iif(
			path IN (SELECT path FROM undo_steps WHERE change = ?1 AND batch != ?3), undone_hunks, 'null')
			WHERE change = ?1 AND path = ?2`, undo.Change, path, undo.Batch); err != nil {
			return err
		}
	}
	return nil
}
