package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"omacrew/resources/folder"
)

// A restore is two folders of the data folder in turn, so that a crash at any point leaves it to be finished: while
// the first exists, what is there is moved aside, and while the second does, the backup is moved in.
const (
	stagedName   = "restore-staged"
	incomingName = "restore-incoming"
)

// restorable is all that a restore can replace. The database comes last, so that it is never there without the rest.
var restorable = []string{
	AttachmentsName,
	ReplaysName,
	SkillsName,
	SessionsName,
	WorkspaceName,
	CheckoutsName,
	DatabaseName,
}

// Stage hands over a folder from [NewScratch]. The next [Open] puts what it holds in place of the data folder's own.
func Stage(scratch, dir string) error {
	staged := filepath.Join(dir, stagedName)
	if err := folder.Remove(staged); err != nil {
		return err
	}
	return os.Rename(scratch, staged)
}

// finishRestore puts a staged backup in place, if there is one. What it replaces is kept.
func finishRestore(dir string) error {
	staged, incoming := filepath.Join(dir, stagedName), filepath.Join(dir, incomingName)
	if info, err := os.Stat(staged); err == nil {
		aside := filepath.Join(dir, CopiesName, "before-restore-"+info.ModTime().UTC().Format("20060102T150405.000Z"))
		if err := os.MkdirAll(aside, 0o700); err != nil {
			return err
		}
		replaced := slices.DeleteFunc(slices.Clone(restorable), func(name string) bool {
			_, err := os.Lstat(filepath.Join(staged, name))
			return err != nil
		})
		if err := moveAll(dir, aside, append(replaced, DatabaseName+"-shm", DatabaseName+"-wal")...); err != nil {
			return err
		}
		if err := os.Rename(staged, incoming); err != nil {
			return err
		}
	}
	if err := moveAll(incoming, dir, restorable...); err != nil {
		return err
	}
	return os.RemoveAll(incoming)
}

// moveAll passes over what is not there.
func moveAll(from, to string, names ...string) error {
	for _, name := range names {
		err := os.Rename(filepath.Join(from, name), filepath.Join(to, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
