package crew

import (
	"errors"
	"slices"
	"sync"
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// stopping is how Turns are stopped.
type stopping struct {
	notice store.Notice
	// hold keeps queued Messages back, and subtree also stops the Workers below.
	hold, subtree bool
	// unreported means that a Worker's parent is not told.
	unreported bool
	// suspend has a Turn go on once it may work again: any with always, and otherwise one that other Bots wait for.
	suspend, always bool
}

func byThePerson() stopping {
	return stopping{hold: true, subtree: true, notice: store.Notice{Text: i18n.T("Stopped.")}}
}

// StopThread ends a Thread's Turn and those of its Workers, and waits for that. What the Bot has said is kept, and
// queued Messages are held until [Crew.ReleaseQueue].
func (c *Crew) StopThread(id string) error {
	thread, err := c.FindThread(id)
	if err != nil {
		return err
	}
	return errors.Join(c.noteStop(thread.ID), c.stop([]store.Thread{thread}, byThePerson()))
}

// Supersede is [Crew.StopThread] for a Turn that a later one makes needless. The Thread's queue goes on.
func (c *Crew) Supersede(id, notice string) error {
	return c.stop(c.threadsWithIDs([]string{id}), stopping{subtree: true, notice: store.Notice{Text: notice}})
}

// StopBot is StopThread for all of a Bot's Threads, or for those of every Bot when nameOrID is empty.
func (c *Crew) StopBot(nameOrID string) error {
	var bot store.Bot
	if nameOrID != "" {
		var err error
		if bot, err = c.FindBot(nameOrID); err != nil {
			return err
		}
	}
	unnoted := c.noteStop(bot.ID)
	threads, err := c.busyThreads(bot.ID)
	how := byThePerson()
	how.unreported = bot.ID == "" // or a result would set its parent to work again
	return errors.Join(unnoted, err, c.stop(threads, how))
}

func (c *Crew) noteStop(id string) error {
	latestTurn, _, err := c.LatestIDs()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stops[id] = max(c.stops[id], latestTurn)
	return err
}

// stopped reports whether the person has stopped a Thread since its last Turn began, even if it was resting then.
func (c *Crew) stopped(thread store.Thread) (bool, error) {
	last, err := c.LastTurn(thread.ID)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return last.State == store.TurnStopped || max(c.stops[thread.ID], c.stops[thread.Bot], c.stops[""]) >= last.ID, err
}

// busyThreads lists the Threads with a runner, a Request, a Message that is due, a usage limit to wait for or a
// Worker at work. One may be listed twice.
func (c *Crew) busyThreads(bot string) (threads []store.Thread, err error) {
	var errs [4]error
	var ids, waiting []string
	var requests []store.Request
	var workers []store.Worker
	ids, errs[0] = c.DueThreads()
	waiting, errs[1] = c.CarryingOn()
	requests, errs[2] = c.Requests()
	workers, errs[3] = c.Workers(0)
	for _, request := range requests {
		ids = append(ids, request.Thread)
	}
	for _, worker := range workers {
		ids = append(ids, worker.Thread, worker.ParentThread)
	}
	for _, thread := range c.threadsWithIDs(append(ids, waiting...)) {
		if bot == "" || thread.Bot == bot {
			threads = append(threads, thread)
		}
	}
	for _, r := range c.activeRunners(bot) {
		threads = append(threads, r.thread)
	}
	return threads, errors.Join(errs[:]...)
}

// threadsWithIDs lists each once, and leaves out those that are gone.
func (c *Crew) threadsWithIDs(ids []string) (threads []store.Thread) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if thread, err := c.Thread(id); err == nil {
			threads = append(threads, thread)
		}
	}
	return threads
}

func (c *Crew) stop(threads []store.Thread, how stopping) error {
	var all sync.WaitGroup
	errs := make([]error, len(threads))
	for i, thread := range threads {
		all.Go(func() {
			var ended <-chan struct{}
			var below []string
			errs[i] = c.ask(thread, func(r *runner) (err error) {
				below, err = r.prepareStop(how)
				ended = r.stop(how.notice)
				return err
			})
			below = slices.DeleteFunc(below, func(id string) bool { return id == thread.ID })
			errs[i] = errors.Join(errs[i], c.stop(c.threadsWithIDs(below), stopping{hold: true, notice: store.Notice{Text: i18n.T("Stopped with its parent.")}}))
			if ended != nil {
				<-ended
			}
			if how.hold || how.subtree {
				c.config.Stopped(thread.Bot, thread.ID)
			}
		})
	}
	all.Wait()
	return errors.Join(errs...)
}

// prepareStop stores all that a Stop changes, before the Turn is told. It returns the Threads of the Workers that it
// has stopped.
func (r *runner) prepareStop(how stopping) (below []string, err error) {
	database, running := r.crew.config.Store, r.turn != nil && r.turn.deadline == nil
	if how.suspend && running && (how.always || r.isWorker || r.turn.forBots()) {
		err = database.EnqueueFrom(store.Omacrew, r.thread.ID, i18n.T("You were paused, and can go on now. Continue where you left off."))
	}
	if how.subtree {
		below, err = database.StopSubtree(r.thread.ID, how.unreported)
	}
	if how.hold {
		err = errors.Join(err, database.HoldQueue(r.thread.ID, true))
		_ = database.SetCarryOn(r.thread.ID, false) // which fails unless it is at a usage limit
	}
	if how.hold || how.subtree {
		r.withdrawHelp()
		r.announce(ThreadChanged)
	}
	if worker, missing := r.crew.Worker(r.thread.Bot); missing == nil && !how.suspend {
		if worker.State == store.WorkerWorking && how.subtree {
			r.report(worker, store.WorkerStopped, how.notice.Text)
		}
		r.crew.workerEnded(worker.Bot)
	}
	return below, err
}

// stop asks the Agent to end the Turn, and kills it if it has not by the deadline. It returns nil without a Turn.
func (r *runner) stop(notice store.Notice) (ended <-chan struct{}) {
	if r.turn == nil {
		return nil
	}
	if r.turn.deadline == nil {
		r.turn.deadline, r.turn.stopNotice = time.NewTimer(r.crew.config.StopGrace), &notice
		r.agent.Cancel()
	}
	return r.turn.ended
}
