package crew

import (
	"errors"
	"sync"
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// StopThread ends a Thread's Turn and waits for that. What the Bot has said is kept, and queued Messages are
// held until [Crew.ReleaseQueue].
func (c *Crew) StopThread(id string) error {
	thread, err := c.FindThread(id)
	if err != nil {
		return err
	}
	c.noteStop(thread.ID)
	return c.stop([]store.Thread{thread}, true, store.Notice{Text: i18n.T("Stopped.")})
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
	c.noteStop(bot.ID)
	threads, err := c.busyThreads(bot.ID)
	return errors.Join(err, c.stop(threads, true, store.Notice{Text: i18n.T("Stopped.")}))
}

func (c *Crew) noteStop(id string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.stops[id] = store.Time(time.Now().UnixMilli())
}

// stopped reports whether the person has stopped a Thread since its last Turn began, even if it was resting then.
func (c *Crew) stopped(thread store.Thread) (bool, error) {
	turns, err := c.Turns(thread.ID)
	if len(turns) == 0 {
		return false, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	last := turns[len(turns)-1]
	return last.State == store.TurnStopped || max(c.stops[thread.ID], c.stops[thread.Bot], c.stops[""]) > last.Started, nil
}

// busyThreads lists the Threads with a runner, a Request, a Message that is due or a usage limit to wait for. One may
// be listed twice.
func (c *Crew) busyThreads(bot string) (threads []store.Thread, err error) {
	due, err := c.DueThreads()
	requests, failure := c.Requests()
	for _, request := range requests {
		due = append(due, request.Thread)
	}
	waiting, unread := c.CarryingOn()
	for _, id := range append(due, waiting...) {
		if thread, err := c.Thread(id); err == nil && (bot == "" || thread.Bot == bot) {
			threads = append(threads, thread)
		}
	}
	for _, r := range c.activeRunners(bot) {
		threads = append(threads, r.thread)
	}
	return threads, errors.Join(err, failure, unread)
}

func (c *Crew) stop(threads []store.Thread, holdQueue bool, notice store.Notice) error {
	var stopping sync.WaitGroup
	errs := make([]error, len(threads))
	for i, thread := range threads {
		stopping.Go(func() {
			var ended <-chan struct{}
			errs[i] = c.ask(thread, func(r *runner) (err error) {
				if holdQueue {
					err = c.config.Store.HoldQueue(thread.ID, true)
					_ = c.config.Store.SetCarryOn(thread.ID, false) // which fails unless it is at a usage limit
					r.withdrawHelp()
					r.announce(ThreadChanged)
				}
				ended = r.stop(notice)
				return err
			})
			if ended != nil {
				<-ended
			}
			if holdQueue {
				c.config.Stopped(thread.Bot, thread.ID)
			}
		})
	}
	stopping.Wait()
	return errors.Join(errs...)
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
