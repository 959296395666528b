package changes

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"omacrew/agents/workspace/checkout"
	"omacrew/store"
)

// File is one that a Bot has made or changed, as it is now.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
}

const maxFiles = 30

// Files lists, the latest first, those that are there of what a Thread's Turns have changed or its tools have written.
func (r *Reviews) Files(ctx context.Context, threadID string) ([]File, error) {
	thread, err := r.config.Store.FindThread(threadID)
	if err != nil {
		return nil, err
	}
	record, err := r.recorder.record(ctx, store.Work{Thread: thread.ID})
	if err != nil {
		return nil, err
	}
	paths, err := r.config.Store.WrittenFiles(thread.ID, maxFiles)
	for _, file := range record.Files {
		paths = append(paths, file.FullPath())
	}
	return latestOf(paths, os.Stat), err
}

// Results lists those of a Turn's files that are there to be opened, such as a download or a chart.
func (*Reviews) Results(review Review) []File {
	var paths []string
	for _, file := range review.Files {
		_, inRepository := checkout.TopOf(file.Folder)
		isDocument := file.Status == store.FileAdded && !inRepository &&
			slices.Contains([]string{".md", ".txt", ".html"}, filepath.Ext(file.Path))
		if !file.Undone && (isResult(file.Path) || isDocument) {
			paths = append(paths, file.FullPath())
		}
	}
	return latestOf(paths, os.Lstat)
}

func latestOf(paths []string, stat func(string) (fs.FileInfo, error)) (files []File) {
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if info, err := stat(path); err == nil && info.Mode().IsRegular() {
			files = append(files, File{path, info.Size(), info.ModTime()})
		}
	}
	slices.SortStableFunc(files, func(a, b File) int { return b.Modified.Compare(a.Modified) })
	return files[:min(len(files), maxFiles)]
}
