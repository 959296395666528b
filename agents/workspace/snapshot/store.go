// Package snapshot keeps what a folder holds at a moment, byte for byte, and says how two such moments differ. It needs no
// repository, and never looks into or writes to a .git.
//
// Contents are stored once each, under their hash, and so are the lists of folders. A snapshot is the hash of its top list.
package snapshot

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/klauspost/compress/s2"
	"golang.org/x/sys/unix"

	"omacrew/resources/folder"
	"omacrew/resources/i18n"
)

// Hash names some content, or a snapshot.
type Hash [sha256.Size]byte

// Empty is the Hash of an empty file, and of an empty folder.
var Empty = Hash(sha256.Sum256(nil))

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// Limits bound what is kept of one folder. Sizes are in bytes.
type Limits struct {
	// A larger file is only noted. IgnoredFile is for one that git ignores, which may be such as .env.
	File, IgnoredFile int64
	// A folder with more Files, or with more Bytes to keep, has no snapshot.
	Files, Bytes int64
	// FreeSpace is how much of the disk is left alone.
	FreeSpace int64
}

// UsualLimits are those of the app.
var UsualLimits = Limits{File: 10 << 20, IgnoredFile: 64 << 10, Files: 50_000, Bytes: 500 << 20, FreeSpace: 256 << 20}

// Store is safe for concurrent use, except for [Store.Prune]. Only one may have its folder open.
type Store struct {
	dir    string
	limits Limits
	looks  looks
}

// Open creates the folder if need be, and clears away what a kill has left in it.
func Open(dir string, limits Limits) (*Store, error) {
	s := &Store{dir: dir, limits: limits}
	s.looks = looks{dir: filepath.Join(dir, "looks"), latest: map[string]*node{}, busy: map[string]chan struct{}{}}
	if err := os.RemoveAll(s.scratch()); err != nil {
		return nil, err
	}
	return s, os.MkdirAll(s.scratch(), 0o700)
}

func (s *Store) scratch() string { return filepath.Join(s.dir, "scratch") }

func (s *Store) pathOf(hash Hash) string {
	name := hash.String()
	return filepath.Join(s.dir, name[:2], name[2:])
}

// Put stores content. It is safe from a loss of power only after [Store.Sync].
func (s *Store) Put(content []byte) (Hash, error) {
	hash := Hash(sha256.Sum256(content))
	path := s.pathOf(hash)
	if info, err := os.Lstat(path); err == nil && info.Size() > 0 {
		return hash, nil
	}
	if free, err := folder.Free(s.dir); err == nil && free-int64(len(content)) < s.limits.FreeSpace {
		return hash, i18n.Errorf("The disk is nearly full.")
	}
	file, err := os.CreateTemp(s.scratch(), "")
	if err != nil {
		return hash, err
	}
	_, err = file.Write(s2.Encode(nil, content))
	err = errors.Join(err, file.Close(), os.MkdirAll(filepath.Dir(path), 0o700))
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // or the next start does
	}
	return hash, err
}

// Read returns exactly what was stored, or fails.
func (s *Store) Read(hash Hash) ([]byte, error) {
	packed, err := os.ReadFile(s.pathOf(hash))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, s.lost(i18n.T("That version is no longer kept."))
	}
	if err != nil {
		return nil, err
	}
	content, err := s2.Decode(nil, packed)
	if err != nil || sha256.Sum256(content) != hash {
		_ = os.Remove(s.pathOf(hash)) // or it is found damaged again
		return nil, s.lost(i18n.T("The kept copy of that version is damaged."))
	}
	return content, nil
}

// LostError says that some content is not in the Store, or is not whole.
type LostError string

func (e LostError) Error() string { return string(e) }

// lost makes sure that the next snapshot which meets that content stores it afresh.
func (s *Store) lost(why string) error {
	s.looks.forgetAll()
	return LostError(why)
}

// Sync returns once all that has been stored is on the disk.
func (s *Store) Sync() error {
	dir, err := os.Open(s.dir)
	if err != nil {
		return err
	}
	defer dir.Close()
	return os.NewSyscallError("syncfs", unix.Syncfs(int(dir.Fd())))
}

// Rest frees the memory that makes later snapshots quick, and keeps that knowledge on the disk instead.
func (s *Store) Rest() error {
	if err := s.Sync(); err != nil { // or after a loss of power it would name contents that are not there
		return err
	}
	return s.looks.rest()
}

// Prune deletes all but what some entries hold, folders with everything in them. It also keeps the last snapshot of each
// folder that has had one since a moment. Nothing else may use the Store meanwhile.
func (s *Store) Prune(keep []Entry, since time.Time) error {
	if s.Rest() != nil { // as on a full disk, where pruning matters most
		s.looks.forgetAll()
	}
	latest, err := s.looks.since(since)
	if err != nil {
		return err
	}
	keep = slices.Concat(keep, latest)
	used := map[string]bool{}
	if err := s.mark(keep, used, map[Hash]bool{}); err != nil {
		return err
	}
	return filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case path == s.scratch() || path == s.looks.dir:
			return fs.SkipDir
		case entry.IsDir() || used[path]:
			return nil
		}
		return os.Remove(path)
	})
}

// mark tells the folders that it has entered from the paths in use, since a file may have the same bytes as a list.
func (s *Store) mark(entries []Entry, used map[string]bool, entered map[Hash]bool) error {
	for _, entry := range entries {
		used[s.pathOf(entry.Hash)] = true
		if entry.Kind != Folder || entered[entry.Hash] {
			continue
		}
		entered[entry.Hash] = true
		inside, err := s.list(entry)
		if _, isLost := errors.AsType[LostError](err); err != nil && !isLost {
			return err
		}
		for _, inner := range inside {
			if err := s.mark([]Entry{inner}, used, entered); err != nil {
				return err
			}
		}
	}
	return nil
}
