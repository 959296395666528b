package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"omacrew/resources/i18n"
)

// maxLinks is as many as the kernel follows in one path.
const maxLinks = 40

// hop is a link that was followed.
type hop struct{ at, target string }

// follow resolves the links in a full path one name at a time. ReadLink returns "" for what is no link, or is missing.
func follow(path string, readLink func(path string) string) (resolved string, hops []hop, err error) {
	resolved = "/"
	for names := strings.Split(path, "/"); len(names) > 0; {
		next := filepath.Join(resolved, names[0])
		names = names[1:]
		target := readLink(next)
		if target == "" {
			resolved = next
			continue
		}
		hops = append(hops, hop{next, target})
		if len(hops) > maxLinks {
			return "", nil, &fs.PathError{Op: "open", Path: path, Err: syscall.ELOOP}
		}
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		names = append(strings.Split(target, "/"), names...)
	}
	return resolved, hops, nil
}

func linkOnHost(path string) string {
	target, _ := os.Readlink(path) // most are no links
	return target
}

// Resolve returns where a path of the Host really is, as far as it exists. It fails at a planted link.
func (l Limits) Resolve(path string) (string, error) {
	resolved, _, err := l.resolve(path)
	return resolved, err
}

// Resolved is [Limits.Resolve] for a path whose links are the person's.
func Resolved(path string) string {
	target, err := Limits{}.Resolve(path)
	if err != nil {
		return path
	}
	return target
}

func (l Limits) resolve(path string) (resolved string, hops []hop, err error) {
	resolved, hops, err = follow(path, linkOnHost)
	for _, hop := range hops {
		if l.Planted != nil && l.Planted(hop.at) {
			return "", nil, i18n.Errorf(
				"%s is a link in a folder that a Bot can write to. If you mean the folder that it leads to, choose %s.",
				hop.at, resolved)
		}
	}
	return resolved, hops, err
}

// openExactly fails if there is a link anywhere in the path.
func openExactly(path string, flags uint64) (*os.File, error) {
	how := unix.OpenHow{Flags: flags | unix.O_CLOEXEC, Resolve: unix.RESOLVE_NO_SYMLINKS}
	fd, err := unix.Openat2(unix.AT_FDCWD, path, &how)
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(fd), path), nil
}
