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

	"omacrew/agents"
	"omacrew/computer/process"
	"omacrew/resources/i18n"
	"omacrew/store"
)

const (
	recentFolders = 8
	gitTimeout    = 5 * time.Second
)

// DefaultFolder is where a Bot's new Threads work.
func (c *Crew) DefaultFolder(bot store.Bot) string { return cmp.Or(bot.Folder, c.config.Workspace) }

// Folders is the folders that a Thread might work in, apart from the Shared Workspace. None is listed twice.
type Folders struct {
	Recent, Repositories []string
	// WithHistory are those where an Agent that some Bot runs on has Native Sessions to browse.
	WithHistory []string
}

// Folders lists the folders of recent Threads, those with Native Sessions, and the git repositories under the
// project roots.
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
	listed := func(folder string) bool {
		return folder == c.config.Workspace || slices.Contains(slices.Concat(found.Recent, found.WithHistory, found.Repositories), folder)
	}
	bots, failure := c.BotSummaries()
	for _, m := range c.members() {
		historian, ok := m.Agent.(agents.Historian)
		if ok && slices.ContainsFunc(bots, func(bot store.BotSummary) bool { return bot.Agent == m.ID() }) {
			found.WithHistory = append(found.WithHistory, slices.DeleteFunc(historian.HistoryFolders(ctx), listed)...)
		}
	}
	for _, root := range settings.ProjectRoots {
		root = expandHome(root)
		walk(ctx, root, func(path string, entry fs.DirEntry) (enter bool) {
			if entry.Type().IsRegular() {
				return false
			}
			_, err := os.Lstat(filepath.Join(path, ".git"))
			if err == nil && !listed(path) {
				found.Repositories = append(found.Repositories, path)
			}
			return err != nil || path == root // a home that is a repository of dotfiles still holds others
		})
	}
	return found, cmp.Or(err, failure)
}

// SetMoreFolders replaces the folders that a Thread works in besides its own, from its next Turn.
func (c *Crew) SetMoreFolders(threadID string, typed []string) error {
	return c.changeThread(threadID, func(thread store.Thread) error {
		folders, err := c.tidyMoreFolders(thread, typed)
		if err != nil {
			return err
		}
		return c.config.Store.SetMoreFolders(thread.ID, folders)
	})
}

// tidyMoreFolders checks only those that are new to the Thread.
func (c *Crew) tidyMoreFolders(thread store.Thread, typed []string) (folders []string, err error) {
	_, m, err := c.agentOf(thread.Bot)
	if err != nil || len(typed) == 0 {
		return nil, err
	}
	if !c.capabilities(m).MoreFolders {
		return nil, i18n.Errorf("%s works in one folder at a time.", m.Name())
	}
	for _, folder := range typed {
		if !slices.Contains(thread.MoreFolders, folder) {
			if folder, err = c.resolveFolder(folder); err != nil {
				return nil, err
			}
		}
		if folder != thread.Folder && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders, nil
}

// Branch is the git branch that is checked out in a folder, or "" if there is none.
func (c *Crew) Branch(ctx context.Context, folder string) string {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	name, _ := process.Run(ctx, process.Spec{Args: []string{"git", "branch", "--show-current"}, Env: c.config.Env(), Dir: folder})
	return strings.TrimSpace(string(name))
}
