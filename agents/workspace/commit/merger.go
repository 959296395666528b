package commit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/crew"
	"omacrew/agents/grant"
	"omacrew/agents/tripwire"
	"omacrew/agents/workspace"
	"omacrew/agents/workspace/checkout"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Merger merges or discards what a Worker, or a Thread that works apart, has in its own checkout.
type Merger struct{ config Config }

// NewMerger returns a Merger.
func NewMerger(config Config) *Merger { return &Merger{config: config} }

// CheckoutOf returns that of a Thread. It is the zero value if the Thread has none, or is gone.
func (m *Merger) CheckoutOf(threadID string) (store.Checkout, error) {
	thread, err := m.config.Store.Thread(threadID)
	if errors.Is(err, store.ErrNotFound) {
		return store.Checkout{}, nil
	}
	copied, _ := m.config.Workspace.Checkouts.Of(thread.Folder)
	return copied, err
}

func (m *Merger) find(threadID string) (store.Thread, store.Checkout, error) {
	thread, err := m.config.Store.FindThread(threadID)
	if err != nil {
		return thread, store.Checkout{}, err
	}
	copied, isApart := m.config.Workspace.Checkouts.Of(thread.Folder)
	if !isApart {
		return thread, copied, i18n.Errorf("This Thread does not work apart.")
	}
	return thread, copied, nil
}

// checkPlace fails unless a folder is still the top of a repository, and is reached through no link of a Bot's.
func (c *Config) checkPlace(top string) error {
	if repository, found := c.Workspace.RepositoryOf(top); !found || repository.Top != top {
		return i18n.Errorf("%s is not in a git repository.", top)
	}
	return nil
}

// ConflictError says that a merge was not made, and that the person's repository is as it was.
type ConflictError struct{ Files []string }

func (e *ConflictError) Error() string {
	const most = 10
	names := strings.Join(e.Files[:min(len(e.Files), most)], ", ")
	if len(e.Files) > most {
		names += ", …"
	}
	return i18n.Sprintf("Nothing was merged, since both sides have changed the same parts of: %s", names)
}

// Merge commits what is left in a Thread's checkout, and merges that into the branch that the person has checked out.
// Accept is the Token of a [HooksError].
func (m *Merger) Merge(ctx context.Context, actor grant.Actor, threadID, accept string) (Result, error) {
	if err := actor.MayGrant(); err != nil {
		return Result{}, err
	}
	thread, copied, err := m.find(threadID)
	if err != nil {
		return Result{}, err
	}
	if err := m.config.checkPlace(copied.Repository); err != nil {
		return Result{}, err
	}
	release, err := m.config.Occupancy.Hold(copied.Path, copied.Repository)
	if err != nil {
		return Result{}, err
	}
	defer release()
	tip, err := m.deliver(ctx, thread)
	if err != nil {
		return Result{}, err
	}
	if err := m.merge(ctx, copied.Repository, tip, thread.Title, accept); err != nil {
		return Result{}, err
	}
	release()
	result := m.config.resultIn(ctx, copied.Repository)
	if copied.Worker != "" {
		err = m.closeAgent(thread)
	}
	if copied.Worker != "" && err == nil {
		_, err = m.config.Workspace.Checkouts.Tidy(thread.Folder)
	}
	branch := cmp.Or(result.Branch, "HEAD")
	note := fmt.Sprintf("The person has committed your work, and merged it into %s.", branch)
	return result, errors.Join(
		err,
		m.config.tellCourses(thread, i18n.Sprintf("You have merged this work into %s.", branch), note),
	)
}

// deliver returns the commit with all of a checkout's work. Only if that merges cleanly does it reach the person's
// repository.
func (m *Merger) deliver(ctx context.Context, thread store.Thread) (tip string, err error) {
	err = m.config.Workspace.Checkouts.Use(thread.Folder, func(git checkout.Git, copied *store.Checkout) error {
		if copied.State == store.CheckoutAbsent {
			return i18n.Errorf("There is nothing to merge.")
		}
		if git.IsHalfMerged(ctx, copied.Path) {
			return i18n.Errorf("The Bot has left a merge unfinished in its copy. Ask it to finish that.")
		}
		if git.HasLeftWork(ctx, copied) { // a review would not have shown that
			return i18n.Errorf(
				"The Bot has left commits behind on %s. Ask it to go back to that branch.",
				copied.Branch,
			)
		}
		head, err := git.Head(ctx, copied.Repository)
		if err != nil {
			return err
		}
		tip, err = git.CommitAll(ctx, copied, thread.Title)
		if err != nil {
			return err
		}
		if git.Contains(ctx, copied.Path, head, tip) {
			return i18n.Errorf("There is nothing to merge.")
		}
		conflicts, err := git.Conflicts(ctx, copied.Path, head, tip)
		if len(conflicts) > 0 {
			return &ConflictError{Files: conflicts}
		}
		if err != nil || copied.Adopted { // whose commits are in the repository already
			return err
		}
		return git.Deliver(ctx, copied)
	})
	return tip, err
}

