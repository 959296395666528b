package snapshot

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Kind says what is at a path.
type Kind uint8

// The kinds. Their numbers are stored.
const (
	Absent Kind = iota
	File
	Link
	Folder
	// Unkept is there, and has not been stored: a large or unreadable file, an ignored folder, a socket or the like. Nothing
	// is known of what is below it.
	Unkept
)

// Entry is what was at a path. A snapshot is the Entry of its folder.
type Entry struct {
	Kind Kind
	// Ignored means that git would ignore it.
	Ignored bool
	// Mode has only the permissions.
	Mode fs.FileMode
	// Hash is of a file's content, a link's target or a folder's list. That of an Unkept file changes when the file does.
	Hash Hash
}

// Same reports whether two entries need no change to become each other. For folders, that leaves out what is in them.
func (e Entry) Same(other Entry) bool {
	return e.Kind == other.Kind && e.Mode == other.Mode && (e.Kind == Folder || e.Hash == other.Hash)
}

// list has what is in a folder, by name. It is stored as each Entry in order, followed by its name and a zero.
type list map[string]Entry

func (l list) encode() (encoded []byte) {
	for _, name := range slices.Sorted(maps.Keys(l)) {
		entry, ignored := l[name], byte(0)
		if entry.Ignored {
			ignored = 1
		}
		encoded = append(encoded, byte(entry.Kind), ignored)
		encoded = binary.BigEndian.AppendUint32(encoded, uint32(entry.Mode))
		encoded = append(encoded, entry.Hash[:]...)
		encoded = append(encoded, name...)
		encoded = append(encoded, 0)
	}
	return encoded
}

// list is empty for anything but a folder.
func (s *Store) list(folder Entry) (list, error) {
	if folder.Kind != Folder {
		return nil, nil
	}
	encoded, err := s.Read(folder.Hash)
	entries := list{}
	for err == nil && len(encoded) > 0 {
		var entry Entry
		var size int
		size, err = binary.Decode(encoded, binary.BigEndian, &entry)
		name, rest, _ := bytes.Cut(encoded[size:], []byte{0})
		entries[string(name)], encoded = entry, rest
	}
	return entries, err
}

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

// Tree finds paths in one snapshot. It is not safe for concurrent use.
type Tree struct {
	store *Store
	top   Entry
	lists map[Hash]list
}

// Tree returns the Tree of a snapshot.
func (s *Store) Tree(top Entry) *Tree { return &Tree{store: s, top: top, lists: map[Hash]list{}} }

// At returns what is at a path. All that is below an Unkept entry is Unkept too.
func (t *Tree) At(path string) (Entry, error) {
	entry := t.top
	for name := range strings.SplitSeq(path, "/") {
		if entry.Kind == Unkept {
			break
		}
		inside, err := t.listOf(entry)
		if err != nil {
			return Entry{}, err
		}
		entry = inside[name]
	}
	return entry, nil
}

func (t *Tree) listOf(folder Entry) (inside list, err error) {
	if folder.Kind != Folder {
		return nil, nil
	}
	if t.lists[folder.Hash] == nil {
		inside, err = t.store.list(folder)
		if err != nil {
			return nil, err
		}
		t.lists[folder.Hash] = inside
	}
	return t.lists[folder.Hash], nil
}
