package crew

import (
	"cmp"
	"context"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omacrew/computer/process"
	"omacrew/resources/i18n"
	"omacrew/store"
)

const (
	recentFolders = 8
	// A look through a folder goes this deep and sees this many names, so that it stays quick on a whole disk.
	walkDepth, walkNames = 3, 20_000
	maxThreadFiles       = 30
	gitTimeout           = 5 * time.Second
)

// DefaultFolder is where a Bot's new Threads work.
func (c *Crew) DefaultFolder(bot store.Bot) string { return cmp.Or(bot.Folder, c.config.Workspace) }

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(path, "~/")) {
		return home + path[1:]
	}
	return path
}

// ResolveFolder takes a path as people type or paste it, and returns it in full if it is a folder.
func ResolveFolder(typed string) (string, error) {
	path := strings.Trim(strings.TrimSpace(typed), `"'`)
	if link, err := url.Parse(path); err == nil && link.Scheme == "file" {
		path = link.Path
	}
	if _, err := os.Stat(typed); err == nil && filepath.IsAbs(typed) {
		path = typed // its name really has those quotes or spaces
	}
	if path = filepath.Clean(expandHome(path)); !filepath.IsAbs(path) {
		return "", i18n.Errorf("“%s” is not a full path. Begin it with / or ~/.", typed)
	}
	switch info, err := os.Stat(path); {
	case err != nil:
		return "", i18n.Errorf("There is no folder %s.", path)
	case !info.IsDir():
		return "", i18n.Errorf("%s is a file, not a folder.", path)
	}
	return path, nil
}

// Folders is the folders that a Thread might work in, apart from the Shared Workspace. None is listed twice.
type Folders struct{ Recent, Repositories []string }

// Folders lists the folders of recent Threads, and the git repositories under the project roots.
func (c *Crew) Folders(ctx context.Context) (found Folders, err error) {
	settings, err := c.Settings()
	if err != nil {
		return found, err
	}
	recent, err := c.RecentFolders(recentFolders + 1)
	found.Recent = slices.DeleteFunc(recent, func(folder string) bool {
		_, missing := os.Stat(folder)
		return missing != nil || folder == c.config.Workspace
	})
	for _, root := range settings.ProjectRoots {
		walk(ctx, expandHome(root), func(path string, entry fs.DirEntry) (enter bool) {
			if !entry.IsDir() {
				return false
			}
			_, err := os.Lstat(filepath.Join(path, ".git"))
			if err == nil && !slices.Contains(found.Recent, path) && !slices.Contains(found.Repositories, path) {
				found.Repositories = append(found.Repositories, path)
			}
			return err != nil
		})
	}
	return found, err
}

// walk visits root and what is near it, nearest first, apart from hidden and downloaded trees.
func walk(ctx context.Context, root string, visit func(path string, entry fs.DirEntry) (enter bool)) {
	info, err := os.Stat(root)
	if err != nil || !visit(root, fs.FileInfoToDirEntry(info)) {
		return
	}
	level, seen := []string{root}, 0
	for range walkDepth {
		var below []string
		for _, dir := range level {
			entries, _ := os.ReadDir(dir) // what cannot be read is not offered
			for _, entry := range entries {
				if seen++; seen > walkNames || ctx.Err() != nil {
					return
				}
				path, name := filepath.Join(dir, entry.Name()), entry.Name()
				if name[0] != '.' && name != "node_modules" && visit(path, entry) && entry.IsDir() {
					below = append(below, path)
				}
			}
		}
		level = below
	}
}

// Branch is the git branch that is checked out in a folder, or "" if there is none.
func (c *Crew) Branch(ctx context.Context, folder string) string {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	name, _ := process.Run(ctx, process.Spec{Args: []string{"git", "branch", "--show-current"}, Env: c.config.Env, Dir: folder})
	return strings.TrimSpace(string(name))
}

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