func (m *Merger) merge(ctx context.Context, top, tip, title, accept string) error {
	repository, _ := m.config.Workspace.RepositoryOf(top)
	if isMerging(top) {
		return i18n.Errorf("%s is in the middle of a merge. Finish that first.", top)
	}
	changed, added, err := repository.Brought(ctx, top, tip)
	if err != nil {
		return err
	}
	if err := checkRoom(ctx, repository, added); err != nil {
		return err
	}
	if err := m.config.checkHooks(ctx, top, accept, m.incomingHooks(ctx, repository, tip, changed)...); err != nil {
		return err
	}
	refused := i18n.T("Git has refused the merge. Your repository is as it was.")
	_, err = m.config.run(
		ctx,
		top,
		"",
		refused,
		"git",
		"merge",
		"--no-edit",
		"--no-autostash",
		"--commit",
		"--no-ff", // so that their hooks run, and they sign the last commit

		"--no-squash",
		"--message="+i18n.Sprintf("Merge “%s”", title),
		tip,
	)
	if err != nil && isMerging(top) {
		stuck := i18n.T("The merge has failed, and git could not take it back.")
		_, abortErr := m.config.run(context.WithoutCancel(ctx), top, "", stuck, "git", "merge", "--abort")
		return cmp.Or(abortErr, err)
	}
	return err
}

func isMerging(top string) bool {
	_, err := os.Lstat(filepath.Join(tripwire.GitDir(top), "MERGE_HEAD"))
	return err == nil
}

// checkRoom fails if a merge would replace a file that git ignores, which git does without a word.
func checkRoom(ctx context.Context, repository workspace.Repository, added []string) error {
	ignored, err := repository.Ignored(ctx, repository.Top)
	for _, path := range added {
		_, statErr := os.Lstat(filepath.Join(repository.Top, path))
		isInTheWay := func(other string) bool {
			return statErr == nil && (sandbox.Within(path, filepath.Clean(other)) || sandbox.Within(other, path)) ||
				strings.HasPrefix(path, other+"/")
		}
		if slices.ContainsFunc(ignored, isInTheWay) {
			return i18n.Errorf("The merge would replace your own %s, which git ignores. Move that away first.", path)
		}
	}
	return err
}

// incomingHooks reads them from the commit, since git runs some as soon as it has checked them out.
func (m *Merger) incomingHooks(
	ctx context.Context,
	repository workspace.Repository,
	tip string,
	changed []string,
) (suspects []Suspect) {
	top := repository.Top
	counts, named := tripwire.Counting(top, m.config.hookFolders(ctx, top)...), map[string]bool{}
	for {
		next := slices.IndexFunc(
			changed,
			func(path string) bool { return counts(path) || named[filepath.Join(top, path)] },
		)
		if next < 0 {
			return suspects
		}
		path := changed[next]
		changed = slices.Delete(changed, next, next+1)
		content, _ := repository.Content(ctx, top, tip, path) // a deleted one has none
		suspect := Suspect{Path: filepath.Join(top, path), Text: tripwire.SubstanceOf(path, string(content))}
		if path != "package.json" || suspect.Text != tripwire.Substance(suspect.Path) {
			suspects = append(suspects, suspect)
		}
		for _, script := range tripwire.NamedIn(suspect.Text, top) {
			named[script] = true
		}
	}
}

// HandOver asks the Bot to resolve the conflicts between its work and the person's branch, in its own checkout.
func (m *Merger) HandOver(ctx context.Context, threadID string) error {
	thread, copied, err := m.find(threadID)
	if err != nil {
		return err
	}
	repository, found := m.config.Workspace.RepositoryOf(copied.Repository)
	if !found {
		return i18n.Errorf("%s is not in a git repository.", copied.Repository)
	}
	head, err := repository.Head(ctx, repository.Top)
	if err != nil {
		return err
	}
	text := i18n.Sprintf("Your work conflicts with my branch. Run `git merge %s` in your copy, "+
		"resolve the conflicts so that both sides keep their meaning, and commit.", head)
	if err := m.config.Store.EnqueueFrom("", thread.ID, text); err != nil {
		return err
	}
	m.config.Crew.Queued(thread.ID)
	return nil
}

// closeAgent ends a resting process, whose folder is about to go.
func (m *Merger) closeAgent(thread store.Thread) error {
	return m.config.Crew.Do(thread, func(r *crew.Runner) error {
		if !r.CloseIfResting() {
			return i18n.Errorf("A Bot is working in %s. Stop it first.", thread.Folder)
		}
		return nil
	})
}

// Discard deletes a Thread's checkout with all that it holds. Only what is committed stays, on a branch in the person's
// repository.
func (m *Merger) Discard(threadID string) error {
	thread, copied, err := m.find(threadID)
	if err != nil {
		return err
	}
	others, err := m.config.otherCourses(thread)
	if err != nil {
		return err
	}
	if err := m.config.checkLatest(thread, others); err != nil {
		return err
	}
	for _, course := range append(others, thread) {
		if err := m.closeAgent(course); err != nil {
			return err
		}
	}
	release, err := m.config.Occupancy.Hold(copied.Path)
	if err != nil {
		return err
	}
	err = m.config.Workspace.Checkouts.Discard(copied.Path)
	release()
	if err != nil {
		return err
	}
	note := "The person has discarded your copy of the repository. You have a fresh one, so read files again."
	return m.config.tellCourses(thread, i18n.T("You have discarded this work."), note)
}
