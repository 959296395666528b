package checkout

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"omacrew/computer/process"
	"omacrew/store"
)

// Fork returns the last commit that a copy shares with what the person has checked out.
func (g Git) Fork(ctx context.Context, c *store.Checkout) (string, error) {
	shared, _ := g.run(ctx, c.Path, "merge-base", "HEAD", g.commit(ctx, c.Repository, "HEAD")) // there may be none
	if fork := cmp.Or(shared, c.Base); fork != "" {
		return fork, nil
	}
	return g.Head(ctx, c.Path)
}

// CommitAll commits whatever a copy has left uncommitted, and returns the commit that has its work.
func (g Git) CommitAll(ctx context.Context, c *store.Checkout, message string) (tip string, err error) {
	if _, err := g.run(ctx, c.Path, "add", "--all"); err != nil {
		return "", err
	}
	_, differs := g.run(ctx, c.Path, "diff-index", "--cached", "--quiet", "HEAD", "--")
	if differs != nil || g.commit(ctx, c.Path, "MERGE_HEAD") != "" {
		if _, err := g.run(ctx, c.Path, "commit", "--no-gpg-sign", "--message", message); err != nil {
			return "", err
		}
	}
	return g.commit(ctx, c.Path, "HEAD"), nil
}

// HasLeftWork reports whether the branch of a copy has commits that what is checked out there lacks.
func (g Git) HasLeftWork(ctx context.Context, c *store.Checkout) bool {
	return g.workOf(ctx, c) == branchRef(c)
}

// IsHalfMerged reports whether a repository has files with conflicts.
func (g Git) IsHalfMerged(ctx context.Context, top string) bool {
	unmerged, _ := g.run(ctx, top, "ls-files", "--unmerged") // a failure shows in the next command
	return unmerged != ""
}

// Contains reports whether one commit comes after another, or is the same.
func (g Git) Contains(ctx context.Context, repository, later, earlier string) bool {
	_, err := g.run(ctx, repository, "merge-base", "--is-ancestor", earlier, later)
	return err == nil
}

// Conflicts lists the files in which two commits would conflict. It changes no file and no branch.
func (g Git) Conflicts(ctx context.Context, repository, ours, theirs string) ([]string, error) {
	listed, err := g.run(
		ctx,
		repository,
		"merge-tree",
		"--write-tree",
		"--name-only",
		"--no-messages",
		"-z",
		ours,
		theirs,
	)
	fields := fieldsOf(listed)
	if exit, failed := errors.AsType[*process.ExitError](err); failed && exit.Code() == 1 && len(fields) > 1 {
		return slices.Compact(fields[1:]), nil // after the name of a tree
	}
	return nil, err
}

// Brought lists the paths that merging a commit would change in a repository, and those of them that it would add.
func (g Git) Brought(ctx context.Context, top, tip string) (changed, added []string, err error) {
	listed, err := g.run(
		ctx,
		top,
		"diff-tree",
		"-r",
		"--name-status",
		"--no-renames",
		"-z",
		"--merge-base",
		"HEAD",
		tip,
	)
	for pair := range slices.Chunk(fieldsOf(listed), 2) {
		path := pair[len(pair)-1]
		changed = append(changed, path)
		if pair[0] == "A" {
			added = append(added, path)
		}
	}
	return changed, added, err
}

// Ignored lists the files of a repository that git ignores, with a slash after a whole folder.
func (g Git) Ignored(ctx context.Context, top string) ([]string, error) {
	listed, err := g.run(ctx, top, "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
	return fieldsOf(listed), err
}
