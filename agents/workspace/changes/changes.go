// Package changes records what each Turn does to its folders, shows that, and takes it back.
//
// Its types are safe for concurrent use, and their methods may wait for the disk or for git.
package changes

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"omacrew/agents/access"
	"omacrew/agents/crew"
	"omacrew/agents/workspace"
	"omacrew/agents/workspace/snapshot"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Store is the part of [store.Store] that this package uses.
type Store interface {
	BeginChanges(changes []store.Change) error
	Bot(nameOrID string) (store.Bot, error)
	EndChanges(changes []store.Change, files []store.ChangedFile) (entry int64, err error)
	ExpireChanges(before store.Time) (needed []store.Version, err error)
	FindThread(id string) (store.Thread, error)
	OpenChanges() ([]store.Change, error)
	Record(work store.Work) (store.Record, error)
	RecordUndo(undo store.Undo) error
	Thread(id string) (store.Thread, error)
	ToolCalls(turn int64, server string) ([]store.ToolCall, error)
	Turn(id int64) (store.Turn, error)
	WrittenFiles(thread string, limit int) ([]string, error)
}

// Config is what the parts of [Changes] are made from.
type Config struct {
	Store     Store
	Bus       *bus.Bus
	Crew      *crew.Crew
	Workspace *workspace.Service
	Boxes     *access.Boxes
	// Dir holds the snapshots. No sandbox may have it.
	Dir string
	Limits
}

// Limits bound what is kept. The zero value stands for [UsualLimits].
type Limits struct {
	Folder snapshot.Limits
	// Wait is how long a Turn waits for its snapshots, at each end.
	Wait time.Duration
	// Snapshots go at that Age, or sooner once all of them take more than Size bytes.
	Age  time.Duration
	Size int64
}

// UsualLimits are those of the app. The Wait leaves a Turn's other steps room within three seconds.
var UsualLimits = Limits{
	Folder: snapshot.UsualLimits,
	Wait:   2800 * time.Millisecond,
	Age:    14 * 24 * time.Hour,
	Size:   2 << 30,
}

// Changes is the parts, which share one store of snapshots.
type Changes struct {
	Occupancy *Occupancy
	Recorder  *Recorder
	Reviews   *Reviews
	Undoer    *Undoer
	Keeper    *Keeper
	*shelf
}

// shelf is the snapshots, with what all who use them need.
type shelf struct {
	config    Config
	snapshots *snapshot.Store
	// using is held for reading from a snapshot until the database names it. Pruning only ever tries to take it, so a reader
	// may take it again.
	using sync.RWMutex
	// opening counts the Turns that wait for snapshots. It does the same for them, and never holds one up.
	opening atomic.Int32

	life    context.Context //nolint:containedctx // a snapshot goes on when its Turn no longer waits
	end     context.CancelFunc
	working sync.WaitGroup
	// recovered is closed once what the last run of the app left half done is finished.
	recovered chan struct{}
}

// Open returns the parts. The Crew must observe the Recorder, and must have marked the Turns that were interrupted.
func Open(config Config) (*Changes, error) {
	if config.Limits == (Limits{}) {
		config.Limits = UsualLimits
	}
	snapshots, err := snapshot.Open(filepath.Join(config.Dir, "snapshots"), config.Folder)
	if err != nil {
		return nil, err
	}
	open, err := config.Store.OpenChanges()
	if err != nil {
		return nil, err
	}
	s := &shelf{config: config, snapshots: snapshots, recovered: make(chan struct{})}
	s.life, s.end = context.WithCancel(context.Background())
	c := &Changes{shelf: s, Occupancy: newOccupancy(config.Crew)}
	c.Keeper = &Keeper{shelf: s, occupancy: c.Occupancy, used: make(chan struct{}, 1)}
	c.Recorder = &Recorder{shelf: s, occupancy: c.Occupancy, keeper: c.Keeper}
	c.Reviews = &Reviews{shelf: s, recorder: c.Recorder}
	c.Undoer = &Undoer{shelf: s, occupancy: c.Occupancy, recorder: c.Recorder, keeper: c.Keeper}
	s.working.Go(func() {
		if err := c.Undoer.finishEarlier(); err != nil {
			slog.Error("could not finish an undo that was cut short", "error", err)
		}
		c.Recorder.finishEarlier(open)
		close(s.recovered)
		c.Keeper.run()
	})
	return c, nil
}

// Close ends the work in the background, and waits for it. It comes after the Crew has closed.
func (c *Changes) Close() {
	c.end()
	c.working.Wait()
}

func (s *shelf) awaitRecovery(ctx context.Context) error {
	select {
	case <-s.recovered:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// take refuses a folder that a Bot may have led elsewhere, since an undo would write there with the person's rights.
func (s *shelf) take(ctx context.Context, folder string) (snapshot.Entry, error) {
	s.using.RLock()
	defer s.using.RUnlock()
	if s.config.Boxes.IsPlanted(folder) {
		return snapshot.Entry{}, errPlanted(folder)
	}
	return s.snapshots.Take(ctx, folder)
}

func errPlanted(folder string) error {
	return i18n.Errorf("%s goes through a link that a Bot may have made.", folder)
}

func versionOf(entry snapshot.Entry) store.Version { return store.Version(entry.Encode()) }

func entryOf(version store.Version) snapshot.Entry { return snapshot.Decode(string(version)) }
