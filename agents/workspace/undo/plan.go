// Package undo takes changes back out of a folder, and leaves alone whatever has been done there since. To redo, undo the
// changes that an undo has made.
package undo

import (
	"path"
	"slices"
	"strings"

	"omacrew/agents/workspace/diff"
	"omacrew/agents/workspace/snapshot"
)

// Plan is what an undo would do.
type Plan struct {
	// Steps go from what is there now to what is to be, each folder before what is in it.
	Steps []snapshot.Change
	// Conflicts are the paths that stay as they are, because they have changed again or were never kept.
	Conflicts []string
}

// planner has what each path will be once the steps so far are done.
type planner struct {
	store   *snapshot.Store
	present *snapshot.Tree
	future  map[string]snapshot.Entry
	plan    Plan
}

// NewPlan plans to undo changes in a folder of which present is a fresh snapshot. It writes only to the store.
func NewPlan(store *snapshot.Store, changes []snapshot.Change, present snapshot.Entry) (Plan, error) {
	p := planner{store: store, present: store.Tree(present), future: map[string]snapshot.Entry{}}
	byPath := func(a, b snapshot.Change) int { return strings.Compare(a.Path, b.Path) }
	for _, change := range slices.SortedFunc(slices.Values(changes), byPath) {
		if err := p.add(change); err != nil {
			return Plan{}, err
		}
	}
	slices.SortFunc(p.plan.Steps, byPath)
	return p.plan, nil
}

func (p *planner) add(change snapshot.Change) error {
	now, err := p.present.At(change.Path)
	if err != nil {
		return err
	}
	wanted, possible, err := p.reverted(change, now)
	if err != nil || possible && wanted.Same(now) {
		return err
	}
	if possible && wanted.Kind != snapshot.Absent {
		possible, err = p.makeFolder(path.Dir(change.Path))
	}
	if !possible {
		p.plan.Conflicts = append(p.plan.Conflicts, change.Path)
		return err
	}
	p.step(change.Path, now, wanted)
	return nil
}

func (p *planner) step(name string, from, to snapshot.Entry) {
	p.plan.Steps = append(p.plan.Steps, snapshot.Change{Path: name, Before: from, After: to})
	p.future[name] = to
}

// makeFolder plans for a folder that is missing. It reports false if something else is in the way.
func (p *planner) makeFolder(name string) (possible bool, err error) {
	if name == "." {
		return true, nil
	}
	if planned, isPlanned := p.future[name]; isPlanned {
		return planned.Kind == snapshot.Folder, nil
	}
	now, err := p.present.At(name)
	if err != nil || now.Kind != snapshot.Absent {
		return now.Kind == snapshot.Folder, err
	}
	possible, err = p.makeFolder(path.Dir(name))
	if possible {
		// Its own mode is not known, and what goes in may have been private.
		p.step(name, now, snapshot.Entry{Kind: snapshot.Folder, Mode: 0o700})
	}
	return possible, err
}

// reverted is what a path would be now had the change never been made, if that can be known.
func (p *planner) reverted(change snapshot.Change, now snapshot.Entry) (_ snapshot.Entry, possible bool, err error) {
	before, after := change.Before, change.After
	switch {
	case before.Kind == snapshot.Unkept || after.Kind == snapshot.Unkept || now.Kind == snapshot.Unkept:
		return now, false, nil
	case now.Same(after) || now.Same(before):
		return before, true, nil
	case now.Kind == snapshot.Folder && before.Kind == snapshot.Folder: // only its mode differs
		return now, true, nil
	case before.Kind != snapshot.File || after.Kind != snapshot.File || now.Kind != snapshot.File:
		return now, false, nil
	}
	if now.Mode == after.Mode {
		now.Mode = before.Mode
	}
	switch {
	case before.Hash == after.Hash || now.Hash == before.Hash:
	case now.Hash == after.Hash:
		now.Hash = before.Hash
	default:
		return p.merged(before, after, now)
	}
	return now, true, nil
}

func (p *planner) merged(before, after, now snapshot.Entry) (_ snapshot.Entry, possible bool, err error) {
	var texts []string
	for _, entry := range []snapshot.Entry{before, after, now} {
		content, err := p.store.Read(entry.Hash)
		if err != nil || !diff.IsText(content) {
			return now, false, err
		}
		texts = append(texts, string(content))
	}
	text, possible := diff.Merge(texts[1], texts[0], texts[2])
	if !possible {
		return now, false, nil
	}
	now.Hash, err = p.store.Put([]byte(text))
	return now, true, err
}
