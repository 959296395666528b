package snapshot

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Change is what became of a path, which is relative to the folder.
type Change struct {
	Path          string
	Before, After Entry
}

// Compare lists what differs between two snapshots, each folder before what is in it. It leaves out what is below an
// Unkept entry on either side, or a folder that was only ignored or no longer would seem deleted or new.
func (s *Store) Compare(before, after Entry) ([]Change, error) { return s.compare("", before, after) }

func (s *Store) compare(dir string, before, after Entry) (changes []Change, err error) {
	if before == after || before.Kind == Unkept || after.Kind == Unkept {
		return nil, nil
	}
	was, err := s.list(before)
	if err != nil {
		return nil, err
	}
	is, err := s.list(after)
	if err != nil {
		return nil, err
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(is))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		change := Change{Path: path.Join(dir, name), Before: was[name], After: is[name]}
		if !change.Before.Same(change.After) {
			changes = append(changes, change)
		}
		below, err := s.compare(change.Path, change.Before, change.After)
		if err != nil {
			return nil, err
		}
		changes = append(changes, below...)
	}
	return changes, nil
}

// With returns the snapshot that a folder would have after some changes. As on a disk, a folder stays while anything is
// left in it.
func (s *Store) With(folder Entry, changes []Change) (Entry, error) {
	inside, err := s.list(folder)
	if err != nil {
		return Entry{}, err
	}
	own, below := map[string]Entry{}, map[string][]Change{}
	for _, change := range changes {
		name, rest, isBelow := strings.Cut(change.Path, "/")
		if isBelow {
			below[name] = append(below[name], Change{Path: rest, After: change.After})
		} else {
			own[name] = change.After
		}
	}
	if inside == nil {
		inside = list{}
	}
	for name, changes := range below {
		inside[name], err = s.With(inside[name], changes)
		if err != nil {
			return Entry{}, err
		}
	}
	for name, wanted := range own {
		inside.put(name, wanted)
	}
	folder.Kind = Folder
	folder.Hash, err = s.Put(inside.encode())
	return folder, err
}
