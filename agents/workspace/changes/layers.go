package changes

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/workspace/diff"
	"omacrew/agents/workspace/snapshot"
	"omacrew/agents/workspace/undo"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// layer is what is taken back at one stroke: a Turn's work in one folder, or for a redo one undo of that. Layers come off
// the latest first.
type layer struct {
	change store.Change
	// batch names the undo that a redo takes back.
	batch string
	// made has all that was done then. Files are those of it that are to be taken back, out of total.
	made  []snapshot.Change
	files []store.ChangedFile
	total int
	plan  undo.Plan
}

// place is a path within a Change.
type place struct {
	change int64
	path   string
}

// touchedByUndos returns a test of whether a file has something to redo.
func touchedByUndos(record store.Record) func(store.ChangedFile) bool {
	touched := map[place]bool{}
	for _, step := range record.Undos {
		touched[place{step.Change, step.Path}] = true
	}
	return func(file store.ChangedFile) bool {
		return file.HasUndo() || touched[place{file.Change, file.Path}] || touched[place{file.Change, file.OldPath}]
	}
}

func undoLayers(record store.Record) (layers []*layer) {
	for _, change := range slices.Backward(record.Changes) {
		l := &layer{change: change}
		for _, file := range record.Files {
			if file.Change == change.ID && !file.Undone {
				l.files = append(l.files, file)
			}
		}
		l.total = len(l.files)
		layers = append(layers, l)
	}
	return layers
}

// redoLayers has one for each undo, and first one for the files whose undo had nothing to do.
func redoLayers(record store.Record) (layers []*layer) {
	changes, ofBatch, batchesOf := map[int64]store.Change{}, map[string]*layer{}, map[place][]string{}
	for _, change := range record.Changes {
		changes[change.ID] = change
	}
	for _, step := range record.Undos {
		if ofBatch[step.Batch] == nil {
			ofBatch[step.Batch] = &layer{change: changes[step.Change], batch: step.Batch}
			layers = append(layers, ofBatch[step.Batch])
		}
		l, at := ofBatch[step.Batch], place{step.Change, step.Path}
		l.made = append(
			l.made,
			snapshot.Change{Path: step.Path, Before: entryOf(step.Before), After: entryOf(step.After)},
		)
		batchesOf[at] = append(batchesOf[at], step.Batch)
	}
	for _, file := range record.Files {
		batches := slices.Concat(batchesOf[place{file.Change, file.Path}], batchesOf[place{file.Change, file.OldPath}])
		slices.Sort(batches)
		for _, batch := range slices.Compact(batches) {
			ofBatch[batch].files = append(ofBatch[batch].files, file)
			ofBatch[batch].total++
		}
		if len(batches) == 0 && file.HasUndo() {
			layers = append(layers, &layer{change: changes[file.Change], files: []store.ChangedFile{file}})
		}
	}
	slices.Reverse(layers)
	return layers
}

// readTurn fills in what the Turn has made, less the hunks that are undone already.
func (l *layer) readTurn(snapshots *snapshot.Store, undos []store.UndoStep) (err error) {
	l.made, err = snapshots.Compare(entryOf(l.change.Before), entryOf(l.change.After))
	stepsOf := map[string][]store.UndoStep{}
	for _, step := range undos {
		if step.Change == l.change.ID {
			stepsOf[step.Path] = append(stepsOf[step.Path], step)
		}
	}
	for i := range l.made {
		change := &l.made[i]
		for _, step := range stepsOf[change.Path] {
			if change.After.Kind == snapshot.File && change.After.Same(entryOf(step.Before)) {
				change.After = entryOf(step.After)
			}
		}
	}
	return err
}

