package snapshot

import (
	"context"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// List returns up to limit of the paths in a folder that its repository does not ignore, the shallowest first. That of a
// folder ends in a slash. It follows no link and reads no file but .gitignore.
func List(ctx context.Context, folder string, limit int) []string {
	root, err := unix.Open(folder, unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(root)
	above, top := rulesAbove(folder)
	var paths []string
	for pending := []unlisted{{rules: above}}; len(pending) > 0 && len(paths) < limit && ctx.Err() == nil; {
		found, inner := pending[0].list(root, top)
		paths = append(paths, found...)
		pending = append(pending[1:], inner...)
	}
	return paths[:min(len(paths), limit)]
}

// unlisted is a folder that is yet to be read, with the rules from above it.
type unlisted struct {
	path  string
	rules rules
}

// list reads it below root, which lies at top in its repository. One that cannot be read counts as empty.
func (u unlisted) list(root int, top []string) (paths []string, inner []unlisted) {
	how := &unix.OpenHow{
		Flags:   unix.O_DIRECTORY | unix.O_CLOEXEC,
		Resolve: unix.RESOLVE_BENEATH | unix.RESOLVE_NO_SYMLINKS,
	}
	fd, err := unix.Openat2(root, "./"+u.path, how)
	if err != nil {
		return nil, nil
	}
	dir := os.NewFile(uintptr(fd), u.path)
	defer dir.Close()
	entries, _ := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	names := slices.Concat(top, strings.FieldsFunc(u.path, func(r rune) bool { return r == '/' }))
	own := u.rules.with(fd, names)
	for _, entry := range entries {
		path := u.path + entry.Name()
		switch {
		case entry.Name() == ".git" || own.ignore(append(slices.Clip(names), entry.Name()), entry.IsDir()):
		case entry.IsDir():
			paths, inner = append(paths, path+"/"), append(inner, unlisted{path + "/", own})
		default:
			paths = append(paths, path)
		}
	}
	return paths, inner
}
