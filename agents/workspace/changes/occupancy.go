package changes

import (
	"log/slog"
	"slices"
	"sync"

	"omacrew/agents/crew"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
)

// Occupancy knows the folders in which Turns run, and keeps Turns out of those in which the person undoes, commits or
// merges.
type Occupancy struct {
	crew *crew.Crew

	mu       sync.Mutex
	released *sync.Cond
	stays    map[int64]*stay // by Turn
	holds    []*[]string
}

// stay is a Turn in its folders.
type stay struct {
	visit
	// own are the folders that it works in, which leaves out the Shared Workspace if it only has that besides.
	own []string
	// others are the Turns that have run meanwhile in any of its folders.
	others []visit
}

type visit struct {
	turn    int64
	folders []string
}

func newOccupancy(engine *crew.Crew) *Occupancy {
	o := &Occupancy{crew: engine, stays: map[int64]*stay{}}
	o.released = sync.NewCond(&o.mu)
	return o
}

func overlap(some, others []string) bool {
	for _, a := range some {
		for _, b := range others {
			if sandbox.Within(a, b) || sandbox.Within(b, a) {
				return true
			}
		}
	}
	return false
}

// Hold keeps new Turns out of some folders until it is released. It fails while one runs there. Release
// may be called twice, and must come before any wait for a Thread, whose Agent may have begun a Turn by itself.
func (o *Occupancy) Hold(folders ...string) (release func(), err error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, folder := range folders {
		for _, running := range o.stays {
			if overlap(running.own, []string{folder}) {
				return nil, i18n.Errorf("A Bot is working in %s. Stop it first.", folder)
			}
		}
		if o.isHeld([]string{folder}) {
			return nil, i18n.Errorf("An undo, a commit or a merge is still under way in %s.", folder)
		}
	}
	o.holds = append(o.holds, &folders)
	return sync.OnceFunc(func() { o.release(&folders) }), nil
}

func (o *Occupancy) release(hold *[]string) {
	o.mu.Lock()
	o.holds = slices.DeleteFunc(o.holds, func(other *[]string) bool { return other == hold })
	o.released.Broadcast()
	o.mu.Unlock()
	if err := o.crew.ResumeQueue(); err != nil {
		slog.Error("could not resume the Turns that waited for a folder", "error", err)
	}
}

// isHeld needs the lock.
func (o *Occupancy) isHeld(folders []string) bool {
	return slices.ContainsFunc(o.holds, func(hold *[]string) bool { return overlap(*hold, folders) })
}

func (o *Occupancy) admits(folders []string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return !o.isHeld(folders)
}

// count says how many Turns run, and how many holds there are.
func (o *Occupancy) count() (turns, holds int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.stays), len(o.holds)
}

// enter waits for a hold that has come since the Turn was admitted.
func (o *Occupancy) enter(arriving visit, own []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.isHeld(own) {
		o.released.Wait()
	}
	next := &stay{visit: arriving, own: own}
	for _, running := range o.stays {
		if overlap(running.folders, next.folders) {
			running.others = append(running.others, next.visit)
			next.others = append(next.others, running.visit)
		}
	}
	o.stays[arriving.turn] = next
}

// vacate frees the folders of a Turn that has ended, and returns its own. Until it leaves, it still learns of others.
func (o *Occupancy) vacate(turn int64) (own []string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if ended := o.stays[turn]; ended != nil {
		own, ended.own = ended.own, nil
	}
	return own
}

func (o *Occupancy) othersOf(turn int64) []visit {
	o.mu.Lock()
	defer o.mu.Unlock()
	return slices.Clone(o.stays[turn].others)
}

func (o *Occupancy) leave(turn int64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.stays, turn)
}
