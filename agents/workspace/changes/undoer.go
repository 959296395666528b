package changes

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"maps"
	"slices"
	"sync"

	"omacrew/agents/crew"
	"omacrew/agents/workspace/undo"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Undoer takes the changes of Turns back out of their folders, and puts them in again.
type Undoer struct {
	*shelf
	occupancy *Occupancy
	recorder  *Recorder
	keeper    *Keeper
	// writing is held by whoever has the journal.
	writing sync.Mutex
}

// purpose is kept in the journal, so that an undo can be recorded after a crash.
type purpose struct {
	Change  store.Change
	Request Request
	Batch   string
	Files   []store.ChangedFile
	// Paths are all that are to be changed, folders too.
	Paths []string
}

// LatestTurn finds that of a Thread which has changed files. For a redo, it is the latest with something undone.
func (u *Undoer) LatestTurn(ctx context.Context, thread string, redo bool) (int64, error) {
	record, err := u.recorder.record(ctx, store.Work{Thread: thread})
	if err != nil {
		return 0, err
	}
	wasTouched := touchedByUndos(record)
	for _, change := range slices.Backward(record.Changes) {
		isWanted := func(file store.ChangedFile) bool { return file.Change == change.ID && (!redo || wasTouched(file)) }
		// An earlier Turn must not be undone in the place of one that has no undo.
		if slices.ContainsFunc(record.Files, isWanted) || !redo && u.lacksOwnUndo(change) {
			return change.Turn, nil
		}
	}
	if redo {
		return 0, i18n.Errorf("There is nothing to redo.")
	}
	return 0, i18n.Errorf("No Turn of this Thread has changed any files.")
}

func (u *Undoer) lacksOwnUndo(change store.Change) bool {
	thread, err := u.config.Store.Thread(change.Thread)
	return change.State == store.ChangeMissed && err == nil && thread.Folder == change.Folder
}

func (u *Undoer) newPlanner(ctx context.Context, request Request) (*planner, error) {
	record, err := u.recorder.record(ctx, request.Work)
	if err != nil {
		return nil, err
	}
	p := &planner{shelf: u.shelf, request: request, record: record}
	return p, p.choose()
}

// Plan says what a Request would do, and writes nothing to its folders. Its Steps include the doubtful files.
func (u *Undoer) Plan(ctx context.Context, request Request) (Plan, error) {
	u.using.RLock()
	defer u.using.RUnlock()
	defer u.keeper.noteUse()
	p, err := u.newPlanner(ctx, request)
	if err != nil {
		return Plan{}, err
	}
	err = p.plan(ctx)
	return p.Plan, err
}

// Apply carries out a Request, while no Turn runs in its folders. The result has the Steps that were taken, even with an
// error. The Thread gets a notice, and the Bot is told with its next Message.
func (u *Undoer) Apply(ctx context.Context, request Request) (Plan, error) {
	if err := u.awaitRecovery(ctx); err != nil {
		return Plan{}, err
	}
	if err := u.finishEarlier(); err != nil {
		return Plan{}, err
	}
	plan, done, err := u.apply(ctx, request)
	u.tell(done, request)
	return plan, err
}

// apply also returns the files that are done, by their Thread.
func (u *Undoer) apply(ctx context.Context, request Request) (Plan, map[string]paths, error) {
	u.writing.Lock()
	defer u.writing.Unlock()
	u.using.RLock()
	defer u.using.RUnlock()
	defer u.keeper.noteUse()
	p, err := u.newPlanner(ctx, request)
	if err != nil {
		return Plan{}, nil, err
	}
	release, err := u.occupancy.Hold(p.folders()...)
	if err != nil {
		return Plan{}, nil, err
	}
	defer release()
	if len(request.Files) == 0 {
		p.leaveOutDoubtful()
	}
	if err := p.plan(ctx); err != nil {
		return Plan{}, nil, err
	}

	done, failed := map[string]paths{}, paths{}
	for _, l := range p.layers {
		var files []store.ChangedFile
		if err == nil && len(l.files) > 0 {
			files, err = u.takeOff(l, request)
		}
		finished := paths{}
		for _, file := range files {
			finished[file.FullPath()] = true
		}
		for _, file := range l.files {
			failed[file.FullPath()] = failed[file.FullPath()] || !finished[file.FullPath()]
		}
		maps.Copy(finished, done[l.change.Thread])
		done[l.change.Thread] = finished
	}
	p.Steps = slices.DeleteFunc(p.Steps, func(step Step) bool {
		if failed[step.FullPath()] {
			p.Conflicts = append(p.Conflicts, step.ChangedFile)
		}
		return failed[step.FullPath()]
	})
	return p.Plan, done, err
}

