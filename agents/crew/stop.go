package crew

import (
	"errors"
	"os"
	"sync"
	"sync/atomic"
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
	threads, err := c.busyThreads(bot.ID)
	return errors.Join(err, c.stop(threads, true, store.Notice{Text: i18n.T("Stopped.")}))
}

// busyThreads lists the Threads with a runner or a Message that is due. One may be listed twice.
func (c *Crew) busyThreads(bot string) (threads []store.Thread, err error) {
	due, err := c.DueThreads()
	for _, id := range due {
		if thread, err := c.Thread(id); err == nil && (bot == "" || thread.Bot == bot) {
			threads = append(threads, thread)
		}
	}
	for _, r := range c.activeRunners(bot) {
		threads = append(threads, r.thread)
	}
	return threads, err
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
					r.announce(ThreadChanged)
				}
				ended = r.stop(notice)
				return err
			})
			if ended != nil {
				<-ended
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

// ReleaseQueue sends the Messages that a Stop held back.
func (c *Crew) ReleaseQueue(threadID string) error {
	thread, err := c.FindThread(threadID)
	if err != nil {
		return err
	}
	return c.ask(thread, func(r *runner) error {
		defer r.announce(ThreadChanged)
		return c.config.Store.HoldQueue(thread.ID, false)
	})
}

type pauseSwitch struct {
	turning sync.Mutex
	on      atomic.Bool
}

func (p *pauseSwitch) load(file string) {
	_, err := os.Stat(file)
	p.on.Store(err == nil)
}

// Paused reports whether all Bots are paused. It never waits.
func (c *Crew) Paused() bool { return c.pause.on.Load() }

// SetPaused stops every Turn and starts none, even after a restart, until it is switched off. Messages queue.
func (c *Crew) SetPaused(paused bool) error {
	c.pause.turning.Lock()
	defer c.pause.turning.Unlock()
	if !paused {
		if err := os.RemoveAll(c.config.PauseFile); err != nil {
			return err
		}
		c.pause.on.Store(false)
		c.Announce(Change{Kind: PauseChanged})
		return c.resumeQueue()
	}
	c.pause.on.Store(true) // even if the disk is full
	c.Announce(Change{Kind: PauseChanged})
	threads, err := c.busyThreads("")
	return errors.Join(err,
		os.WriteFile(c.config.PauseFile, nil, 0o600),
		c.stop(threads, false, store.Notice{Text: i18n.T("Paused."), Offer: store.OfferContinue}))
}
