// Package folders finds the files that a Bot names in a reply. All of it waits on the disk.
package folders

import (
	"context"
	"io"
	"io/fs"
	"maps"
	"mime"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"omacrew/resources/i18n"
)

const (
	// maxSearched is how many names are looked at for a file whose folder was not given.
	maxSearched = 200_000
	// maxFileBytes is the largest file that is read.
	maxFileBytes = 32 << 20
)

// Source knows the folders of Threads.
type Source interface {
	FoldersOf(threads ...string) (own []string, private map[string]string, err error)
}

// Set is where the paths that a Bot names lie.
type Set struct {
	// Own has its folders, in the order in which a relative path is tried.
	Own []string
	// Private has the folders that its sandbox shows in place of the person's home and of /tmp, by those paths.
	Private map[string]string
}

// Of returns the read of the Set that some Threads have together.
func Of(source Source, threads ...string) func() (Set, error) {
	return func() (Set, error) {
		own, private, err := source.FoldersOf(threads...)
		return Set{own, private}, err
	}
}

// all has the outermost first, which is the one that the Bot cannot have replaced with a link.
func (s Set) all() []string {
	all := slices.AppendSeq(slices.Clone(s.Own), maps.Values(s.Private))
	slices.SortFunc(all, func(a, b string) int { return len(a) - len(b) })
	return all
}

// Target is what a name leads to.
type Target struct {
	// Path is absolute, and has no links.
	Path string
	Mode fs.FileMode
	// Viewed means that it is for another app than an editor: a folder, or by its name and its content a picture or a PDF.
	Viewed bool
	// Outside means that it lies outside the folders, and Disguised that its name does not say so.
	Outside, Disguised bool
}

// Find looks for a file or a folder by a name that may be relative, or only the end of a path.
func (s Set) Find(ctx context.Context, name string) (Target, error) {
	name = expandHome(name)
	path := s.locate(name)
	if path == "" && !filepath.IsAbs(name) && len(s.Own) > 0 {
		path = newestEndingIn(ctx, resolved(s.Own[0]), name)
	}
	actual := resolved(path)
	info, err := os.Stat(actual)
	if path == "" || err != nil {
		return Target{}, i18n.Errorf("“%s” was not found.", name)
	}
	outside := !slices.ContainsFunc(s.all(), func(folder string) bool { return within(actual, resolved(folder)) })
	return Target{
		Path: actual, Mode: info.Mode(), Viewed: info.IsDir() || info.Mode().IsRegular() && isPictureOrPDF(actual),
		Outside: outside, Disguised: outside && actual != strings.TrimSuffix(name, "/"),
	}, nil
}

// isPictureOrPDF wants the name and the content to agree, since desktops choose the app by either.
func isPictureOrPDF(path string) bool {
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, 512)) // all that DetectContentType looks at
	content := http.DetectContentType(start)
	isViewed := strings.HasPrefix(content, "image/") || content == "application/pdf"
	return isViewed && content == mime.TypeByExtension(strings.ToLower(filepath.Ext(path)))
}

// locate returns the first place where something has that name, or "".
func (s Set) locate(name string) string {
	if filepath.IsAbs(name) {
		return s.onHost(filepath.Clean(name))
	}
	for _, folder := range s.Own {
		path := filepath.Join(folder, name)
		_, err := os.Lstat(path)
		if err == nil {
			return path
		}
	}
	return ""
}

// onHost returns where the Bot's sandbox keeps a file of its own that it has at a path, or else the path.
func (s Set) onHost(path string) string {
	if slices.ContainsFunc(s.Own, func(folder string) bool { return within(path, folder) }) {
		return path
	}
	for seen, kept := range s.Private {
		own := filepath.Join(kept, strings.TrimPrefix(path, seen))
		_, err := os.Lstat(own)
		if within(path, seen) && err == nil {
			return own
		}
	}
	return path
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
func (s Set) Read(name string) ([]byte, error) {
	path := s.locate(expandHome(name))
	for _, folder := range s.all() {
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
