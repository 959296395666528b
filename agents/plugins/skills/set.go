package skills

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/store"
)

// What a model is shown at most: characters of a description, bytes of a file, and names of files.
const (
	maxDescription = 2048
	maxRead        = 256 << 10
	maxListed      = 200
)

// Skill is one revision of an installed Skill.
type Skill struct {
	// Key stands for it in a Bot's choice.
	Key               string
	Name, Description string
	// Folder holds SKILL.md and its companions.
	Folder string
	// ByHandOnly means that the model is not told of it, so that only a Message that begins with /NAME runs it.
	ByHandOnly bool
}

// Set is a Bot's Skills that were enabled at one moment. Their files stay as they are until it is released.
type Set struct {
	// Revision differs between Sets that do.
	Revision string
	Skills   []Skill

	library *Library
	records []record
}

// Hold returns the present Set for a choice. It never waits.
func (l *Library) Hold(choice store.PluginChoice) *Set {
	l.mu.Lock()
	defer l.mu.Unlock()
	s := &Set{library: l}
	for _, r := range l.records {
		if r.Enabled && choice.Has(r.key()) {
			s.Revision += r.Revision
			s.records = append(s.records, r)
			s.Skills = append(
				s.Skills,
				Skill{r.key(), r.Name, fmt.Sprintf("%.*s", maxDescription, r.Description), l.folder(r), r.ByHandOnly},
			)
		}
	}
	l.hold(s.records)
	return s
}

// Release may be called once.
func (s *Set) Release() {
	if len(s.records) > 0 {
		s.library.release(s.records)
	}
}

// hold needs mu.
func (l *Library) hold(records []record) {
	for _, r := range records {
		l.holds[r.Revision]++
	}
}

func (l *Library) release(records []record) {
	var unused []string
	l.mu.Lock()
	for _, r := range records {
		l.holds[r.Revision]--
		if l.holds[r.Revision] == 0 {
			delete(l.holds, r.Revision)
			unused = append(unused, r.Revision)
		}
	}
	l.mu.Unlock()
	for _, revision := range unused {
		discard(filepath.Join(l.revisions(), revision))
	}
}

// Find takes the name in any case. Its error is for the model.
func (s *Set) Find(name string) (Skill, error) {
	i := slices.IndexFunc(s.Skills, func(skill Skill) bool { return slug(skill.Name) == slug(name) })
	if i < 0 {
		return Skill{}, fmt.Errorf("No Skill named %q is enabled.", name)
	}
	return s.Skills[i], nil
}

// Read returns text for the model: a companion file, or for "" the Skill's instructions with its folder and a list of
// its files. The name may be in any case.
func (s *Set) Read(name, file string) (string, error) {
	skill, err := s.Find(name)
	if err != nil {
		return "", err
	}
	path := filepath.Clean(strings.TrimPrefix(cmp.Or(file, mainFile), skill.Folder+"/"))
	if !filepath.IsLocal(path) {
		return "", fmt.Errorf("%q is outside the Skill's folder. Give a path relative to %s.", file, skill.Folder)
	}
	root, err := os.OpenRoot(skill.Folder)
	if err != nil {
		return "", fmt.Errorf("The files of %s cannot be read: %w", skill.Name, err)
	}
	defer root.Close()
	data, err := readStart(root.OpenFile, path, maxMain)
	if err != nil {
		return "", fmt.Errorf("%s cannot be read: %w\n%s", path, err, companions(root.FS()))
	}
	text, full := decode(data), filepath.Join(skill.Folder, path)
	if isBinary(text) || path != mainFile && strings.Contains(text, "\x00") {
		return "", fmt.Errorf("%s is not text. Use it by its path: %s", path, full)
	}
	if file == "" {
		_, text, _ = split(text)
		text = strings.TrimSpace(text)
	}
	if len(text) > maxRead {
		text = strings.ToValidUTF8(text[:maxRead], "") + "\n[Cut short. The whole file is " + full + "]"
	}
	if file != "" {
		return text, nil
	}
	return fmt.Sprintf("Skill: %s\nDescription: %s\nFolder: %s\nRelative paths below start from that folder.\n%s\n%s\n",
		skill.Name, skill.Description, skill.Folder, companions(root.FS()), text), nil
}

func companions(folder fs.FS) string {
	var paths []string
	for _, f := range filesIn(folder) {
		if f.Path != mainFile {
			paths = append(paths, f.Path)
		}
	}
	if len(paths) == 0 {
		return ""
	}
	if len(paths) > maxListed {
		paths = append(paths[:maxListed], fmt.Sprintf("and %d more", len(paths)-maxListed))
	}
	return "Files:\n- " + strings.Join(paths, "\n- ") + "\n"
}