// readHunk makes the layer, which has one file, about one hunk of that alone.
func (l *layer) readHunk(snapshots *snapshot.Store, number int) error {
	file := l.files[0]
	before, err := contentOf(snapshots, file.Before)
	if err != nil {
		return err
	}
	after, err := contentOf(snapshots, file.After)
	if err != nil {
		return err
	}
	d := diff.Compare(string(before), string(after))
	if !HasHunks(file) || number < 1 || number > len(d.Hunks) {
		return i18n.Errorf("%s has no hunk %d.", file.Path, number)
	}
	without := entryOf(file.After)
	without.Hash, err = snapshots.Put([]byte(d.Without(d.Hunks[number-1])))
	l.made = []snapshot.Change{{Path: file.Path, Before: without, After: entryOf(file.After)}}
	l.files[0].OldPath = ""
	return err
}

// HasHunks reports whether parts of a file can be undone singly.
func HasHunks(file store.ChangedFile) bool {
	return file.Form == store.TextFile &&
		entryOf(file.Before).Kind == snapshot.File && entryOf(file.After).Kind == snapshot.File
}

// chosen returns the changes to the layer's files, and to the folders that hold them. With all of its files, empty folders
// are included too.
func (l *layer) chosen() (changes []snapshot.Change) {
	isFile, holdsFile := map[string]bool{}, map[string]bool{}
	for _, file := range l.files {
		for _, name := range file.Paths() {
			isFile[name] = true
			for above := path.Dir(name); above != "."; above = path.Dir(above) {
				holdsFile[above] = true
			}
		}
	}
	for _, change := range l.made {
		isOnlyFolder := asFile(change.Before).Kind == snapshot.Absent && asFile(change.After).Kind == snapshot.Absent
		if isFile[change.Path] || isOnlyFolder && (holdsFile[change.Path] || len(l.files) == l.total) {
			changes = append(changes, change)
		}
	}
	return changes
}

// paths is a set of absolute ones.
type paths map[string]bool

func (p paths) add(file store.ChangedFile) {
	for _, name := range file.Paths() {
		p[filepath.Join(file.Folder, name)] = true
	}
}

func (p paths) has(file store.ChangedFile) bool {
	return slices.ContainsFunc(file.Paths(), func(name string) bool { return p[filepath.Join(file.Folder, name)] })
}

// takeOut removes the files that match from all layers, and returns each once.
func takeOut(layers []*layer, matches func(store.ChangedFile) bool) (removed []store.ChangedFile) {
	seen := paths{}
	for _, l := range layers {
		l.files = slices.DeleteFunc(l.files, func(file store.ChangedFile) bool {
			if !matches(file) {
				return false
			}
			if !seen[file.FullPath()] {
				seen[file.FullPath()] = true
				removed = append(removed, file)
			}
			return true
		})
	}
	return removed
}

// planAll plans each layer on top of those before it. A file that conflicts in one is taken out of all, so that it stays
// untouched, and is returned.
func planAll(
	snapshots *snapshot.Store,
	layers []*layer,
	present map[string]snapshot.Entry,
) ([]store.ChangedFile, error) {
	var conflicts []store.ChangedFile
	for {
		future, conflicting := maps.Clone(present), paths{}
		for _, l := range layers {
			var err error
			folder := l.change.Folder
			l.plan, err = undo.NewPlan(snapshots, l.chosen(), future[folder])
			if err == nil && len(layers) > 1 {
				err = l.foresee(snapshots, future)
			}
			if err != nil {
				return nil, err
			}
			for _, name := range l.plan.Conflicts {
				conflicting[filepath.Join(folder, name)] = true
			}
		}
		more := takeOut(layers, conflicting.has)
		if len(more) == 0 {
			return conflicts, nil
		}
		conflicts = append(conflicts, more...)
	}
}

// foresee takes the layer's plan into the snapshots of its folder, and of any within or around that.
func (l *layer) foresee(snapshots *snapshot.Store, future map[string]snapshot.Entry) (err error) {
	for folder, top := range future {
		var steps []snapshot.Change
		for _, step := range l.plan.Steps {
			within, isWithin := strings.CutPrefix(filepath.Join(l.change.Folder, step.Path), folder+"/")
			if isWithin {
				steps = append(steps, snapshot.Change{Path: within, After: step.After})
			}
		}
		future[folder], err = snapshots.With(top, steps)
		if err != nil {
			return err
		}
	}
	return nil
}
