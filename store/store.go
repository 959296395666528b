// Package store keeps everything that Omacrew remembers: one SQLite database and a folder of attachments.
// All SQL lives here. Methods are safe for concurrent use, and readers never wait for the writer.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"omacrew/resources/i18n"
)

// ErrNotFound says that a row does not exist, or no longer does.
var ErrNotFound = errors.New("not found")

// The names of what the data folder holds.
const (
	DatabaseName    = "omacrew.db"
	AttachmentsName = "attachments"
	ReplaysName     = "replays"
	// WorkspaceName is that of the Shared Workspace, and CheckoutsName holds those of Workers.
	WorkspaceName = "workspace"
	CheckoutsName = "worktrees"
	SkillsName    = "skills"
	// ChangesName holds the snapshots of folders, which no backup has.
	ChangesName = "changes"
	// HomesName has the home of each sandboxed Bot, SessionsName its Native Sessions, and SignInsName the Sign-ins.
	HomesName    = "homes"
	SessionsName = "sessions"
	SignInsName  = "sign-ins"
	// CopiesName holds the daily copies of the database, and what a migration or a restore has replaced.
	CopiesName = "backups"
)

// readers is how many connections may read at once.
const readers = 4

// Reader is the half of a [Store] that changes nothing.
type Reader struct {
	dir   string
	reads *sql.DB
}

// Store is an open data folder.
type Store struct {
	Reader
	writes       *sql.DB // one connection, which serialises the writers
	chunks       chunkQueue
	keepsReserve atomic.Bool
}

// Open opens the data folder, creating, restoring and migrating it as needed. It changes nothing in a database that it
// refuses with a [*NewerError] or a [*DamagedError].
func Open(dir string) (*Store, error) {
	s := &Store{Reader: Reader{dir: dir}}
	if err := errors.Join(os.MkdirAll(dir, 0o700), os.Chmod(dir, 0o700)); err != nil {
		return nil, err
	}
	clearScratch(dir)
	releaseReserve(dir)
	if err := finishRestore(dir); err != nil {
		return nil, i18n.Errorf("The backup could not be put in place: %w", err)
	}
	older, err := inspect(s.Path())
	if err != nil {
		return nil, err
	}
	if older > 0 {
		if err := keepBeforeMigrating(dir, older); err != nil {
			return nil, i18n.Errorf(
				"The database could not be backed up, and so has not been brought up to date: %w",
				err,
			)
		}
	}
	// SQLite gives its journals the mode of the database, but would create that one readable by all.
	file, err := os.OpenFile(s.Path(), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	if err := errors.Join(file.Chmod(0o600), file.Close()); err != nil {
		return nil, err
	}

	// The cache holds all the statements of a Turn, which would otherwise be compiled again for each.
	options := "_journal_mode=WAL&_synchronous=NORMAL&_foreign_keys=on&_txlock=immediate&_stmt_cache_size=64" +
		"&_secure_delete=on"
	if fileSize(s.Path()) == 0 {
		options += "&_auto_vacuum=incremental"
	}
	s.writes, err = connect(s.Path(), options)
	if err != nil {
		return nil, err
	}
	s.writes.SetMaxOpenConns(1)
	if err := migrate(s.writes); err != nil {
		s.writes.Close()
		return nil, explain(s.Path(), err)
	}
	s.allowShrinking()
	s.reads, err = connect(s.Path(), "_query_only=on")
	if err != nil {
		s.writes.Close()
		return nil, err
	}
	s.reads.SetMaxOpenConns(readers)
	s.reads.SetMaxIdleConns(readers)
	return s, nil
}

// DropCaches frees the pages that connections keep, which may be 2 MiB for each.
func (s *Store) DropCaches() {
	s.reads.SetMaxIdleConns(0)
	s.reads.SetMaxIdleConns(readers)
	_, _ = s.writes.Exec("PRAGMA shrink_memory") // they are only kept longer
}

func connect(path, options string) (*sql.DB, error) {
	location := url.URL{Scheme: "file", OmitHost: true, Path: path, RawQuery: options + "&_busy_timeout=5000"}
	return sql.Open("sqlite3", location.String())
}

// Dir is the data folder.
func (r *Reader) Dir() string { return r.dir }

// Path is where the database is.
func (r *Reader) Path() string { return filepath.Join(r.dir, DatabaseName) }

// Close closes the database. The writer goes last, so that it folds the journal into the file.
func (s *Store) Close() error { return errors.Join(s.reads.Close(), s.writes.Close()) }

// write runs one transaction. Once it has returned, the change survives the death of the app.
func (s *Store) write(change func(*sql.Tx) error) error { return s.transact(false, change) }

// writeDurably is write for what the person typed: it also survives a power cut, at the price of an fsync.
func (s *Store) writeDurably(change func(*sql.Tx) error) error { return s.transact(true, change) }

func (s *Store) transact(durably bool, change func(*sql.Tx) error) (err error) {
	defer func() { err = explain(s.Path(), err) }()
	ctx := context.Background()
	conn, err := s.writes.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close()
	if durably {
		if _, err := conn.ExecContext(ctx, "PRAGMA synchronous = FULL"); err != nil {
			return err
		}
		//nolint:errcheck // later writes would only be slower
		defer conn.ExecContext(ctx, "PRAGMA synchronous = NORMAL")
	}
	tx, err := conn.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // SQLite may have rolled back already
		return err
	}
	return tx.Commit()
}

// read runs queries against one snapshot.
func (r *Reader) read(look func(*sql.Tx) error) error {
	tx, err := r.reads.Begin()
	if err == nil {
		err = look(tx)
		_ = tx.Rollback() // nothing was written
	}
	return explain(r.Path(), err)
}

// exec runs one statement that must change a row.
func exec(tx *sql.Tx, statement string, args ...any) error {
	result, err := tx.Exec(statement, args...)
	if err != nil {
		return err
	}
	if changed, err := result.RowsAffected(); err != nil || changed > 0 {
		return err
	}
	return ErrNotFound
}

// querier is a transaction, or the readers' pool.
type querier interface {
	Query(statement string, args ...any) (*sql.Rows, error)
}

// query returns one value for each row. Columns lists where the columns of a row go.
func query[T any](from querier, columns func(*T) []any, statement string, args ...any) ([]T, error) {
	rows, err := from.Query(statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var values []T
	for rows.Next() {
		var value T
		if err := rows.Scan(columns(&value)...); err != nil {
			return nil, err
		}
		values = append(values, value)
	}
	return values, rows.Err()
}

// all is query by itself. One statement sees one snapshot, so it goes without the cost of a transaction.
func all[T any](r *Reader, columns func(*T) []any, statement string, args ...any) ([]T, error) {
	values, err := query(r.reads, columns, statement, args...)
	return values, explain(r.Path(), err)
}

// first takes the results of query or all, and returns ErrNotFound when there are none.
func first[T any](values []T, err error) (value T, _ error) {
	switch {
	case err != nil:
		return value, err
	case len(values) == 0:
		return value, ErrNotFound
	}
	return values[0], nil
}

func single[T any](value *T) []any { return []any{value} }

// Time is a moment in Unix milliseconds, or zero for none.
type Time int64

func now() Time { return Time(time.Now().UnixMilli()) }

// Local converts t to the person's time zone.
func (t Time) Local() time.Time { return time.UnixMilli(int64(t)) }

func newID(prefix string) string { return prefix + strings.ToLower(rand.Text()[:12]) }
