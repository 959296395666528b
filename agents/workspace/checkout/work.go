package checkout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"omacrew/resources/folder"
	"omacrew/store"
)

// hasCommits reports whether a name in the copy leads to commits that came after its start.
func (g Git) hasCommits(ctx context.Context, c *store.Checkout, name string) bool {
	newer, err := g.run(ctx, c.Path, "rev-list", "--max-count=1", name, "^"+c.Base, "--")
	return err == nil && newer != ""
}

// workOf names what has the copy's work: its HEAD, unless the Worker has left its branch behind for other commits. It is
// empty if there are no commits.
func (g Git) workOf(ctx context.Context, c *store.Checkout) string {
	_, notInHead := g.run(ctx, c.Path, "merge-base", "--is-ancestor", branchRef(c), "HEAD")
	switch {
	case notInHead != nil && g.hasCommits(ctx, c, branchRef(c)):
		return branchRef(c)
	case g.hasCommits(ctx, c, "HEAD"):
		return "HEAD"
	default:
		return ""
	}
}

// Deliver brings the commits of a copy into the person's repository, and that of a parent Worker, as its branch. It
// does nothing without commits. If that branch is checked out or has other commits there, they get a branch beside it.
func (g Git) Deliver(ctx context.Context, c *store.Checkout) error {
	work := g.workOf(ctx, c)
	if work == "" {
		return nil
	}
	tip := g.commit(ctx, c.Path, work)
	if tip == c.Delivered && c.DeliveredAs != "" && g.commit(ctx, c.Repository, tip) != "" {
		return nil
	}
	if err := emptyScratch(c); err != nil {
		return err
	}
	defer func() { _ = folder.Remove(Scratch(c)) }() // the next start clears one that stays
	bundle := filepath.Join(Scratch(c), "bundle")
	if _, err := g.run(ctx, c.Path, "bundle", "create", "--quiet", bundle, work, "^"+c.Pin); err != nil {
		return err
	}
	fetchAs := func(branch string) error {
		for _, repository := range homesOf(c) {
			refspec := work + ":refs/heads/" + branch
			// The Worker may have rewritten its commits, but those that someone else has added are never overwritten.
			if g.commit(ctx, repository, "refs/heads/"+branch) == c.Delivered {
				refspec = "+" + refspec
			}
			_, err := g.run(
				ctx,
				repository,
				"fetch",
				"--quiet",
				"--no-tags",
				"--no-recurse-submodules",
				"--no-write-fetch-head",
				"--",
				bundle,
				refspec,
			)
			if err != nil {
				return err
			}
		}
		c.Delivered, c.DeliveredAs = tip, branch
		return nil
	}
	if fetchAs(cmp.Or(c.DeliveredAs, c.Branch)) == nil {
		return nil
	}
	return fetchAs(fmt.Sprintf("%s-%.7s", c.Branch, tip))
}

// HoldsNothing reports whether removing a copy would lose nothing: it has no file that is not committed, and no
// commit that has not been merged. Whatever cannot be told counts as work.
func (g Git) HoldsNothing(ctx context.Context, c *store.Checkout) bool {
	if c.Adopted || g.checkUnchanged(ctx, c.Path, c.Base) != nil {
		return false
	}
	for _, name := range []string{branchRef(c), "HEAD"} {
		if !g.hasCommits(ctx, c, name) {
			continue
		}
		tip := g.commit(ctx, c.Path, name)
		isMergedIn := func(repository string) bool {
			_, err := g.run(ctx, repository, "merge-base", "--is-ancestor", tip, "HEAD")
			return err == nil
		}
		if !slices.ContainsFunc(homesOf(c), isMergedIn) {
			return false
		}
	}
	return true
}

var errChanged = errors.New("it holds something of its own")

// checkUnchanged fails unless each file of a clone is as its last commit has it, and each commit is one from which it
// started or one that its original has. It looks at ignored files too, at those that git was told not to watch, and
// into submodules.
func (g Git) checkUnchanged(ctx context.Context, clone, start string) error {
	if !IsRepository(clone) { // or git would answer for a repository further up
		return errChanged
	}
	for _, question := range [][]string{
		{"status", "--porcelain", "--ignored", "--untracked-files=normal", "--ignore-submodules=none"},
		{"rev-list", "--max-count=1", "HEAD", "--branches", "--tags", "--glob=refs/stash*", "--not", "--alternate-refs", "--remotes=origin", start, "--"},
	} {
		if answer, err := g.run(ctx, clone, question...); err != nil || answer != "" {
			return errors.Join(errChanged, err)
		}
	}
	entries, err := g.index(ctx, clone)
	for _, entry := range entries {
		path := filepath.Join(clone, entry.path)
		if entry.isSubmodule {
			if inside, _ := os.ReadDir(path); len(inside) > 0 { // one that was never filled is empty
				err = errors.Join(err, g.checkUnchanged(ctx, path, entry.object))
			}
		} else if _, statErr := os.Lstat(path); statErr == nil && !entry.watched {
			return errChanged
		}
	}
	return err
}
