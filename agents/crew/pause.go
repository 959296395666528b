package crew

import (
	"errors"
	"os"
	"sync"
	"sync/atomic"

	"omacrew/resources/i18n"
	"omacrew/store"
)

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

// SetPaused stops every Turn and starts none, even after a restart, until it is switched off. Messages queue, and
// Workers and the Turns that mail or a result began go on afterwards.
func (c *Crew) SetPaused(paused bool) error {
	c.pause.turning.Lock()
	defer c.pause.turning.Unlock()
	if !paused {
		if err := c.mayGrant(); err != nil && c.Paused() {
			return err
		}
		if err := os.RemoveAll(c.config.PauseFile); err != nil {
			return err
		}
		c.pause.on.Store(false)
		c.Announce(Change{Kind: PauseChanged})
		return c.resumeQueue()
	}
	c.pause.on.Store(true) // even if the disk is full
	if c.config.Pausing != nil {
		c.config.Pausing()
	}
	c.Announce(Change{Kind: PauseChanged})
	threads, err := c.busyThreads("")
	return errors.Join(err,
		os.WriteFile(c.config.PauseFile, nil, 0o600),
		c.stop(threads, stopping{suspend: true, notice: store.Notice{Text: i18n.T("Paused."), Offer: store.OfferContinue}}))
}
