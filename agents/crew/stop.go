package crew

import (
	"errors"
	"slices"
	"sync"
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Stop says how Threads are stopped. What a Bot has said is always kept.
type Stop struct {
	// Notice ends the Turn in the transcript.
	Notice string
	// Hold keeps queued Messages back until the person releases them.
	Hold bool
	// Subtree also stops the Workers below.
	Subtree bool
	// Unreported means that the parent of a Worker is not told.
	Unreported bool
}

func byThePerson() Stop { return Stop{Notice: i18n.T("Stopped."), Hold: true, Subtree: true} }

// StopThread is the person's Stop. It ends a Thread's Turn and those of its Workers, holds its queue, and waits.
func (c *Crew) StopThread(id string) error {
	thread, err := c.store.FindThread(id)
	if err != nil {
		return err
	}
	noteErr := c.noteStop(thread.ID)
	return errors.Join(noteErr, c.stop(byThePerson(), []store.Thread{thread}))
}

// StopBot is [Crew.StopThread] for all the Threads of a Bot or a Group, or for those of every Bot when nameOrID is empty.
func (c *Crew) StopBot(nameOrID string) error {
	var bot store.Bot
	if nameOrID != "" {
		var err error
		bot, err = c.store.FindBotOrGroup(nameOrID)
		if err != nil {
			return err
		}
	}
	// What can be found is stopped, even if the store fails.
	noteErr := c.noteStop(bot.ID)
	threads, listErr := c.busyThreads(bot.ID)
	how := byThePerson()
	how.Unreported = bot.ID == "" // or a result would set its parent to work again
	return errors.Join(noteErr, listErr, c.stop(how, threads))
}

// Stop stops the Threads with those ids on Omacrew's or a Bot's behalf, and waits for that.
func (c *Crew) Stop(how Stop, threadIDs ...string) error {
	threads, err := c.store.ThreadsByID(threadIDs...)
	return errors.Join(err, c.stop(how, threads))
}

func (c *Crew) noteStop(threadOrBot string) error {
	latestTurn, _, err := c.store.LatestIDs()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stops[threadOrBot] = max(c.stops[threadOrBot], latestTurn)
	return err
}

// WasStopped reports whether the Thread has been stopped since its last Turn began, even if it was resting then.
func (r *Runner) WasStopped() (bool, error) {
	if r.turn != nil && r.turn.isStopping() {
		return true, nil
	}
	last, err := r.store.LastTurn(r.thread.ID)
	if errors.Is(err, store.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	c := r.crew
	c.mu.Lock()
	defer c.mu.Unlock()
	return last.State == store.TurnStopped ||
		max(c.stops[r.thread.ID], c.stops[r.thread.Bot], c.stops[""]) >= last.ID, nil
}

// busyThreads lists the Threads of a Bot, or of all for "", that have a Runner, a Request, a Message that is due, a
// usage limit to wait for or a Worker at work. With an error it still lists those that it has found.
func (c *Crew) busyThreads(bot string) ([]store.Thread, error) {
	due, dueErr := c.store.DueThreads()
	atLimit, limitErr := c.store.CarryingOn()
	requests, requestsErr := c.store.Requests()
	workers, workersErr := c.store.Workers(0)
	rounds, roundsErr := c.store.OpenRounds()
	ids := slices.Concat(due, atLimit, rounds)
	for _, request := range requests {
		ids = append(ids, request.Thread)
	}
	for _, worker := range workers {
		ids = append(ids, worker.Thread, worker.ParentThread)
	}
	for _, id := range ids {
		ids = append(ids, store.ShownThread(id))
	}
	stored, threadsErr := c.store.ThreadsByID(ids...)

	threads := c.activeThreads(bot)
	for _, thread := range stored {
		if (bot == "" || thread.Bot == bot) && !slices.ContainsFunc(threads, hasID(thread.ID)) {
			threads = append(threads, thread)
		}
	}
	return threads, errors.Join(dueErr, limitErr, roundsErr, requestsErr, workersErr, threadsErr)
}

// allAtOnce runs work for each Thread on a goroutine of its own, and waits for them all.
func allAtOnce(threads []store.Thread, work func(store.Thread) error) error {
	var all sync.WaitGroup
	errs := make([]error, len(threads))
	for i, thread := range threads {
		all.Go(func() { errs[i] = work(thread) })
	}
	all.Wait()
	return errors.Join(errs...)
}

func (c *Crew) stop(how Stop, threads []store.Thread) error {
	return allAtOnce(threads, func(thread store.Thread) error {
		var ended <-chan struct{}
		var below []string
		err := c.Do(thread, func(r *Runner) (err error) {
			below, err = r.storeStop(how)
			ended = r.cancelTurn(store.Notice{Text: how.Notice})
			return err
		})
		belowErr := c.Stop(Stop{Notice: i18n.T("Stopped with its parent."), Hold: true}, below...)
		if ended != nil {
			<-ended
		}
		c.tellStopped(thread)
		return errors.Join(err, belowErr)
	})
}

func (c *Crew) tellStopped(thread store.Thread) {
	for _, observer := range c.observing() {
		observer.Stopped(thread)
	}
}

// storeStop stores all that a Stop changes, before the Turn is told. It returns the Threads of the Workers below that
// it has marked as stopped. One step that fails does not keep it from the others.
func (r *Runner) storeStop(how Stop) (below []string, err error) {
	if how.Subtree {
		below, err = r.store.StopSubtree(r.thread.ID, how.Unreported)
		below = slices.DeleteFunc(below, func(id string) bool { return id == r.thread.ID })
	}
	if how.Hold {
		err = errors.Join(err, r.store.HoldQueue(r.thread.ID, true))
		limitErr := r.store.SetCarryOn(r.thread.ID, false)
		if !errors.Is(limitErr, store.ErrNotFound) { // which means that it is at no usage limit
			err = errors.Join(err, limitErr)
		}
	}
	for _, observer := range r.crew.observing() {
		err = errors.Join(err, observer.Stopping(r, how))
	}
	r.announce(bus.ThreadChanged)
	return below, err
}

// Interrupt stops the running Turn with that notice, unless it is stopping already. It holds nothing back.
func (r *Runner) Interrupt(notice string) {
	if r.turn.isActive() {
		r.cancelTurn(store.Notice{Text: notice})
	}
}

// cancelTurn asks the Agent to end the Turn, and has it killed if it has not by the deadline. It returns what closes
// when the Turn has ended, or nil if there is none.
func (r *Runner) cancelTurn(notice store.Notice) <-chan struct{} {
	if r.turn == nil {
		return nil
	}
	if !r.turn.isStopping() {
		r.turn.stopDeadline = time.NewTimer(r.crew.config.StopGrace)
		r.agent.Cancel()
	}
	if r.turn.stopNotice == nil || r.turn.givesWay {
		r.turn.stopNotice, r.turn.givesWay = &notice, false
	}
	return r.turn.ended
}

// Evict ends the Turns and processes of a Bot at once, or of one of its Threads if that is given. Their Workers are
// marked as stopped. It then calls remove, and no Turn of theirs begins until that has returned.
func (c *Crew) Evict(bot, thread string, remove func() error) error {
	id, threads := thread, []store.Thread{{ID: thread, Bot: bot}}
	if thread == "" {
		id = bot
	}
	c.mu.Lock()
	c.evicted[id] = true
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.evicted, id)
	}()
	if thread == "" {
		var err error
		threads, err = c.busyThreads(bot)
		if err != nil {
			return err
		}
	}
	for _, thread := range threads {
		if err := c.Do(thread, (*Runner).evict); err != nil {
			return err
		}
		c.tellStopped(thread)
	}
	return remove()
}

func (r *Runner) evict() error {
	defer r.abort(store.TurnStopped, nil)
	_, err := r.storeStop(Stop{Notice: i18n.T("The person deleted it."), Subtree: true})
	return err
}
