package changes

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"omacrew/agents/access"
	"omacrew/agents/crew"
	"omacrew/agents/tripwire"
	"omacrew/agents/workspace/checkout"
	"omacrew/agents/workspace/snapshot"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Recorder is the [crew.Observer] that takes a snapshot of a Turn's folders at each end. Those are the folders that it may
// write to, and the Shared Workspace, where downloads go.
type Recorder struct {
	crew.Indifferent
	*shelf
	occupancy *Occupancy
	keeper    *Keeper
	// open has the []store.Change of each running Turn, by its id.
	open sync.Map
	// closing has, as its keys, a channel for each Turn whose end is being recorded. It closes when that is done.
	closing sync.Map
}

// Prepare begins the first snapshot of a folder, so that a Turn there need not wait for it. It never waits.
func (c *Recorder) Prepare(folder string) {
	c.working.Go(func() {
		_, _ = c.take(c.life, folder) // the Turn says what is wrong
		c.keeper.noteUse()
	})
}

func (c *Recorder) foldersOf(r *crew.Runner) ([]string, error) {
	thread, err := c.config.Store.Thread(r.Thread().ID)
	if err != nil {
		return nil, err
	}
	bot, err := c.config.Store.Bot(thread.Bot)
	return access.Subject{Bot: bot, Thread: thread}.Folders(), err
}

// MayRun holds a Turn back while the person undoes, commits or merges in its folders.
func (c *Recorder) MayRun(r *crew.Runner) (bool, error) {
	if _, holds := c.occupancy.count(); holds == 0 {
		return true, nil
	}
	folders, err := c.foldersOf(r)
	return c.occupancy.admits(folders), err
}

// TurnOpened takes the first snapshots. A folder that has none in time, or can have none, is left without an undo.
func (c *Recorder) TurnOpened(r *crew.Runner, turn int64) error {
	own, err := c.foldersOf(r)
	if err != nil {
		return err
	}
	folders, shared := own, c.config.Workspace.Shared()
	if !slices.Contains(own, shared) {
		folders = append(slices.Clip(own), shared)
	}
	c.occupancy.enter(visit{turn, folders}, own)
	if c.config.Workspace.EnsureFolder(own[0]) != nil {
		return nil //nolint:nilerr // the Turn fails in a moment, and says why
	}
	present := slices.DeleteFunc(slices.Clone(folders), func(folder string) bool {
		_, err := os.Stat(folder)
		return err != nil
	})

	c.opening.Add(1)
	defer c.opening.Add(-1)
	var changes []store.Change
	for i, first := range c.takeInTime(present) {
		change := store.Change{Turn: turn, Thread: r.Thread().ID, Folder: present[i], Head: headOf(present[i])}
		change.State, change.Before = store.ChangeOpen, versionOf(first.top)
		if first.err != nil {
			change.State, change.Problem = store.ChangeMissed, first.err.Error()
		}
		if first.err != nil && slices.Contains(own, change.Folder) {
			r.Notice(store.Notice{Text: noUndo(change)})
		}
		changes = append(changes, change)
	}
	if err := c.config.Store.BeginChanges(changes); err != nil {
		return err
	}
	c.open.Store(
		turn,
		slices.DeleteFunc(changes, func(change store.Change) bool { return change.State != store.ChangeOpen }),
	)
	return nil
}

func noUndo(change store.Change) string {
	return i18n.Sprintf("This Turn has no undo in %s.", change.Folder) + " " + change.Problem
}

// headOf is the size of the log of a repository's HEAD, which grows whenever that moves.
func headOf(folder string) int64 {
	top, isRepository := checkout.TopOf(folder)
	if !isRepository {
		return 0
	}
	info, err := os.Stat(filepath.Join(tripwire.GitDir(top), "logs", "HEAD"))
	if err != nil {
		return 0
	}
	return info.Size()
}

type taken struct {
	top snapshot.Entry
	err error
}

// takeInTime lets a snapshot that is late go on, so that the next is quick.
func (c *Recorder) takeInTime(folders []string) []taken {
	patience, cancel := context.WithTimeout(c.life, c.config.Wait)
	defer cancel()
	coming := make([]chan taken, len(folders))
	for i, folder := range folders {
		coming[i] = make(chan taken, 1)
		c.working.Go(func() {
			<-c.recovered
			top, err := c.take(c.life, folder)
			coming[i] <- taken{top, err}
		})
	}
	results := make([]taken, len(folders))
	for i := range folders {
		select {
		case results[i] = <-coming[i]:
		case <-patience.Done():
			results[i].err = i18n.Errorf("Its first snapshot was not ready in time.")
			if len(coming[i]) > 0 { // it was only another that was late
				results[i] = <-coming[i]
			}
		}
	}
	return results
}

// TurnClosing takes the second snapshots and stores what differs. If that takes too long, it goes on after the Turn.
func (c *Recorder) TurnClosing(r *crew.Runner, turn int64) error {
	defer c.keeper.noteUse()
	own := c.occupancy.vacate(turn)
	changes, isOpen := c.open.LoadAndDelete(turn)
	if !isOpen {
		c.occupancy.leave(turn)
		return nil
	}
	ending := ending{changes: changes.([]store.Change), own: own, occupancy: c.occupancy}
	done := make(chan struct{})
	c.closing.Store(done, nil)
	c.working.Go(func() {
		defer c.closing.Delete(done)
		defer close(done)
		defer c.occupancy.leave(turn)
		c.finish(ending)
	})
	patience := time.NewTimer(c.config.Wait)
	defer patience.Stop()
	select {
	case <-done:
	case <-patience.C:
		return nil
	}
	for _, change := range ending.changes {
		if change.State == store.ChangeMissed && slices.Contains(own, change.Folder) {
			r.Notice(store.Notice{Text: noUndo(change)})
		}
	}
	return nil
}

// finishEarlier is for the Turns that the last run of the app left open.
func (c *Recorder) finishEarlier(open []store.Change) {
	byTurn := map[int64][]store.Change{}
	for _, change := range open {
		byTurn[change.Turn] = append(byTurn[change.Turn], change)
	}
	for _, changes := range byTurn {
		c.finish(ending{changes: changes})
	}
}

// finish only logs a failure. The Changes then stay open, and the next start tries again.
func (c *Recorder) finish(e ending) {
	if len(e.changes) == 0 {
		return
	}
	c.using.RLock()
	defer c.using.RUnlock()
	files, err := e.list(c.shelf)
	var entry int64
	if err == nil {
		entry, err = c.config.Store.EndChanges(e.changes, files)
	}
	thread := e.changes[0].Thread
	if err != nil && c.life.Err() == nil && !errors.Is(err, store.ErrNotFound) {
		slog.Warn("could not record what a Turn has changed", "thread", thread, "error", err)
	}
	if entry != 0 {
		c.config.Bus.Announce(bus.Event{Kind: bus.EntryChanged, Thread: thread, Entry: entry})
	}
}

// record reads what is known of some Work, once all that has ended is stored.
func (c *Recorder) record(ctx context.Context, work store.Work) (store.Record, error) {
	if err := c.awaitRecovery(ctx); err != nil {
		return store.Record{}, err
	}
	for done := range c.closing.Range {
		select {
		case <-done.(chan struct{}):
		case <-ctx.Done():
			return store.Record{}, context.Cause(ctx)
		}
	}
	return c.config.Store.Record(work)
}
