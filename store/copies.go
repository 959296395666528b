package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"omacrew/resources/folder"
)

// CopyDatabase writes a database as it is at one moment to a new file that only the person can read. Writers go on
// meanwhile. The copy has no free pages, and so nothing that has been deleted.
func CopyDatabase(from, to string) error {
	if err := os.WriteFile(to, nil, 0o600); err != nil {
		return err
	}
	db, err := connect(from, "mode=ro")
	if err != nil {
		return err
	}
	defer db.Close()
	_, err = db.Exec(`VACUUM INTO ?`, to)
	return explain(from, err)
}

// scratchPrefix begins the names of unfinished work in the data folder, which the next start removes.
const scratchPrefix = "unfinished-"

// NewScratch makes a folder in the data folder for unfinished work, which the next start removes if nothing else has.
func NewScratch(dir string) (string, error) { return os.MkdirTemp(dir, scratchPrefix) }

func clearScratch(dir string) {
	left, _ := fs.Glob(os.DirFS(dir), scratchPrefix+"*") // the pattern is valid
	for _, name := range left {
		_ = folder.Remove(filepath.Join(dir, name)) // it only takes space
	}
}

// keepCopy copies the database into the folder for copies. A copy that has that name is whole.
func keepCopy(dir, name string) error {
	scratch, err := NewScratch(dir)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // the outcome does not depend on it
	unfinished, copies := filepath.Join(scratch, name), filepath.Join(dir, CopiesName)
	err = errors.Join(os.MkdirAll(copies, 0o700), CopyDatabase(filepath.Join(dir, DatabaseName), unfinished))
	if err != nil {
		return err
	}
	file, err := os.Open(unfinished)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(unfinished, filepath.Join(copies, name))
}

func keepBeforeMigrating(dir string, format int64) error {
	return keepCopy(dir, fmt.Sprintf("format-%d.db", format))
}

// DailyCopy is the database as it was on one day.
type DailyCopy struct {
	// Day is as [Day] gives it.
	Day, Path string
}

// DailyCopies lists those in a data folder, oldest first.
func DailyCopies(dir string) (copies []DailyCopy) {
	names, _ := fs.Glob(os.DirFS(filepath.Join(dir, CopiesName)), "daily-*.db") // the pattern is valid
	for _, name := range names {
		day := strings.TrimSuffix(strings.TrimPrefix(name, "daily-"), ".db")
		if _, err := time.Parse(time.DateOnly, day); err == nil {
			copies = append(copies, DailyCopy{Day: day, Path: filepath.Join(dir, CopiesName, name)})
		}
	}
	return copies
}

// KeepDailyCopy makes the copy of a day.
func (r *Reader) KeepDailyCopy(day string) error { return keepCopy(r.dir, "daily-"+day+".db") }
