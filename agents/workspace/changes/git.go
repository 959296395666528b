package changes

import (
	"context"
	"io/fs"
	"os"
	"slices"
	"strings"

	"omacrew/agents/workspace"
	"omacrew/agents/workspace/checkout"
	"omacrew/agents/workspace/diff"
	"omacrew/agents/workspace/snapshot"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// This file has the Reviews that compare with a commit.

// maxRead is how many untracked files are read to count their lines.
const maxRead = 2000

func (r *Reviews) repositoryOf(folder string) (workspace.Repository, error) {
	repository, found := r.config.Workspace.RepositoryOf(folder)
	if !found {
		return repository, i18n.Errorf("%s is not in a git repository.", folder)
	}
	return repository, nil
}

func (r *Reviews) fromGit(ctx context.Context, scope Scope) (review Review, err error) {
	thread, err := r.config.Store.FindThread(scope.Thread)
	if err != nil {
		return review, err
	}
	copied, isApart := r.config.Workspace.Checkouts.Of(thread.Folder)
	if scope.Against == Fork && !isApart {
		return review, i18n.Errorf("This Thread does not work apart.")
	}
	if isApart && copied.State == store.CheckoutAbsent {
		return review, nil
	}
	repository, err := r.repositoryOf(thread.Folder)
	if err != nil {
		return review, err
	}
	if scope.Against == Fork {
		review.Base, err = repository.Fork(ctx, &copied)
	} else {
		review.Base, err = repository.Head(ctx, repository.Top)
	}
	if err != nil {
		return review, err
	}
	differences, err := repository.Differences(ctx, repository.Top, review.Base)
	if err != nil {
		return review, err
	}
	root, err := os.OpenRoot(repository.Top)
	if err != nil {
		return review, err
	}
	defer root.Close()
	review.Files = (&worktree{root: root, limit: r.config.Folder.File}).describe(differences)
	return review, nil
}

// worktree is the files of a repository as they are now.
type worktree struct {
	root *os.Root
	// limit is the size of the largest file that is read, and read counts them.
	limit int64
	read  int
}

func (w *worktree) describe(differences []checkout.Difference) (files []store.ChangedFile) {
	// Git sees no rename until the new name is added. The untracked files come last.
	deleted := map[string]int{}
	for _, d := range differences {
		file, content := w.describeOne(d)
		name := diff.ObjectName(content)
		switch place, isMoved := deleted[name]; {
		case d.Binary && name == d.OldObject && d.OldMode == d.NewMode && d.OldPath == "": // it was only touched
		case d.Untracked && isMoved && len(content) > 0:
			delete(deleted, name)
			join(&files[place], &file)
			file.Added = 0
			files[place] = file
		case file.Status == store.FileDeleted:
			deleted[d.OldObject] = len(files)
			fallthrough
		default:
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b store.ChangedFile) int { return strings.Compare(a.Path, b.Path) })
	return files
}

// describeOne also returns the content of a file of which git has not said enough.
func (w *worktree) describeOne(d checkout.Difference) (file store.ChangedFile, content []byte) {
	before, after, size := entryOfMode(d.OldMode), snapshot.Entry{}, int64(0)
	if info, err := w.root.Lstat(d.Path); err == nil && (d.Untracked || d.NewMode != 0) {
		after, size = snapshot.Entry{Kind: snapshot.File, Mode: info.Mode().Perm()}, info.Size()
		if info.Mode()&fs.ModeSymlink != 0 {
			after = snapshot.Entry{Kind: snapshot.Link}
		}
	}
	file = store.ChangedFile{
		Folder: w.root.Name(), Path: d.Path, OldPath: d.OldPath, Status: statusOf(before, after), Form: store.TextFile,
		Added: d.Added, Removed: d.Removed, Before: versionOf(before), After: versionOf(after),
	}
	if d.OldPath != "" {
		file.Status = store.FileRenamed
	}
	if size > w.limit {
		file.Form = store.UnkeptFile
		return file, nil
	}
	if d.Binary || d.Untracked && w.read < maxRead {
		w.read++
		content, _ = snapshot.Content(w.root, d.Path, after.Kind, w.limit) // showing it reports a failure
	}
	if d.Binary || !diff.IsText(content) {
		file.Form = store.BinaryFile
	} else if d.Untracked {
		file.Added, _ = diff.Count("", string(content))
	}
	return file, content
}

func entryOfMode(mode uint64) snapshot.Entry {
	switch mode {
	case 0:
		return snapshot.Entry{}
	case 0o120000:
		return snapshot.Entry{Kind: snapshot.Link}
	}
	return snapshot.Entry{Kind: snapshot.File, Mode: fs.FileMode(mode).Perm()}
}

func (r *Reviews) readFromGit(ctx context.Context, base, top string, before, after *diff.Version) error {
	repository, err := r.repositoryOf(top)
	if err == nil && before.Path != "" {
		before.Content, err = repository.Content(ctx, top, base, before.Path)
	}
	if err != nil || after.Path == "" {
		return err
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return err
	}
	defer root.Close()
	kind := snapshot.File
	if after.Mode == fs.ModeSymlink {
		kind = snapshot.Link
	}
	after.Content, err = snapshot.Content(root, after.Path, kind, r.config.Folder.File)
	return err
}
