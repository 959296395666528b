package snapshot

import (
	"encoding/binary"
	"io/fs"
	"maps"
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

// HasContent reports whether it is a file or a link that has been stored.
func (e Entry) HasContent() bool { return e.Kind == File || e.Kind == Link }

// Encode returns the form in which it is stored.
func (e Entry) Encode() string { return string(e.appendTo(nil)) }

// Decode reads the result of [Entry.Encode]. Anything shorter is Absent.
func Decode(encoded string) (e Entry) {
	if len(encoded) >= encodedSize {
		e.Kind, e.Ignored = Kind(encoded[0]), encoded[1] != 0
		e.Mode = fs.FileMode(binary.BigEndian.Uint32([]byte(encoded[2:6])))
		copy(e.Hash[:], encoded[6:])
	}
	return e
}

const encodedSize = 6 + len(Hash{})

func (e Entry) appendTo(encoded []byte) []byte {
	ignored := byte(0)
	if e.Ignored {
		ignored = 1
	}
	encoded = append(encoded, byte(e.Kind), ignored)
	encoded = binary.BigEndian.AppendUint32(encoded, uint32(e.Mode))
	return append(encoded, e.Hash[:]...)
}

// list has what is in a folder, by name. It is stored as each Entry in order, followed by its name and a zero.
type list map[string]Entry

func (l list) encode() (encoded []byte) {
	for _, name := range slices.Sorted(maps.Keys(l)) {
		encoded = l[name].appendTo(encoded)
		encoded = append(encoded, name...)
		encoded = append(encoded, 0)
	}
	return encoded
}

// put replaces an entry. A folder keeps what is in it, and gives way only if that is nothing.
func (l list) put(name string, wanted Entry) {
	present := l[name]
	switch {
	case present.Kind == Folder && wanted.Kind == Folder:
		present.Mode = wanted.Mode
		l[name] = present
	case present.Kind == Folder && present.Hash != Empty:
	case wanted.Kind == Folder:
		l[name] = Entry{Kind: Folder, Mode: wanted.Mode, Hash: Empty}
	case wanted.Kind == Absent:
		delete(l, name)
	default:
		l[name] = wanted
	}
}

// list is empty for anything but a folder.
func (s *Store) list(folder Entry) (list, error) {
	if folder.Kind != Folder || folder.Hash == Empty {
		return nil, nil
	}
	content, err := s.Read(folder.Hash)
	entries := list{}
	for encoded := string(content); len(encoded) > encodedSize; {
		name, rest, _ := strings.Cut(encoded[encodedSize:], "\x00")
		entries[name], encoded = Decode(encoded), rest
	}
	return entries, err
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
