package changes

import (
	"context"
	"fmt"
	"io/fs"
	"slices"

	"omacrew/agents/workspace/diff"
	"omacrew/agents/workspace/snapshot"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Reviews says what has changed. It changes nothing.
type Reviews struct {
	*shelf
	recorder *Recorder
}

// Against says what the files of a Thread are compared with.
type Against string

// The things to compare with.
const (
	// Snapshots are those from before the Work.
	Snapshots Against = ""
	// LastCommit shows all that is uncommitted in the Thread's repository.
	LastCommit Against = "uncommitted"
	// Fork shows what merging the Thread's own checkout would bring.
	Fork Against = "apart"
)

// Scope is what a [Review] is of. Against anything but Snapshots, it has only a Thread.
type Scope struct {
	store.Work
	Against Against
}

// Scopes lists those that a Thread has, beginning with one Turn. For zero that is the latest with changed files, if any has.
func (r *Reviews) Scopes(ctx context.Context, threadID string, turn int64) (scopes []Scope, err error) {
	thread, err := r.config.Store.FindThread(threadID)
	if err != nil {
		return nil, err
	}
	whole := store.Work{Thread: thread.ID}
	if turn == 0 {
		turns, err := r.Turns(ctx, whole)
		if err != nil {
			return nil, err
		}
		for _, earlier := range turns {
			if len(earlier.Files) > 0 {
				turn = earlier.ID
			}
		}
	}
	if turn != 0 {
		scopes = append(scopes, Scope{Work: store.Work{Thread: thread.ID, Turn: turn}})
	}
	scopes = append(scopes, Scope{Work: whole})
	if r.config.Workspace.Checkouts.Holds(thread.Folder) {
		return append(scopes, Scope{whole, Fork}), nil
	}
	if _, found := r.config.Workspace.RepositoryOf(thread.Folder); found {
		scopes = append(scopes, Scope{whole, LastCommit})
	}
	return scopes, nil
}

// Review is some changed files.
type Review struct {
	// Files are in the order of their folders and paths.
	Files []store.ChangedFile
	// Remarks say what is missing from them, and why.
	Remarks []string
	// Base is the commit that they are compared with, or empty for snapshots.
	Base string
	// CanUndo and CanRedo mean that there is something to undo or redo, and that its snapshots are kept.
	CanUndo, CanRedo bool
}

// Summary is such as "6 files, +31 −8".
func (r Review) Summary() string {
	var added, removed int
	for _, file := range r.Files {
		added, removed = added+file.Added, removed+file.Removed
	}
	files := i18n.Plural("%d file", "%d files", len(r.Files))
	if added+removed == 0 {
		return files
	}
	// Translators: such as "6 files", and then the lines that were added and removed.
	return i18n.Sprintf("%s, +%d −%d", files, added, removed)
}

// IsUndone reports whether all has been undone that would be without being asked for by name.
func (r Review) IsUndone() bool {
	isLeft := func(file store.ChangedFile) bool { return isUndoable(file) && !file.Author.IsDoubtful() }
	return slices.ContainsFunc(r.Files, store.ChangedFile.HasUndo) && !slices.ContainsFunc(r.Files, isLeft)
}

func isUndoable(file store.ChangedFile) bool { return !file.Undone && file.Form != store.UnkeptFile }

// Review lists the files of a Scope. Those of several Turns are as they have come out in the end, after any undo.
func (r *Reviews) Review(ctx context.Context, scope Scope) (Review, error) {
	switch scope.Against {
	case Snapshots:
	case LastCommit, Fork:
		return r.fromGit(ctx, scope)
	default:
		return Review{}, fmt.Errorf("files cannot be compared with %q", scope.Against)
	}
	record, err := r.recorder.record(ctx, scope.Work)
	if err != nil {
		return Review{}, err
	}
	review := reviewOf(record)
	if scope.Turn == 0 {
		review.Files, err = outcomeOf(r.snapshots, record)
	}
	return review, err
}

func reviewOf(record store.Record) Review {
	review := Review{Files: record.Files}
	kept := map[int64]bool{}
	for _, change := range record.Changes {
		kept[change.ID] = change.State == store.ChangeKept
		if remark := remarkOn(change); remark != "" && !slices.Contains(review.Remarks, remark) {
			review.Remarks = append(review.Remarks, remark)
		}
	}
	wasTouched := touchedByUndos(record)
	for _, file := range record.Files {
		review.CanUndo = review.CanUndo || kept[file.Change] && isUndoable(file)
		review.CanRedo = review.CanRedo || kept[file.Change] && wasTouched(file)
	}
	return review
}

func remarkOn(change store.Change) string {
	switch change.State {
	case store.ChangeMissed:
		return i18n.Sprintf("A Turn has no undo in %s.", change.Folder) + " " + change.Problem
	case store.ChangeExpired:
		return i18n.Sprintf("Older changes in %s are no longer kept.", change.Folder)
	case store.ChangeOpen, store.ChangeKept:
	}
	return ""
}

// Turn is what one has changed.
type Turn struct {
	ID    int64
	Ended store.Time
	Review
}

// Turns lists those of some Work that have changed files or that have no undo, oldest first.
func (r *Reviews) Turns(ctx context.Context, work store.Work) ([]Turn, error) {
	record, err := r.recorder.record(ctx, work)
	var turns []Turn
	records, ofChange := map[int64]*store.Record{}, map[int64]*store.Record{}
	for _, change := range record.Changes {
		if records[change.Turn] == nil {
			records[change.Turn] = &store.Record{}
			turns = append(turns, Turn{ID: change.Turn, Ended: change.Ended})
		}
		own := records[change.Turn]
		own.Changes, ofChange[change.ID] = append(own.Changes, change), own
	}
	for _, file := range record.Files {
		ofChange[file.Change].Files = append(ofChange[file.Change].Files, file)
	}
	for _, step := range record.Undos {
		ofChange[step.Change].Undos = append(ofChange[step.Change].Undos, step)
	}
	for i, turn := range turns {
		turns[i].Review = reviewOf(*records[turn.ID])
	}
	return turns, err
}

// Versions reads both sides of a file, given the Base of its Review. Neither has content if the file was not kept.
func (r *Reviews) Versions(
	ctx context.Context,
	base string,
	file store.ChangedFile,
) (before, after diff.Version, err error) {
	paths := file.Paths()
	before, after = sideOf(paths[len(paths)-1], file.Before), sideOf(file.Path, file.After)
	switch {
	case file.Form == store.UnkeptFile:
		return diff.Version{}, diff.Version{}, nil
	case base != "":
		err = r.readFromGit(ctx, base, file.Folder, &before, &after)
		return before, after, err
	}
	before.Content, err = contentOf(r.snapshots, file.Before)
	if err == nil {
		after.Content, err = contentOf(r.snapshots, file.After)
	}
	return before, after, err
}

func sideOf(path string, version store.Version) diff.Version {
	entry := entryOf(version)
	switch {
	case entry.Kind == snapshot.Link:
		return diff.Version{Path: path, Mode: fs.ModeSymlink}
	case entry.HasContent():
		return diff.Version{Path: path, Mode: entry.Mode}
	}
	return diff.Version{}
}

// maxPatch is the most bytes of one.
const maxPatch = 64 << 20

// Patch returns what "git apply" takes to make the changes of a Review in one of its folders.
func (r *Reviews) Patch(ctx context.Context, review Review, folder string) (string, error) {
	var patch []byte
	for _, file := range review.Files {
		if file.Folder != folder {
			continue
		}
		before, after, err := r.Versions(ctx, review.Base, file)
		if err != nil {
			return "", err
		}
		if file.Form != store.UnkeptFile {
			patch = append(patch, diff.Patch(before, after)...)
		}
		if len(patch) > maxPatch {
			return "", i18n.Errorf("The diff is larger than %d MiB.", maxPatch>>20)
		}
	}
	return string(patch), nil
}
