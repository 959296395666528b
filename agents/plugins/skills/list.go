package skills

import (
	"os"
	"path/filepath"
	"time"

	"omacrew/resources/i18n"
	"omacrew/resources/plain"
)

// Entry describes an installed Skill, or one of an Agent's own.
type Entry struct {
	Name, Description string
	ByHandOnly        bool
	// Path is its SKILL.md.
	Path string
	// Problem is why it is broken, and Warning what was made up for in one that is not.
	Problem, Warning string

	// Agents names those that have it as their own. It is empty for an installed Skill, which the rest is for.
	Agents []string

	// Key stands for it in a Bot's choice.
	Key               string
	Source, Revision  string
	Enabled, Updating bool
	// Updated is when this revision was installed.
	Updated time.Time
	// UpdateFailure is why the last update left the revision as it was.
	UpdateFailure string
}

// File is a file of a Skill.
type File struct {
	Path       string
	Size       int64
	Executable bool
}

// Details is an Entry with the text of its SKILL.md and a list of its files.
type Details struct {
	Entry
	Text  string
	Files []File
}

func (h header) entry() Entry {
	return Entry{Name: h.Name, Description: h.Description, ByHandOnly: h.ByHandOnly, Warning: h.Warning}
}

// listed is what the list says of a Skill.
func (l *Library) listed(r record) Entry {
	e := r.entry()
	e.Key = r.key()
	e.Path, e.Source, e.Revision = filepath.Join(l.folder(r), mainFile), r.Source.String(), r.Revision
	e.Enabled, e.Updated, e.UpdateFailure = r.Enabled, r.Updated, r.Failure
	return e
}

// Listed is [Library.Installed] without a look at their files or updates. It never waits.
func (l *Library) Listed() (entries []Entry) {
	for _, r := range l.snapshot() {
		entries = append(entries, l.listed(r))
	}
	return entries
}

// Has reports whether a Skill of that name is installed. It never waits.
func (l *Library) Has(name string) bool {
	_, err := find(l.snapshot(), name)
	return err == nil
}

func (l *Library) entry(r record) Entry {
	e := l.listed(r)
	if _, err := os.Stat(e.Path); err != nil {
		e.Problem = i18n.T("Its files are missing. Update it to get them back.")
	}
	return e
}

// Installed lists the installed Skills by name. It looks at the disk.
func (l *Library) Installed() (entries []Entry, err error) {
	for _, r := range l.snapshot() {
		e := l.entry(r)
		l.mu.Lock()
		e.Updating = l.updating[r.Name] > 0
		l.mu.Unlock()
		entries = append(entries, e)
	}
	return entries, l.damaged
}

// Named returns the installed Skill of that name, or else those of the Agents.
func (l *Library) Named(name string) (entries []Entry) {
	records := l.snapshot()
	if i, err := find(records, name); err == nil {
		return []Entry{l.entry(records[i])}
	}
	for _, e := range l.Own() {
		if slug(e.Name) == slug(name) {
			entries = append(entries, e)
		}
	}
	return entries
}

// Details reads the Skill's files. Of a broken one it gives what there is.
func (e Entry) Details() Details {
	d := Details{Entry: e}
	data, _ := readStart(os.OpenFile, e.Path, maxMain) // Problem has the reason
	if text := decode(data); !isBinary(text) {
		d.Text = plain.Normalize(text)
	}
	d.Files = []File{{Path: filepath.Base(e.Path), Size: int64(len(data))}}
	if isMain(e.Path) {
		d.Files = filesIn(os.DirFS(filepath.Dir(e.Path)))
	}
	return d
}
