package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mattn/go-sqlite3"
	"github.com/pressly/goose/v3"

	"omacrew/resources/i18n"
)

// A released migration never changes. The highest number is the version of the format.
//
//go:embed migrations/*.sql
var migrationFiles embed.FS

// checkOnOpenLimit is the largest database that is checked page by page at every start. Damage in a larger one
// shows when a query meets it, before a migration, or in [Reader.Check].
const checkOnOpenLimit = 16 << 20

// NewerError refuses a database that a later release has written.
type NewerError struct {
	Path         string
	Found, Known int64
}

func (e *NewerError) Error() string {
	return i18n.Sprintf("The database %s comes from a newer Omacrew (format %d; this one reads up to %d). "+
		"It has not been changed. Update Omacrew to open it.", e.Path, e.Found, e.Known)
}

// DamagedError refuses a database that cannot be read.
type DamagedError struct {
	Path  string
	Cause error
}

// Summary leaves out the ways back, which take the command line.
func (e *DamagedError) Summary() string {
	return i18n.Sprintf("The database %s is damaged (%v). It has not been changed.", e.Path, e.Cause)
}

func (e *DamagedError) Error() string {
	what := e.Summary()
	if latest, found := e.LatestCopy(); found {
		// Translators: the first is a date, and the second the path of a file.
		what += " " + i18n.Sprintf(
			"There is a copy from %s: run “omacrewctl restore %s” to go back to it.",
			latest.Day,
			latest.Path,
		)
	}
	return what + " " + i18n.T(
		"“omacrewctl restore” takes any backup, and the .recover command of sqlite3 may salvage "+
			"more. To start afresh, move the database and its -wal file elsewhere.",
	)
}

// LatestCopy finds the newest daily copy of the database. It reads the disk.
func (e *DamagedError) LatestCopy() (latest DailyCopy, found bool) {
	copies := DailyCopies(filepath.Dir(e.Path))
	if len(copies) == 0 {
		return DailyCopy{}, false
	}
	return copies[len(copies)-1], true
}

func (e *DamagedError) Unwrap() error { return e.Cause }

// explain turns SQLite's reports of damage into a [*DamagedError].
func explain(path string, err error) error {
	var failure sqlite3.Error
	if errors.As(err, &failure) && (failure.Code == sqlite3.ErrCorrupt || failure.Code == sqlite3.ErrNotADB) {
		return &DamagedError{Path: path, Cause: failure}
	}
	return err
}

func migrations(db *sql.DB) (*goose.Provider, error) {
	files, err := fs.Sub(migrationFiles, "migrations")
	if err != nil {
		return nil, err
	}
	return goose.NewProvider(goose.DialectSQLite3, db, files, goose.WithTableName("migrations"))
}

func migrate(db *sql.DB) error {
	provider, err := migrations(db)
	if err == nil {
		_, err = provider.Up(context.Background())
	}
	return err
}

// inspect decides, without writing, whether the database may be opened for writing. Older is its format if that
// is to be migrated.
func inspect(path string) (older int64, err error) {
	size, journal := fileSize(path), fileSize(path+"-wal")
	if size == 0 {
		if journal > 0 {
			// SQLite would delete the journal, which may be all that is left.
			return 0, &DamagedError{Path: path, Cause: i18n.Errorf("it is empty or missing, but its journal is not")}
		}
		if _, err := os.Stat(path); err == nil && wasInUse(filepath.Dir(path)) {
			return 0, &DamagedError{
				Path:  path,
				Cause: i18n.Errorf("it is empty, but the files beside it show that it was not"),
			}
		}
		return 0, nil
	}
	options := "mode=ro"
	if journal == 0 {
		options += "&immutable=1" // or even a reader would create a journal
	}
	db, err := connect(path, options)
	if err != nil {
		return 0, err
	}
	defer db.Close()

	found, err := formatVersion(db, path)
	if err != nil {
		return 0, explain(path, err)
	}
	provider, err := migrations(db)
	if err != nil {
		return 0, err
	}
	sources := provider.ListSources()
	switch known := sources[len(sources)-1].Version; {
	case found > known:
		return 0, &NewerError{Path: path, Found: found, Known: known}
	case found < known:
		return found, check(db, path)
	case size <= checkOnOpenLimit:
		return 0, check(db, path)
	}
	return 0, nil
}

// wasInUse tells a data folder whose database has lost its content from one whose first start was cut short.
func wasInUse(dir string) bool {
	return slices.ContainsFunc(
		[]string{AttachmentsName, ReplaysName, CopiesName, WorkspaceName, CheckoutsName},
		func(name string) bool {
			entries, _ := os.ReadDir(filepath.Join(dir, name)) // most are not there at first
			return len(entries) > 0
		},
	)
}

func formatVersion(db *sql.DB, path string) (version int64, err error) {
	var tables, ours int
	if err := db.QueryRow(
		`SELECT count(*), total(name = 'migrations') FROM sqlite_schema`,
	).Scan(&tables, &ours); err != nil ||
		tables == 0 {
		return 0, err
	}
	if ours == 0 {
		return 0, &DamagedError{Path: path, Cause: i18n.Errorf("it holds another program's tables")}
	}
	err = db.QueryRow(`SELECT coalesce(max(version_id), 0) FROM migrations`).Scan(&version)
	return version, err
}

func fileSize(path string) int64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Size()
}

// Check reads the whole database and returns a [*DamagedError] if any of it is unsound.
func (r *Reader) Check() error { return check(r.reads, r.Path()) }

func check(db *sql.DB, path string) error {
	var verdict string
	if err := db.QueryRow(`PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return explain(path, err)
	}
	if verdict != "ok" {
		return &DamagedError{Path: path, Cause: errors.New(strings.Join(strings.Fields(verdict), " "))}
	}
	return nil
}
