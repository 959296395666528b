package store

import (
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/mattn/go-sqlite3"
	"golang.org/x/sys/unix"

	"omacrew/resources/folder"
)

const (
	// The reserve is a file that is given up on a full disk, since even a deletion needs room.
	reserveName = "reserve"
	reserveSize = 4 << 20
	// pagesAStep bounds one transaction of the work in this file, so that Bots can write in between.
	pagesAStep = 128
	// incrementalVacuum is the value of SQLite's auto_vacuum with which the file can shrink.
	incrementalVacuum = 2
)

// KeepReserve sets the reserve aside if it is not there and the disk has room for it, now and after each
// [Store.Scrub].
func (s *Store) KeepReserve() {
	s.keepsReserve.Store(true)
	path := filepath.Join(s.dir, reserveName)
	free, err := folder.Free(s.dir)
	if err != nil || fileSize(path) > 0 || free < reserveSize {
		return
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	_ = unix.Fallocate(int(file.Fd()), 0, 0, min(reserveSize, free/4)) // without it, only a full disk is worse off
}

func releaseReserve(dir string) {
	if free, err := folder.Free(dir); err == nil && free < reserveSize/4 {
		_ = os.Remove(filepath.Join(dir, reserveName)) // it may be gone already
	}
}

// MakeRoom comes before a deletion. On a full disk it gives up the reserve and empties the journal.
func (s *Store) MakeRoom() {
	releaseReserve(s.dir)
	_ = s.emptyJournal() // the deletion reports it if there is still no room
}

func (s *Store) emptyJournal() error {
	_, err := s.writes.Exec(`PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}

// Scrub takes what has been deleted out of the database's files, and gives its space back to the disk. It rewrites the
// search indexes, which takes some seconds for a million Entries.
func (s *Store) Scrub() error {
	err := errors.Join(s.shrink(), s.mergeIndex("entry_words"), s.mergeIndex("title_words"))
	if err := s.shrink(); err != nil {
		return err
	}
	if s.keepsReserve.Load() {
		s.KeepReserve()
	}
	var failure sqlite3.Error
	if errors.As(err, &failure) && failure.Code == sqlite3.ErrFull {
		return nil // the deletion has worked, and the next one that has room takes its words along
	}
	return err
}

// mergeIndex rewrites a search index. Until then FTS5 only marks the words of a deleted row.
func (s *Store) mergeIndex(table string) error {
	// A negative count begins a merge of all segments, and a positive one goes on with it.
	for pages, worked := -pagesAStep, true; worked; pages = pagesAStep {
		err := s.write(func(tx *sql.Tx) error {
			var before, after int64
			beforeErr := tx.QueryRow(`SELECT total_changes()`).Scan(&before)
			_, err := tx.Exec(`INSERT INTO `+table+` (`+table+`, rank) VALUES ('merge', ?)`, pages)
			afterErr := tx.QueryRow(`SELECT total_changes()`).Scan(&after)
			worked = after-before > 1
			return errors.Join(beforeErr, err, afterErr)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// shrink cuts the free pages off the file.
func (s *Store) shrink() error {
	for freed := pagesAStep; freed == pagesAStep; {
		freed = 0
		err := s.write(func(tx *sql.Tx) error {
			rows, err := tx.Query(fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, pagesAStep))
			if err != nil {
				return err
			}
			defer rows.Close()
			for rows.Next() { // each row is one page
				freed++
			}
			return rows.Err()
		})
		if err != nil {
			return errors.Join(err, s.emptyJournal())
		}
		if free, err := folder.Free(s.dir); err == nil && free < reserveSize {
			_ = s.emptyJournal() // the last one reports a failure
		}
	}
	return s.emptyJournal()
}

// allowShrinking rewrites a database from before format 13 once, which also drops the deleted text that it holds. On a
// disk without room for that, the next start tries again.
func (s *Store) allowShrinking() {
	var mode int
	if err := s.writes.QueryRow(`PRAGMA auto_vacuum`).Scan(&mode); err != nil || mode == incrementalVacuum {
		return
	}
	if _, err := s.writes.Exec(`PRAGMA auto_vacuum = INCREMENTAL; VACUUM`); err != nil {
		slog.Warn("could not make the database able to shrink", "error", err)
	}
	_ = s.emptyJournal() // it only stays larger
}
