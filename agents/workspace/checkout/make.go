package checkout

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"omacrew/computer/sandbox"
	"omacrew/resources/folder"
	"omacrew/store"
)

const (
	// BranchPrefix begins the name of a Worker's branch.
	BranchPrefix = "omacrew/"
	// UnfinishedPrefix begins the name of a folder in which a copy is being made.
	UnfinishedPrefix = ".unfinished-"
)

// Scratch is the folder in which a copy is made, and through which its commits are delivered.
func Scratch(c *store.Checkout) string {
	return filepath.Join(filepath.Dir(c.Path), UnfinishedPrefix+filepath.Base(c.Path))
}

func emptyScratch(c *store.Checkout) error {
	return errors.Join(folder.Remove(Scratch(c)), os.MkdirAll(Scratch(c), 0o700))
}

func branchRef(c *store.Checkout) string { return "refs/heads/" + c.Branch }

// pinRef keeps the person's git from pruning the objects that the copy borrows.
func pinRef(c *store.Checkout) string { return "refs/omacrew/pins/" + filepath.Base(c.Path) }

// Make makes the copy, and notes in c what it starts from. One that was made before goes on from its branch in the
// person's repository. If it fails, nothing is left behind.
func (g Git) Make(ctx context.Context, c *store.Checkout) (err error) {
	unfinished := Scratch(c)
	if err := emptyScratch(c); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, folder.Remove(unfinished)) }()
	if err := g.clone(ctx, c.Repository, unfinished); err != nil {
		return err
	}
	if c.Source != c.Repository && g.commit(ctx, unfinished, c.Base) == "" {
		_, _ = g.run(
			ctx,
			unfinished,
			"fetch",
			"--quiet",
			"--no-tags",
			"--no-recurse-submodules",
			"--",
			c.Source,
			c.Base,
		)
	}
	if c.Base == "" || g.commit(ctx, unfinished, c.Base) == "" { // it has been pruned, or its Source is gone
		c.Base = g.commit(ctx, c.Repository, "HEAD")
		c.Pin = c.Base
	}
	c.Delivered, c.DeliveredAs = g.commit(ctx, c.Repository, branchRef(c)), ""
	if c.Delivered != "" {
		c.DeliveredAs = c.Branch
	}
	if _, err := g.run(
		ctx,
		unfinished,
		"checkout",
		"--quiet",
		"--force",
		"--no-recurse-submodules",
		"-B",
		c.Branch,
		cmp.Or(c.Delivered, c.Base),
	); err != nil {
		return err
	}
	c.Unfilled, err = g.fillSubmodules(ctx, c.Repository, unfinished)
	if err != nil {
		return err
	}
	if _, err := g.run(ctx, c.Repository, "update-ref", pinRef(c), c.Pin); err != nil {
		return err
	}
	return os.Rename(unfinished, c.Path)
}

// indexEntry is a file or a submodule that git tracks.
type indexEntry struct {
	path, object         string
	isSubmodule, watched bool
}

func (g Git) index(ctx context.Context, repository string) (entries []indexEntry, err error) {
	listed, err := g.run(ctx, repository, "ls-files", "-v", "--stage", "-z")
	for line := range strings.SplitSeq(listed, "\x00") {
		facts, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(facts); len(fields) == 4 { // a tag, a mode, an object and a stage
			entries = append(
				entries,
				indexEntry{
					path:        path,
					object:      fields[2],
					isSubmodule: fields[1] == "160000",
					watched:     fields[0] == "H",
				},
			)
		}
	}
	return entries, err
}

// fillSubmodules fills them from the original's own, at any depth, and so needs no network. It returns the paths of
// those that stay empty, because the original has no copy with their commit.
func (g Git) fillSubmodules(ctx context.Context, original, copied string) (unfilled []string, err error) {
	entries, err := g.index(ctx, copied)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		from, to := filepath.Join(original, entry.path), filepath.Join(copied, entry.path)
		if !entry.isSubmodule {
			continue
		}
		if !IsRepository(from) || g.commit(ctx, from, entry.object) == "" {
			unfilled = append(unfilled, entry.path)
			continue
		}
		if err := g.clone(ctx, from, to); err != nil {
			return nil, err
		}
		if _, err := g.run(
			ctx,
			to,
			"checkout",
			"--quiet",
			"--force",
			"--no-recurse-submodules",
			"--detach",
			entry.object,
		); err != nil {
			return nil, err
		}
		_, _ = g.run(ctx, copied, "submodule", "--quiet", "init", "--", entry.path) // one without an address works too
		below, err := g.fillSubmodules(ctx, from, to)
		if err != nil {
			return nil, err
		}
		for _, path := range below {
			unfilled = append(unfilled, filepath.Join(entry.path, path))
		}
	}
	return unfilled, nil
}

// Remove removes the copy with all that it holds. A branch that it has delivered stays, unless it is merged.
func (g Git) Remove(ctx context.Context, c *store.Checkout) error {
	record := sandbox.WorktreeRecord(c.Path) // which only an adopted one has
	if err := folder.Remove(c.Path); err != nil || c.Repository == "" {
		return err
	}
	if c.Adopted && record != "" {
		forgetWorktree(c.Repository, filepath.Base(record))
	}
	// A repository that is gone or away needs none of this.
	_, _ = g.run(ctx, c.Repository, "update-ref", "-d", pinRef(c))
	if branch := c.BranchWithWork(); strings.HasPrefix(branch, BranchPrefix) {
		for _, repository := range homesOf(c) {
			_, _ = g.run(ctx, repository, "branch", "--delete", "--", branch)
		}
	}
	return nil
}

// forgetWorktree removes a repository's record of one, which git in a sandbox may not. A repository that is gone or laid
// out otherwise prunes it in time.
func forgetWorktree(repository, name string) {
	if root, err := os.OpenRoot(repository); err == nil {
		_ = root.RemoveAll(filepath.Join(".git", "worktrees", name))
		root.Close()
	}
}

// homesOf lists the repositories that get the branch of a copy: the person's, and that of a parent Worker.
func homesOf(c *store.Checkout) []string {
	if c.Source == c.Repository || !IsRepository(c.Source) {
		return []string{c.Repository}
	}
	return []string{c.Repository, c.Source}
}
