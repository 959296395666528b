package skills

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/renameio/v2"

	"omacrew/resources/i18n"
)

// record is a line of the list, which alone decides what is installed.
type record struct {
	header
	// ID tells it from a Skill of the same name that was removed. Those that 0.1.0 installed have none.
	ID     string `json:"id,omitempty"`
	Source source `json:"source"`
	// Within is the Skill's folder in its source.
	Within   string    `json:"within"`
	Enabled  bool      `json:"enabled"`
	Revision string    `json:"revision"`
	Digest   string    `json:"digest"`
	Updated  time.Time `json:"updated"`
	Due      time.Time `json:"due"`
	// Failure is why the last update did not happen.
	Failure string `json:"failure,omitempty"`
}

// key stands for it in a Bot's choice.
func (r record) key() string { return "skill_" + cmp.Or(r.ID, slug(r.Name)) }

func newID() string { return strings.ToLower(rand.Text()[:12]) }

func (l *Library) listFile() string  { return filepath.Join(l.config.Dir, "list.json") }
func (l *Library) staging() string   { return filepath.Join(l.config.Dir, "staging") }
func (l *Library) revisions() string { return filepath.Join(l.config.Dir, "revisions") }

// folder ends in the Skill's name, as Agents expect.
func (l *Library) folder(r record) string {
	return filepath.Join(l.revisions(), r.Revision, slug(r.Name))
}

func (l *Library) load() (records []record, err error) {
	data, err := os.ReadFile(l.listFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &records)
	}
	if err == nil &&
		slices.ContainsFunc(
			records,
			func(r record) bool { return r.Revision == "" || strings.ContainsAny(r.Revision, "./") },
		) {
		err = fs.ErrInvalid
	}
	if err != nil {
		return nil, i18n.Errorf(
			"The list of Skills cannot be read (%w). Repair or delete %s, and start Omacrew again.", err, l.listFile(),
		)
	}
	return records, nil
}

// clearLeftovers deletes what an install, an update or a Set left behind when the app was killed.
func (l *Library) clearLeftovers() {
	discard(l.staging())
	revisions, _ := os.ReadDir(l.revisions()) // there is none before the first install
	for _, revision := range revisions {
		if l.holds[revision.Name()] == 0 {
			discard(filepath.Join(l.revisions(), revision.Name()))
		}
	}
}

func discard(folder string) {
	if err := os.RemoveAll(folder); err != nil {
		slog.Warn("could not delete the files of a Skill", "error", err)
	}
}

// change saves what edit makes of a copy of the list, and only then lets anyone see it.
func (l *Library) change(edit func([]record) ([]record, error)) error {
	if l.damaged != nil {
		return l.damaged
	}
	l.writing.Lock()
	defer l.writing.Unlock()
	before := l.snapshot()
	after, err := edit(slices.Clone(before))
	if err != nil {
		return err
	}
	slices.SortFunc(after, func(a, b record) int { return strings.Compare(slug(a.Name), slug(b.Name)) })
	if err := l.save(after); err != nil {
		return i18n.Errorf("The list of Skills could not be saved: %w", err)
	}
	l.mu.Lock()
	l.records = after
	l.hold(after)
	l.mu.Unlock()
	l.release(before)
	l.arm()
	l.config.Changed()
	return nil
}

func (l *Library) save(records []record) error {
	data, err := json.MarshalIndent(records, "", "\t")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(l.staging(), 0o700); err != nil {
		return err
	}
	if err := renameio.WriteFile(l.listFile(), data, 0o600, renameio.WithTempDir(l.staging())); err != nil {
		return err
	}
	if err := syncPath(l.config.Dir); err != nil { // the new list is in place, so its revisions must stay
		slog.Warn("could not sync the list of Skills", "error", err)
	}
	return nil
}

func (l *Library) scratch() (string, error) {
	if err := os.MkdirAll(l.staging(), 0o700); err != nil {
		return "", err
	}
	return os.MkdirTemp(l.staging(), "")
}

// stage writes a new revision, which is whole on the disk before it has its name.
func (l *Library) stage(name string, files []file) (revision string, err error) {
	scratch, err := l.scratch()
	if err != nil {
		return "", err
	}
	defer discard(scratch)
	root, err := os.OpenRoot(scratch)
	if err != nil {
		return "", err
	}
	defer root.Close()
	for _, f := range files {
		path, mode := filepath.Join(slug(name), f.path), fs.FileMode(0o644)
		if f.executable {
			mode = 0o755
		}
		if err := root.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return "", err
		}
		if err := root.WriteFile(path, f.data, mode); err != nil {
			return "", err
		}
	}
	if err := filepath.WalkDir(
		scratch,
		func(path string, _ fs.DirEntry, err error) error { return errors.Join(err, syncPath(path)) },
	); err != nil {
		return "", err
	}
	if err := os.MkdirAll(l.revisions(), 0o700); err != nil {
		return "", err
	}
	revision = newID()
	if err := os.Rename(scratch, filepath.Join(l.revisions(), revision)); err != nil {
		return "", err
	}
	return revision, syncPath(l.revisions())
}

func syncPath(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	return f.Sync()
}
