package snapshot

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"omacrew/resources/i18n"
)

// stamp changes whenever a file's content may have.
type stamp struct {
	Inode             uint64
	Size              int64
	Modified, Changed unix.Timespec
}

// node is a name that a scan has met.
type node struct {
	Entry
	stamp stamp
	// stored means that Hash is known, and holds for as long as the stamp does.
	stored bool
	// A folder has what is inside it, and a digest of the rules by which that was judged to be ignored.
	inside map[string]*node
	rules  Hash
}

// scan looks at all of a folder before any file is read, so that one past the limits is refused quickly. It follows no
// link, even if a Bot swaps one in meanwhile.
type scan struct {
	ctx    context.Context
	stop   context.CancelCauseFunc
	limits Limits
	// helpers has a place for each further goroutine that may scan.
	helpers      chan struct{}
	files, bytes atomic.Int64
}

// folder fills in a node from an open folder, and closes that. Earlier is the same folder at the last scan, or empty.
func (s *scan) folder(n *node, fd int, names []string, above rules, earlier *node) {
	dir := os.NewFile(uintptr(fd), "")
	defer dir.Close()
	found, err := dir.Readdirnames(-1)
	if err != nil {
		n.Kind = Unkept
		return
	}
	if s.files.Add(int64(len(found))) > s.limits.Files {
		s.stop(i18n.Errorf("The folder has more than %d files.", s.limits.Files))
	}
	own := above.with(fd, names)
	n.inside, n.rules = make(map[string]*node, len(found)), own.digest
	var helping sync.WaitGroup
	defer helping.Wait()
	for _, name := range found {
		if s.ctx.Err() != nil {
			return
		}
		inner := lookAt(fd, name)
		if inner == nil {
			continue
		}
		n.inside[name] = inner
		before := earlier.inside[name]
		if before != nil && before.Kind == inner.Kind && earlier.rules == own.digest {
			inner.Ignored = before.Ignored
		} else {
			inner.Ignored = own.ignore(append(slices.Clip(names), name), inner.Kind == Folder)
		}
		switch {
		case inner.Kind == Folder && (inner.Ignored || name == ".git"):
			inner.Entry = Entry{Kind: Unkept, Ignored: true}
		case inner.Kind == Folder:
			s.share(&helping, func() { s.enter(inner, fd, append(slices.Clip(names), name), own, before) })
		case name == ".git": // it leads git to a repository elsewhere
			inner.Entry = Entry{Kind: Unkept, Ignored: true}
		default:
			s.file(inner, before)
		}
	}
}

// share does work beside the caller if a core is free, and otherwise at once.
func (s *scan) share(helping *sync.WaitGroup, work func()) {
	select {
	case s.helpers <- struct{}{}:
		helping.Go(func() {
			work()
			<-s.helpers
		})
	default:
		work()
	}
}

func (s *scan) enter(n *node, parent int, names []string, above rules, earlier *node) {
	fd, err := unix.Openat(parent, names[len(names)-1], unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		n.Kind = Unkept
		return
	}
	if earlier == nil {
		earlier = &node{}
	}
	s.folder(n, fd, names, above, earlier)
}

// file decides whether a file or a link is to be kept, and takes its hash from the last scan if that still holds.
func (s *scan) file(n, before *node) {
	size := n.stamp.Size
	switch {
	case n.Kind == Unkept:
	case size > s.limits.File || n.Ignored && size > s.limits.IgnoredFile:
		n.leaveOut()
	case s.bytes.Add(size) > s.limits.Bytes:
		s.stop(i18n.Errorf("The folder has more than %d MiB.", s.limits.Bytes>>20))
	case before != nil && before.stored && before.stamp == n.stamp:
		n.Hash, n.stored = before.Hash, true
	}
}

// lookAt returns nil for a name that has gone.
func lookAt(dir int, name string) *node {
	var stat unix.Stat_t
	if err := unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW); err == unix.ENOENT {
		return nil
	}
	n := &node{stamp: stamp{stat.Ino, stat.Size, stat.Mtim, stat.Ctim}}
	switch mode := fs.FileMode(stat.Mode).Perm(); stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		n.Kind, n.Mode = File, mode
	case unix.S_IFDIR:
		n.Kind, n.Mode = Folder, mode
	case unix.S_IFLNK:
		n.Kind = Link
	default:
		n.Kind = Unkept
	}
	return n
}
