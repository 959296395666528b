package access

import (
	"os"
	"path/filepath"

	"omacrew/computer/sandbox"
	"omacrew/store"
)

// protectRepository keeps a sandbox from changing what the person's own git would run in a folder. That only deters,
// so package tripwire looks again after each Turn.
func (b *Boxes) protectRepository(box *sandbox.Box, folder string, mayLend func(gitDir string) bool) error {
	gitDir, own := filepath.Join(folder, ".git"), ""
	info, err := os.Lstat(gitDir)
	if err != nil {
		return nil //nolint:nilerr // most folders are no repository
	}
	if info.Mode().IsRegular() {
		box.Protect(gitDir)
		own = sandbox.WorktreeRecord(folder)
		gitDir = filepath.Dir(filepath.Dir(own))
		if own == "" || !mayLend(gitDir) || b.CheckFolder(store.Bot{}, gitDir) != nil {
			return nil
		}
		if _, err := box.Give(gitDir); err != nil {
			return err
		}
		for _, name := range []string{"commondir", "gitdir", "config.worktree"} {
			box.Protect(filepath.Join(own, name))
		}
	}
	protectGitDir(box, gitDir)
	// Git would take the other worktrees for gone, since it cannot see them, and prune their records.
	worktrees, _ := os.ReadDir(filepath.Join(gitDir, "worktrees"))
	for _, worktree := range worktrees {
		if record := filepath.Join(gitDir, "worktrees", worktree.Name()); record != own {
			box.Protect(record)
		}
	}
	return nil
}

func protectGitDir(box *sandbox.Box, gitDir string) {
	for _, name := range []string{"config", "config.worktree", "hooks"} {
		box.Protect(filepath.Join(gitDir, name))
	}
	const mostSubmodules = 50 // each takes mounts, and the tripwire watches the rest
	submodules, _ := os.ReadDir(filepath.Join(gitDir, "modules"))
	for _, submodule := range submodules[:min(len(submodules), mostSubmodules)] {
		box.Protect(filepath.Join(gitDir, "modules", submodule.Name(), "config"))
		box.Protect(filepath.Join(gitDir, "modules", submodule.Name(), "hooks"))
	}
}

// ForGit returns a Box for our own git commands in folders that Bots write to, where a filter or a setting of theirs
// could run. It has those that are there and allowed, with the git settings of the first. Scratch, if not empty, is a
// folder of ours in which a copy is being made, and is not protected.
func (b *Boxes) ForGit(scratch string, folders ...string) (*sandbox.Box, error) {
	if err := sandbox.Check(); err != nil {
		return nil, err
	}
	box, env := sandbox.New(b.limits()), b.config.Env()
	home, err := box.Place(b.config.Home)
	if err != nil {
		return nil, err
	}
	box.Scratch(home)
	var allowed []string
	for _, folder := range folders {
		if folder != "" && b.CheckFolder(store.Bot{}, folder) == nil {
			allowed = append(allowed, folder)
		}
	}
	if err := b.give(box, func(string) bool { return true }, allowed...); err != nil {
		return nil, err
	}
	if exists(scratch) {
		if _, err := box.Give(scratch); err != nil {
			return nil, err
		}
	}
	addTools(box, env)
	readGitIdentity(env, folders[0]).addTo(box, false)
	return box, nil
}
