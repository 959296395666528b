package crew

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omacrew/computer/process"
	"omacrew/store"
)

const (
	recentFolders = 8
	gitTimeout    = 5 * time.Second
)

// DefaultFolder is where a Bot's new Threads work.
func (c *Crew) DefaultFolder(bot store.Bot) string { return cmp.Or(bot.Folder, c.config.Workspace) }

// Folders is the folders that a Thread might work in, apart from the Shared Workspace. None is listed twice.
type Folders struct{ Recent, Repositories []string }

// Folders lists the folders of recent Threads, and the git repositories under the project roots.
func (c *Crew) Folders(ctx context.Context) (found Folders, err error) {
	settings, err := c.Settings()
	if err != nil {
		return found, err
	}
	recent, err := c.RecentFolders(4 * recentFolders) // worktrees come and go
	recent = slices.DeleteFunc(recent, func(folder string) bool {
		_, missing := os.Stat(folder)
		return missing != nil || folder == c.config.Workspace
	})
	found.Recent = recent[:min(len(recent), recentFolders)]
	for _, root := range settings.ProjectRoots {
		root = expandHome(root)
		walk(ctx, root, func(path string, entry fs.DirEntry) (enter bool) {
			if entry.Type().IsRegular() {
				return false
			}
			_, err := os.Lstat(filepath.Join(path, ".git"))
			if err == nil && path != c.config.Workspace && !slices.Contains(found.Recent, path) && !slices.Contains(found.Repositories, path) {
				found.Repositories = append(found.Repositories, path)
			}
			return err != nil || path == root // a home that is a repository of dotfiles still holds others
		})
	}
	return found, err
}

// Branch is the git branch that is checked out in a folder, or "" if there is none.
func (c *Crew) Branch(ctx context.Context, folder string) string {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	name, _ := process.Run(ctx, process.Spec{Args: []string{"git", "branch", "--show-current"}, Env: c.config.Env, Dir: folder})
	return strings.TrimSpace(string(name))
}
