package commit

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/grant"
	"omacrew/agents/tripwire"
	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

// maxMessage is the most bytes of a commit's message.
const maxMessage = 100_000

// Committer commits files of the repository that a Thread works in.
type Committer struct{ config Config }

// NewCommitter returns a Committer.
func NewCommitter(config Config) *Committer { return &Committer{config: config} }

// Draft is a commit as it is proposed.
type Draft struct {
	Branch, Message string
	// Files are all that are uncommitted. Chosen has the Path of each that is this Thread's work beyond doubt.
	Files  []store.ChangedFile
	Chosen []string
	// PartlyStaged have staged content that committing them would replace. They are not Chosen.
	PartlyStaged []string
}

// Draft proposes one.
func (c *Committer) Draft(ctx context.Context, threadID string) (Draft, error) {
	thread, top, err := c.config.repositoryOf(threadID)
	if err != nil {
		return Draft{}, err
	}
	work := store.Work{Thread: thread.ID}
	uncommitted, err := c.config.Reviews.Review(ctx, changes.Scope{Work: work, Against: changes.LastCommit})
	if err != nil {
		return Draft{}, err
	}
	if len(uncommitted.Files) == 0 {
		return Draft{}, i18n.Errorf("There is nothing to commit.")
	}
	turns, err := c.config.Reviews.Turns(ctx, work)
	if err != nil {
		return Draft{}, err
	}
	isOwn, isDoubtful := map[string]bool{}, map[string]bool{}
	for _, turn := range turns {
		for _, file := range turn.Files {
			for _, path := range file.Paths() {
				path = filepath.Join(file.Folder, path)
				isOwn[path] = isOwn[path] || !file.Undone
				isDoubtful[path] = isDoubtful[path] || !file.Undone && file.Author.IsDoubtful()
			}
		}
	}
	repository, _ := c.config.Workspace.RepositoryOf(top)
	draft := Draft{Branch: repository.Branch(ctx, top), Message: thread.Title, Files: uncommitted.Files}
	draft.PartlyStaged, err = repository.PartlyStaged(ctx, top)
	for _, file := range draft.Files {
		if isOwn[file.FullPath()] && !isDoubtful[file.FullPath()] && !slices.Contains(draft.PartlyStaged, file.Path) {
			draft.Chosen = append(draft.Chosen, file.Path)
		}
	}
	return draft, err
}

// Request asks for a commit.
type Request struct {
	Thread, Message string
	// Files are absolute, or within the repository. Without any, they are those that a [Draft] has chosen.
	Files []string
	// Accept is the Token of a [HooksError].
	Accept string
}

// Result is where a branch stands after a commit, a merge or a push.
type Result struct {
	Commit, Branch string
	// Remote is where it would be pushed, and empty if nowhere.
	Remote string
	// CanPropose means that a pull request can follow the push.
	CanPropose bool
}

// Commit commits some files as they are on the disk. Whatever else is staged stays so. If git or a hook refuses, the error
// is an [agents.Failure] with its words.
func (c *Committer) Commit(ctx context.Context, actor grant.Actor, request Request) (Result, error) {
	if err := actor.MayGrant(); err != nil {
		return Result{}, err
	}
	message := plain.Tidy(request.Message)
	if message == "" || len(message) > maxMessage {
		return Result{}, i18n.Errorf("A commit needs a message, of at most %d KB.", maxMessage/1000)
	}
	thread, top, err := c.config.repositoryOf(request.Thread)
	if err != nil {
		return Result{}, err
	}
	release, err := c.config.Occupancy.Hold(top)
	if err != nil {
		return Result{}, err
	}
	defer release()
	files, err := c.choose(ctx, request)
	if err != nil {
		return Result{}, err
	}
	if err := c.config.checkHooks(ctx, top, request.Accept); err != nil {
		return Result{}, err
	}
	if err := c.commit(ctx, top, message, files); err != nil {
		return Result{}, err
	}
	release()
	result := c.config.resultIn(context.WithoutCancel(ctx), top)
	subject, _, _ := strings.Cut(message, "\n")
	notice := i18n.Plural("You have committed %d file:", "You have committed %d files:", len(files)) + " " + subject
	return result, c.config.tell(
		thread,
		notice,
		fmt.Sprintf("The person has made the commit %.10s: %s", result.Commit, subject),
	)
}

func (c *Committer) choose(ctx context.Context, request Request) ([]store.ChangedFile, error) {
	draft, err := c.Draft(ctx, request.Thread)
	switch {
	case err != nil:
		return nil, err
	case len(request.Files) > 0:
		return changes.Pick(draft.Files, request.Files)
	case len(draft.Chosen) == 0:
		return nil, i18n.Errorf("None of the uncommitted files is this Thread’s work. Name those to commit.")
	}
	return slices.DeleteFunc(draft.Files, func(file store.ChangedFile) bool {
		return !slices.Contains(draft.Chosen, file.Path)
	}), nil
}

// commit works in an index of its own, so the person's is as it was if anything fails.
func (c *Committer) commit(ctx context.Context, top, message string, files []store.ChangedFile) error {
	if isMerging(top) {
		return i18n.Errorf("%s is in the middle of a merge. Finish that first.", top)
	}
	var gone, present, pathspecs strings.Builder
	for _, file := range files {
		for _, path := range file.Paths() {
			pathspecs.WriteString(":(literal)" + path + "\x00")
			if file.Status == store.FileDeleted || path == file.OldPath {
				gone.WriteString(path + "\x00")
			} else {
				present.WriteString(path + "\x00")
			}
		}
	}
	index := filepath.Join(tripwire.GitDir(top), "omacrew-index-"+rand.Text())
	defer func() { _ = os.Remove(index) }() // it may not have been made
	start := []string{"git", "read-tree", "--index-output=" + index, "--reset", "HEAD"}
	if c.config.ask(ctx, top, "rev-parse", "--verify", "HEAD") == "" {
		start = []string{"git", "read-tree", "--index-output=" + index, "--empty"}
	}
	inOwnIndex := func(args ...string) []string {
		return append([]string{"env", "GIT_INDEX_FILE=" + index, "git"}, args...)
	}
	for _, step := range []struct {
		input string
		args  []string
	}{
		{"", start},
		{gone.String(), inOwnIndex("update-index", "--force-remove", "-z", "--stdin")},
		{present.String(), inOwnIndex("update-index", "--add", "--replace", "-z", "--stdin")},
		{"", inOwnIndex("commit", "--quiet", "--cleanup=whitespace", "--message="+message)},
	} {
		if _, err := c.config.run(
			ctx,
			top,
			step.input,
			i18n.T("Git has refused the commit."),
			step.args...); err != nil {
			return err
		}
	}
	stale := i18n.T("The commit is made, but git’s index still has these files as they were.")
	_, err := c.config.run(context.WithoutCancel(ctx), top, pathspecs.String(), stale,
		"git", "reset", "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
	return err
}
