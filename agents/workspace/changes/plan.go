package changes

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/workspace/snapshot"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Request asks for an undo or a redo. Without a Turn it is for all those of the Thread or the Chain.
type Request struct {
	store.Work
	Redo bool
	// Files limits it to some, each by its absolute path or by that in its folder. One that may not be the Bot's work is
	// undone only if it is named here.
	Files []string
	// Hunk, from 1, limits an undo to one of a single file in a single Turn.
	Hunk int
}

// Action says what an undo or a redo does to a file.
type Action string

// The kinds of Action.
const (
	Revert Action = "revert"
	// Merge keeps what has been changed in the file since.
	Merge    Action = "merge"
	Delete   Action = "delete"
	Recreate Action = "recreate"
	Rename   Action = "rename"
)

// Step is what becomes of one file.
type Step struct {
	store.ChangedFile
	Action Action
}

// Plan is what an undo or a redo would do, or what it has done.
type Plan struct {
	Steps []Step
	// Conflicts stay as they are, since they have changed again in the same place or were never kept.
	Conflicts []store.ChangedFile
	// Doubtful have been left out, since they may not be the Bot's work.
	Doubtful []store.ChangedFile
	// Remarks say what else stays as it is.
	Remarks []string
}

// planner turns a Request into layers.
type planner struct {
	*shelf
	request Request
	record  store.Record
	layers  []*layer
	Plan
}

// choose finds the layers and their files.
func (p *planner) choose() error {
	p.layers = undoLayers(p.record)
	if p.request.Redo {
		p.layers = redoLayers(p.record)
	}
	if err := p.chooseFiles(); err != nil {
		return err
	}
	p.layers = slices.DeleteFunc(p.layers, func(l *layer) bool {
		remark := p.obstacleTo(l)
		if remark != "" && !slices.Contains(p.Remarks, remark) {
			p.Remarks = append(p.Remarks, remark)
		}
		return remark != "" || len(l.files) == 0
	})
	switch {
	case len(p.layers) > 0:
	case len(p.Remarks) > 0:
		return errors.New(strings.Join(p.Remarks, " "))
	case p.request.Redo:
		return i18n.Errorf("There is nothing to redo.")
	default:
		return i18n.Errorf("There is nothing to undo.")
	}
	if p.request.Hunk != 0 && (p.request.Redo || len(p.layers) > 1 || len(p.layers[0].files) > 1) {
		return i18n.Errorf("Only one hunk of one file in one Turn can be undone by itself.")
	}
	return nil
}

func (p *planner) obstacleTo(l *layer) string {
	if l.change.State != store.ChangeMissed && len(l.files) == 0 {
		return ""
	}
	if _, err := os.Stat(l.change.Folder); err != nil {
		return i18n.Sprintf("%s is no longer there.", l.change.Folder)
	}
	return remarkOn(l.change)
}

func (p *planner) chooseFiles() error {
	if len(p.request.Files) == 0 {
		return nil
	}
	named, err := Pick(p.record.Files, p.request.Files)
	chosen := paths{}
	for _, file := range named {
		chosen.add(file)
	}
	takeOut(p.layers, func(file store.ChangedFile) bool { return !chosen.has(file) })
	return err
}

// Pick returns the files that some paths name, each absolute or within its folder. One that is no file's names all that
// are in that folder. It fails for a path that names none.
func Pick(files []store.ChangedFile, typed []string) (picked []store.ChangedFile, err error) {
	// JSON replaces the bytes of a name that are not UTF-8, as a conversion to runes does.
	asTyped := func(path string) string { return string([]rune(filepath.Clean(path))) }
	named, below := map[string][]int{}, map[string][]int{}
	for i, file := range files {
		for _, name := range file.Paths() {
			for _, path := range []string{asTyped(name), asTyped(filepath.Join(file.Folder, name))} {
				named[path] = append(named[path], i)
				for dir := filepath.Dir(path); dir != "." && dir != "/"; dir = filepath.Dir(dir) {
					below[dir] = append(below[dir], i)
				}
			}
		}
	}
	var places []int
	for _, path := range typed {
		matches := named[asTyped(path)]
		if matches == nil {
			matches = below[asTyped(path)]
		}
		if matches == nil {
			return nil, i18n.Errorf("“%s” is not among the changed files.", path)
		}
		places = append(places, matches...)
	}
	slices.Sort(places)
	for _, i := range slices.Compact(places) {
		picked = append(picked, files[i])
	}
	return picked, nil
}

// doubts returns the files of which any change may not be the Bot's.
func (p *planner) doubts() map[string]store.Author {
	doubts := map[string]store.Author{}
	for _, l := range p.layers {
		for _, file := range l.files {
			if file.Author.IsDoubtful() && !p.request.Redo {
				doubts[file.FullPath()] = file.Author
			}
		}
	}
	return doubts
}

func (p *planner) leaveOutDoubtful() {
	doubts := p.doubts()
	p.Doubtful = takeOut(p.layers, func(file store.ChangedFile) bool { return doubts[file.FullPath()] != "" })
}

func (p *planner) folders() (folders []string) {
	for _, l := range p.layers {
		if !slices.Contains(folders, l.change.Folder) {
			folders = append(folders, l.change.Folder)
		}
	}
	return folders
}

// plan takes a snapshot of the present, and plans each layer.
func (p *planner) plan(ctx context.Context) (err error) {
	present := map[string]snapshot.Entry{}
	for _, folder := range p.folders() {
		present[folder], err = p.take(ctx, folder)
		if err != nil {
			return err
		}
	}
	for _, l := range p.layers {
		switch {
		case p.request.Redo:
		case p.request.Hunk != 0:
			err = l.readHunk(p.snapshots, p.request.Hunk)
		default:
			err = l.readTurn(p.snapshots, p.record.Undos)
		}
		if err != nil {
			return err
		}
	}
	p.Conflicts, err = planAll(p.snapshots, p.layers, present)
	p.listSteps()
	if slices.ContainsFunc(p.layers, func(l *layer) bool { return headOf(l.change.Folder) != l.change.Head }) {
		p.Remarks = append(p.Remarks, i18n.T("Git has made a commit or changed the branch since. That stays as it is."))
	}
	return err
}

// listSteps has one for each file, however many layers touch it.
func (p *planner) listSteps() {
	net, merged, doubts := map[string]snapshot.Change{}, paths{}, p.doubts()
	for _, l := range p.layers {
		wanted := map[string]snapshot.Entry{}
		for _, change := range l.made {
			wanted[change.Path] = change.Before
		}
		for _, step := range l.plan.Steps {
			path := filepath.Join(l.change.Folder, step.Path)
			merged[path] = merged[path] || step.After.Hash != wanted[step.Path].Hash
			if earlier, isKnown := net[path]; isKnown {
				step.Before = earlier.Before
			}
			net[path] = step
		}
	}
	listed := paths{}
	for _, l := range p.layers {
		for _, file := range l.files {
			path := file.FullPath()
			if !listed[path] {
				listed[path] = true
				file.Author = cmp.Or(doubts[path], file.Author)
				p.Steps = append(p.Steps, Step{file, actionOf(file, net[path], merged[path])})
			}
		}
	}
}

func actionOf(file store.ChangedFile, change snapshot.Change, isMerged bool) Action {
	before, after := asFile(change.Before).Kind, asFile(change.After).Kind
	switch {
	case before != after && file.OldPath != "":
		return Rename
	case before != after && after == snapshot.Absent:
		return Delete
	case before != after && before == snapshot.Absent:
		return Recreate
	case isMerged:
		return Merge
	}
	return Revert
}
