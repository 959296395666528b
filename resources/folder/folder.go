// Package folder measures and removes whole folders.
package folder

import (
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Size adds up the files below the paths, in bytes. It follows no link, and counts nothing that it cannot read.
func Size(paths ...string) (size int64) {
	for _, path := range paths {
		_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return nil //nolint:nilerr // the rest still counts
			}
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
			return nil
		})
	}
	return size
}

// Free is how many more bytes the disk of a path takes.
func Free(path string) (int64, error) {
	var disk unix.Statfs_t
	if err := unix.Statfs(path, &disk); err != nil {
		return 0, &fs.PathError{Op: "statfs", Path: path, Err: err}
	}
	return int64(disk.Bavail) * disk.Bsize, nil
}

// Remove is [os.RemoveAll] for a folder that may hold read-only ones, as Go's cache of modules does.
func Remove(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(below string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(below, 0o700) // the second try reports what still stands in the way
		}
		return nil
	})
	return os.RemoveAll(path)
}
