package crew

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"time"

	"omacrew/store"
)

const maxThreadFiles = 30

// File is a file that a Bot has made or changed.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
}

// Files lists, the latest first, what a Thread's tools wrote, and what changed during its Turns in its folder or
// in the Shared Workspace, where downloads go. No Agent reports what its shell or a browser writes.
func (c *Crew) Files(ctx context.Context, threadID string) ([]File, error) {
	thread, err := c.FindThread(threadID)
	if err != nil {
		return nil, err
	}
	turns, err := c.Turns(thread.ID)
	if err != nil {
		return nil, err
	}
	written, err := c.WrittenFiles(thread.ID, maxThreadFiles)

	var files []File
	listed := map[string]bool{}
	consider := func(path string, wanted func(modified time.Time) bool) {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && !listed[path] && wanted(info.ModTime()) {
			files, listed[path] = append(files, File{path, info.Size(), info.ModTime()}), true
		}
	}
	for _, path := range written {
		consider(path, func(time.Time) bool { return true })
	}
	duringATurn := func(modified time.Time) bool {
		return slices.ContainsFunc(turns, func(turn store.Turn) bool {
			return !modified.Before(turn.Started.Local()) && (turn.Ended == 0 || !modified.After(turn.Ended.Local()))
		})
	}
	for _, root := range slices.Compact([]string{thread.Folder, c.config.Workspace}) {
		walk(ctx, root, func(path string, _ fs.DirEntry) bool {
			consider(path, duringATurn)
			return true
		})
	}
	slices.SortFunc(files, func(a, b File) int { return b.Modified.Compare(a.Modified) })
	return files[:min(len(files), maxThreadFiles)], err
}
