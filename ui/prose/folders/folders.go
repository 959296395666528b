// Package folders finds the files that a Bot names in a reply. All of it waits on the disk.
package folders

import (
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
)

const (
	// maxSearched is how many names are looked at for a file whose folder was not given.
	maxSearched = 200_000
	// maxFileBytes is the largest file that is read.
	maxFileBytes = 32 << 20
)

// List has a Bot's own folders, in the order in which a relative path is tried.
type List []string

// Of returns the folders that a Bot has in a Thread. Shared is the Shared Workspace.
func Of(bot store.Bot, thread store.Thread, shared string) List {
	all := slices.Concat(List{thread.Folder}, List(thread.MoreFolders), List(bot.Shared), List{shared})
	return slices.DeleteFunc(all, func(folder string) bool { return folder == "" })
}

// Target is what a name leads to.
type Target struct {
	// Path is absolute, and has no links.
	Path string
	Mode fs.FileMode
	// Disguised means that it lies outside the folders although its name does not say so.
	Disguised bool
}

// Find looks for a file or a folder by a name that may be relative, or only the end of a path.
func (l List) Find(ctx context.Context, name string) (Target, error) {
	name = expandHome(name)
	path := l.locate(name)
	if path == "" && !filepath.IsAbs(name) && len(l) > 0 {
		path = newestEndingIn(ctx, resolved(l[0]), name)
	}
	actual := resolved(path)
	info, err := os.Stat(actual)
	if path == "" || err != nil {
		return Target{}, i18n.Errorf("“%s” was not found.", name)
	}
	inside := slices.ContainsFunc(l, func(folder string) bool { return within(actual, resolved(folder)) })
	return Target{Path: actual, Mode: info.Mode(), Disguised: !inside && actual != strings.TrimSuffix(name, "/")}, nil
}

// locate returns the first place where something has that name, or "".
func (l List) locate(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	for _, folder := range l {
		path := filepath.Join(folder, name)
		_, err := os.Lstat(path)
		if err == nil {
			return path
		}
	}
	return ""
}

// newestEndingIn takes the latest of several files, since a Bot mostly speaks of one that it has just changed.
func newestEndingIn(ctx context.Context, folder, name string) (found string) {
	ending, searched := "/"+filepath.Clean(name), 0
	var newest time.Time
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error { // it returns no error
		searched++
		switch {
		case searched > maxSearched || ctx.Err() != nil:
			return fs.SkipAll
		case err != nil || path == folder:
			return nil
		case entry.IsDir() && (entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !strings.HasSuffix(path, ending):
			return nil
		}
		info, err := entry.Info()
		if err == nil && (found == "" || info.ModTime().After(newest)) {
			found, newest = path, info.ModTime()
		}
		return nil
	})
	return found
}

// Read returns the content of a file in one of the folders. It follows no link and no ".." that leads out of them.
func (l List) Read(name string) ([]byte, error) {
	path := l.locate(expandHome(name))
	// The outermost folder is the one that the Bot cannot have replaced with a link.
	for _, folder := range slices.SortedFunc(slices.Values(l), func(a, b string) int { return len(a) - len(b) }) {
		if within(path, folder) {
			return readIn(folder, strings.TrimPrefix(path[len(folder):], "/"))
		}
	}
	return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
}

func readIn(folder, name string) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0) // a pipe would wait
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrInvalid}
	}
	return io.ReadAll(io.LimitReader(file, maxFileBytes))
}

func expandHome(name string) string {
	below, inHome := strings.CutPrefix(name, "~/")
	if inHome {
		return filepath.Join(os.Getenv("HOME"), below)
	}
	return name
}

// resolved returns a path without links, or "" if it leads nowhere.
func resolved(path string) string {
	actual, _ := filepath.EvalSymlinks(path) // which is empty on an error
	return actual
}

func within(path, folder string) bool {
	return folder != "" && strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}