// takeOff carries out one layer, and returns the files for which that has worked.
func (u *Undoer) takeOff(l *layer, request Request) ([]store.ChangedFile, error) {
	request.Files = nil
	intent := purpose{Change: l.change, Request: request, Batch: l.batch, Files: l.files}
	for _, change := range l.chosen() {
		intent.Paths = append(intent.Paths, change.Path)
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(intent); err != nil {
		return nil, err
	}
	journal, err := undo.Begin(u.snapshots, u.journalFile(), l.change.Folder, l.plan, encoded.Bytes())
	if err != nil {
		return nil, err
	}
	return u.run(journal, intent)
}

// finishEarlier goes on with an undo that was cut short, or could not be recorded.
func (u *Undoer) finishEarlier() error {
	u.writing.Lock()
	defer u.writing.Unlock()
	journal, err := undo.Resume(u.snapshots, u.journalFile())
	if journal == nil || err != nil {
		return err
	}
	var intent purpose
	if err := gob.NewDecoder(bytes.NewReader(journal.Purpose)).Decode(&intent); err != nil {
		return err
	}
	files, err := u.run(journal, intent)
	u.config.Crew.Post(intent.Change.Thread, func(r *crew.Runner) error {
		r.Notice(store.Notice{Text: noticeOf(intent.Request, len(files))})
		return nil
	})
	return err
}

// run leaves the journal only if what has been done cannot be stored.
func (u *Undoer) run(journal *undo.Journal, intent purpose) (done []store.ChangedFile, err error) {
	if u.config.Boxes.IsPlanted(journal.Folder) {
		return nil, errors.Join(errPlanted(journal.Folder), journal.Finish())
	}
	outcome, runErr := journal.Run()
	isLeft := leftBy(outcome, runErr)
	record := store.Undo{
		Change: intent.Change.ID,
		Batch:  journal.Scratch,
		Redo:   intent.Request.Redo,
		Hunk:   intent.Request.Hunk,
	}
	for _, file := range intent.Files {
		if !slices.ContainsFunc(file.Paths(), isLeft) {
			done, record.Files = append(done, file), append(record.Files, file.Path)
		}
	}
	if record.Redo {
		record.Batch = intent.Batch
		for _, path := range slices.DeleteFunc(intent.Paths, isLeft) {
			record.Steps = append(record.Steps, store.UndoStep{Path: path})
		}
	} else {
		for _, step := range outcome.Changes {
			record.Steps = append(
				record.Steps,
				store.UndoStep{Path: step.Path, Before: versionOf(step.Before), After: versionOf(step.After)},
			)
		}
	}
	record.Note = noteOf(intent.Request, done)
	if err := u.config.Store.RecordUndo(record); err != nil && !errors.Is(err, store.ErrNotFound) {
		return done, errors.Join(runErr, err)
	}
	return done, errors.Join(runErr, journal.Finish())
}

// leftBy returns a test of whether a path is not as it was meant to be. After a failure, that is all but what has changed.
func leftBy(outcome undo.Outcome, failure error) func(path string) bool {
	isLeft := map[string]bool{}
	for _, change := range outcome.Changes {
		isLeft[change.Path] = false
	}
	for _, path := range outcome.Conflicts {
		isLeft[path] = true
	}
	return func(path string) bool {
		left, isKnown := isLeft[path]
		return left || !isKnown && failure != nil
	}
}

func (u *Undoer) tell(done map[string]paths, request Request) {
	for id, files := range done {
		thread, err := u.config.Store.Thread(id)
		if err == nil && len(files) > 0 {
			_ = u.config.Crew.Do(thread, func(r *crew.Runner) error { // the app may be closing
				r.Notice(store.Notice{Text: noticeOf(request, len(files))})
				return nil
			})
		}
	}
	u.config.Bus.Announce(bus.Event{Kind: bus.FilesChanged})
}
