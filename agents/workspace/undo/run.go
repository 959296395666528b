package undo

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"

	"omacrew/agents/workspace/snapshot"
)

// Outcome is what an undo has come to.
type Outcome struct {
	// Changes are those that it has made.
	Changes []snapshot.Change
	// Conflicts has those of the plan, and the paths that have changed since that was made or could not be written.
	Conflicts []string
}

// Run carries out the plan, and stops at the first failure, such as a full disk. The Outcome holds even then. Each path
// is looked at again just before it is replaced, so Run can be repeated, and overwrites nothing that the store lacks.
func (j *Journal) Run() (Outcome, error) {
	root, err := os.OpenRoot(j.Folder)
	if err != nil {
		return Outcome{}, err
	}
	defer root.Close()
	w := writer{Journal: j, root: root}
	for _, step := range j.Plan.Steps {
		w.clearScratch(step.Path)
	}
	for _, step := range inOrder(j.Plan.Steps) {
		err = w.apply(step)
		if err != nil {
			w.clearScratch(step.Path)
			break
		}
	}
	return w.outcome(), err
}

// inOrder breaks steps into those that are done at one stroke. Deleting comes late, unless it makes room. Folders get their
// modes last, since one may not allow writing.
func inOrder(steps []snapshot.Change) []snapshot.Change {
	var room, writes, deletions, modes []snapshot.Change
	replaced := map[string]bool{}
	for _, step := range steps {
		wasFolder, isFolder := step.Before.Kind == snapshot.Folder, step.After.Kind == snapshot.Folder
		if step.After.Kind == snapshot.Absent && !replaced[path.Dir(step.Path)] {
			deletions = append(deletions, step)
			continue
		}
		if step.After.Kind == snapshot.Absent || step.Before.Kind != snapshot.Absent && wasFolder != isFolder {
			replaced[step.Path] = true
			room = append(room, snapshot.Change{Path: step.Path, Before: step.Before})
			step.Before = snapshot.Entry{}
		}
		switch {
		case isFolder && wasFolder:
			modes = append(modes, step)
		case isFolder:
			fresh := snapshot.Entry{Kind: snapshot.Folder, Mode: 0o700}
			writes = append(writes, snapshot.Change{Path: step.Path, After: fresh})
			modes = append(modes, snapshot.Change{Path: step.Path, Before: fresh, After: step.After})
		case step.After.Kind != snapshot.Absent:
			writes = append(writes, step)
		}
	}
	slices.Reverse(room)
	slices.Reverse(deletions)
	slices.Reverse(modes)
	return slices.Concat(room, writes, deletions, modes)
}

// writer works in the open folder of a Journal.
type writer struct {
	*Journal
	root *os.Root
}

// do gives tests their moment before an operation.
func (w writer) do(operation func() error) error {
	if w.pause != nil {
		if err := w.pause(); err != nil {
			return err
		}
	}
	return operation()
}

func (w writer) scratchBeside(name string) string { return path.Join(path.Dir(name), w.Scratch) }

func (w writer) clearScratch(name string) {
	if w.isReachable(name) {
		_ = w.root.Remove(w.scratchBeside(name)) // most often there is none
	}
}

// isReachable reports whether all that is above a path is folders. Through a link, another file would be changed.
func (w writer) isReachable(name string) bool {
	for above := path.Dir(name); above != "."; above = path.Dir(above) {
		if info, err := w.root.Lstat(above); err != nil || !info.IsDir() {
			return false
		}
	}
	return true
}

// present is Unkept for what cannot be read, which is the same as no step's side.
func (w writer) present(name string) snapshot.Entry {
	if !w.isReachable(name) {
		return snapshot.Entry{}
	}
	info, err := w.root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return snapshot.Entry{}
	}
	if err != nil {
		return snapshot.Entry{Kind: snapshot.Unkept}
	}
	entry := snapshot.Entry{Kind: snapshot.File, Mode: info.Mode().Perm()}
	switch {
	case info.IsDir():
		entry.Kind = snapshot.Folder
		return entry
	case info.Mode()&fs.ModeSymlink != 0:
		entry = snapshot.Entry{Kind: snapshot.Link}
	}
	// A merge may be as large as its two sides.
	content, err := snapshot.Content(w.root, name, entry.Kind, 2*snapshot.UsualLimits.File)
	if err != nil {
		return snapshot.Entry{Kind: snapshot.Unkept}
	}
	entry.Hash = sha256.Sum256(content)
	return entry
}

// apply passes over a step whose path is no longer as the plan found it.
func (w writer) apply(step snapshot.Change) error {
	isDue := func() bool { return w.isReachable(step.Path) && w.present(step.Path).Same(step.Before) }
	if step.After.HasContent() && isDue() {
		if err := w.writeScratch(step); err != nil {
			return err
		}
		defer w.syncFolderOf(step.Path)
	}
	return w.do(func() error {
		if !isDue() {
			w.clearScratch(step.Path)
			return nil
		}
		return w.put(step)
	})
}

func (w writer) put(step snapshot.Change) error {
	switch {
	case step.After.HasContent():
		return w.root.Rename(w.scratchBeside(step.Path), step.Path)
	case step.After.Kind == snapshot.Folder && step.Before.Kind == snapshot.Folder:
		return w.root.Chmod(step.Path, step.After.Mode)
	case step.After.Kind == snapshot.Folder:
		return w.root.Mkdir(step.Path, step.After.Mode)
	}
	if err := w.root.Remove(step.Path); !errors.Is(err, syscall.ENOTEMPTY) { // else it stays, for what else is in it
		return err
	}
	return nil
}

func (w writer) writeScratch(step snapshot.Change) error {
	content, err := w.store.Read(step.After.Hash)
	if err != nil {
		return err
	}
	name := w.scratchBeside(step.Path)
	if step.After.Kind == snapshot.Link {
		return w.do(func() error { return w.root.Symlink(string(content), name) })
	}
	file, err := w.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	return w.do(func() error {
		_, err := file.Write(content)
		return errors.Join(err, file.Chmod(step.After.Mode), file.Sync())
	})
}

// syncFolderOf makes a rename last. If that fails, a loss of power brings back the file as it was, which loses nothing.
func (w writer) syncFolderOf(name string) {
	if dir, err := w.root.Open(path.Dir(name)); err == nil {
		_ = dir.Sync()
		dir.Close()
	}
}

// outcome goes by what is there, so it is the same however often the run was cut short.
func (w writer) outcome() Outcome {
	outcome := Outcome{Conflicts: slices.Clone(w.Plan.Conflicts)}
	for _, step := range w.Plan.Steps {
		now := w.present(step.Path)
		isHalfway := now.Kind == snapshot.Absent || now.Kind == snapshot.Folder && step.After.Kind == snapshot.Folder
		if !now.Same(step.Before) && (now.Same(step.After) || isHalfway) {
			outcome.Changes = append(outcome.Changes, snapshot.Change{Path: step.Path, Before: step.Before, After: now})
		}
		staysForOthers := now.Kind == snapshot.Folder && step.After.Kind == snapshot.Absent
		if !now.Same(step.After) && !staysForOthers {
			outcome.Conflicts = append(outcome.Conflicts, step.Path)
		}
	}
	slices.SortFunc(outcome.Conflicts, strings.Compare)
	return outcome
}
