package sandbox

import (
	"io"
	"io/fs"
	"os"
	"syscall"
)

// This file lets us look at files as a program in the Box would. Its methods take full paths, and a nil Box.

// Open opens for reading what a program in the Box would find at a path, through links as well. It does not wait for
// the writer of a pipe. The error for anything outside matches [fs.ErrNotExist].
func (b *Box) Open(path string) (*os.File, error) {
	const flags = syscall.O_RDONLY | syscall.O_NONBLOCK | syscall.O_NOCTTY
	if b == nil {
		return os.OpenFile(path, flags, 0)
	}
	inside, above, found := b.find(path)
	if !found {
		return nil, &fs.PathError{Op: "open", Path: path, Err: syscall.ENOENT}
	}
	return openExactly(above.onHost(inside), flags)
}

// Stat describes what [Box.Open] would open.
func (b *Box) Stat(path string) (fs.FileInfo, error) {
	if b == nil {
		return os.Stat(path)
	}
	file, err := b.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

// Reads reports whether a path leads to the same in the Box as on the Host.
func (b *Box) Reads(path string) bool {
	if b == nil {
		return true
	}
	inside, above, found := b.find(path)
	return found && above.onHost(inside) == inside
}

// Writes reports whether a path lies in one of the folders that the Box was given.
func (b *Box) Writes(path string) bool {
	if b == nil {
		return true
	}
	_, above, found := b.find(path)
	return found && above.kind == given
}

// Target returns a path with its links resolved as in the Box, which must not be nil.
func (b *Box) Target(path string) string {
	inside, _, _ := b.find(path)
	return inside
}

// find resolves a path as the Box would, and reports whether it ends in a part of the Host.
func (b *Box) find(path string) (inside string, above mount, found bool) {
	inside, _, err := follow(path, func(path string) string {
		switch above, found := b.mountAbove(path); {
		case found && above.kind == link:
			return above.from
		case found && above.isOfHost():
			return linkOnHost(above.onHost(path))
		}
		return ""
	})
	above, found = b.mountAbove(inside)
	return inside, above, err == nil && found && above.isOfHost()
}

const maxSettings = 1 << 20

// ReadStart reads the first MiB of a file of settings on the Host. It returns nothing for one that cannot be read, and
// does not wait for a pipe.
func ReadStart(path string) string {
	file, err := (*Box)(nil).Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return ""
	}
	content, _ := io.ReadAll(io.LimitReader(file, maxSettings))
	return string(content)
}
