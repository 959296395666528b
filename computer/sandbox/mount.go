package sandbox

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type kind int

const (
	// These two are part of the Host, at its own path.
	shown kind = iota
	given
	// bound is part of the Host too, but is meant to differ from what is around it.
	bound
	data
	empty
	link
)

// mount is one thing in a Box.
type mount struct {
	kind kind
	// at is its path in the Box. From is its path on the Host, or the target of a link.
	at, from string
	content  []byte
	mode     fs.FileMode
	writable bool
	// pinned means that it must not be possible to move it away by renaming a folder above it.
	pinned bool
}

func (m mount) isOfHost() bool { return m.kind == shown || m.kind == given || m.kind == bound }

// isIn reports whether m adds nothing to another mount.
func (m mount) isIn(outer mount) bool {
	if !Within(m.at, outer.at) || !outer.isOfHost() || outer.from != outer.at {
		return false
	}
	return m.kind == shown || m.kind == link || m.kind == given && outer.kind == given
}

// onHost returns where a path in or below m is on the Host.
func (m mount) onHost(path string) string {
	return filepath.Join(m.from, strings.TrimPrefix(path, m.at))
}

// mountAbove finds the innermost mount that has a path.
func (b *Box) mountAbove(path string) (above mount, found bool) {
	for _, m := range b.mounts {
		if Within(path, m.at) && len(m.at) > len(above.at) {
			above, found = m, true
		}
	}
	return above, found
}

// ordered lists the mounts with the outer ones first. It adds one for each writable folder above a pinned mount, since
// a mount point cannot be renamed.
func (b *Box) ordered() []mount {
	mounts := slices.Clone(b.mounts)
	for _, m := range b.mounts {
		for dir := filepath.Dir(m.at); m.pinned && dir != "/"; dir = filepath.Dir(dir) {
			above, found := b.mountAbove(dir)
			if found && above.at != dir && above.isOfHost() && above.writable {
				mounts = append(mounts, mount{kind: bound, at: dir, from: above.onHost(dir), writable: true})
			}
		}
	}
	slices.SortFunc(mounts, func(a, b mount) int { return cmp.Compare(a.at, b.at) })
	return slices.CompactFunc(mounts, func(a, b mount) bool { return a.at == b.at })
}

// ownFolderAbove finds the folder in which the place for a mount has to be made, if that is a lasting one of the
// sandbox's own, such as its home.
func (b *Box) ownFolderAbove(m mount) (mount, bool) {
	above, found := b.mountAbove(filepath.Dir(m.at))
	return above, found && above.kind == bound && above.writable && above.from != above.at
}

// makePlace makes a mount's place in a folder of the sandbox's own, and removes what a program has put in the way.
// Bubblewrap would make it too, but before version 0.12 it follows a link there to the Host.
func makePlace(own, m mount, isFolder bool) error {
	root, err := os.OpenRoot(own.from)
	if err != nil {
		return err
	}
	defer root.Close()
	names := strings.Split(strings.TrimPrefix(m.at, own.at+"/"), "/")
	for i := range names {
		path, isLast := filepath.Join(names[:i+1]...), i == len(names)-1
		switch {
		case isLast && m.kind == link:
			err = makeLink(root, path, m.from)
		case isLast && !isFolder:
			err = makeEntry(root, path, 0, func() error { return root.WriteFile(path, nil, 0o600) })
		default:
			err = makeEntry(root, path, fs.ModeDir, func() error { return root.Mkdir(path, 0o700) })
		}
		if err != nil && !errors.Is(err, fs.ErrExist) { // as when another program starts at the same time
			return err
		}
	}
	return nil
}

func makeEntry(root *os.Root, path string, wanted fs.FileMode, create func() error) error {
	info, err := root.Lstat(path)
	if err == nil && info.Mode().Type() == wanted {
		return nil
	}
	if err == nil {
		if err := root.RemoveAll(path); err != nil {
			return err
		}
	}
	return create()
}

func makeLink(root *os.Root, path, target string) error {
	if present, _ := root.Readlink(path); present == target {
		return nil
	}
	if err := root.RemoveAll(path); err != nil {
		return err
	}
	return root.Symlink(target, path)
}
