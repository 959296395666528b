package snapshot

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"omacrew/resources/i18n"
)

// clockTick is the coarsest step of a file system's times. A file that changed within the last one could change again and
// keep its stamp, so the next snapshot reads it again.
const clockTick = 2 * time.Second

// Take returns a snapshot of a folder. It refuses one that holds the Store itself, as a home does. What it has stored
// before ctx ends is not stored again by the next call. Calls for one folder take turns.
func (s *Store) Take(ctx context.Context, folder string) (Entry, error) {
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil {
		return Entry{}, err
	}
	if s.isIn(folder) {
		return Entry{}, i18n.Errorf("%s holds Omacrew’s own data.", folder)
	}
	release, err := s.looks.await(ctx, folder)
	if err != nil {
		return Entry{}, err
	}
	defer release()
	began := time.Now()
	top, err := s.scan(ctx, folder)
	if err != nil {
		return Entry{}, err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return Entry{}, err
	}
	defer root.Close()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	top.eachUnstored("", func(name string, n *node) {
		group.Go(func() error {
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			err := s.keep(root, name, n)
			n.stored = n.Kind != Unkept && began.Sub(time.Unix(n.stamp.Changed.Unix())) > clockTick
			return err
		})
	})
	if err := group.Wait(); err != nil {
		return Entry{}, err
	}
	if err := s.keepLists(top); err != nil {
		return Entry{}, err
	}
	s.looks.remember(folder, top)
	return top.Entry, nil
}

func (s *Store) isIn(folder string) bool {
	own, _ := filepath.EvalSymlinks(s.dir) // if it has gone, storing fails
	below, err := filepath.Rel(folder, own)
	return err == nil && filepath.IsLocal(below)
}

func (s *Store) scan(ctx context.Context, folder string) (*node, error) {
	fd, err := unix.Open(folder, unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: folder, Err: err}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	top := &node{Entry: Entry{Kind: Folder}}
	look := scan{ctx: ctx, stop: stop, limits: s.limits, helpers: make(chan struct{}, runtime.GOMAXPROCS(0)-1)}
	above, names := rulesAbove(folder)
	look.folder(top, fd, names, above, s.looks.last(folder))
	if top.Kind != Folder {
		return nil, i18n.Errorf("%s cannot be read.", folder)
	}
	return top, context.Cause(ctx)
}

func (n *node) eachUnstored(dir string, visit func(name string, n *node)) {
	for name, inner := range n.inside {
		switch {
		case inner.Kind == Folder:
			inner.eachUnstored(path.Join(dir, name), visit)
		case inner.Kind != Unkept && !inner.stored:
			visit(path.Join(dir, name), inner)
		}
	}
}

// leaveOut makes a file Unkept.
func (n *node) leaveOut() {
	n.Kind, n.Hash = Unkept, sha256.Sum256(fmt.Append(nil, n.stamp.Size, n.stamp.Modified))
}

// keep stores a file or a link. One that cannot be read, or has become something else since the scan, is left out.
func (s *Store) keep(root *os.Root, name string, n *node) error {
	content, err := Content(root, name, n.Kind, s.limits.File)
	if err != nil {
		n.leaveOut()
		return nil
	}
	n.Hash, err = s.Put(content)
	return err
}

// Content reads a file of at most that size, or the target of a link.
func Content(root *os.Root, name string, kind Kind, limit int64) ([]byte, error) {
	if kind == Link {
		target, err := root.Readlink(name)
		return []byte(target), err
	}
	file, err := root.OpenFile(name, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(err, fs.ErrInvalid)
	}
	content, err := io.ReadAll(io.LimitReader(file, limit+1))
	if int64(len(content)) > limit {
		return nil, unix.EFBIG
	}
	return content, err
}

func (s *Store) keepLists(folder *node) (err error) {
	entries := make(list, len(folder.inside))
	for name, inner := range folder.inside {
		if inner.Kind == Folder {
			if err := s.keepLists(inner); err != nil {
				return err
			}
		}
		entries[name] = inner.Entry
	}
	folder.Hash, err = s.Put(entries.encode())
	return err
}
