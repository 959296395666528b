package crew

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// FindChain finds a Chain by its id.
func (c *Crew) FindChain(id string) (store.Chain, error) {
	number, _ := strconv.ParseInt(strings.TrimSpace(id), 10, 64) // no Chain has the id 0
	chain, err := c.Chain(number)
	if errors.Is(err, store.ErrNotFound) {
		err = i18n.Errorf("There is no Chain “%s”.", id)
	}
	return chain, err
}

// ResumeChain lets a paused Chain have as many mails again.
func (c *Crew) ResumeChain(id int64) error {
	settings, err := c.Settings()
	if err := cmp.Or(err, c.mayGrant()); err != nil {
		return err
	}
	threads, err := c.config.Store.ResumeChain(id, settings.ChainMails, pausedChain(settings.ChainMails))
	if errors.Is(err, store.ErrNotFound) {
		return i18n.Errorf("That Chain is not paused.")
	}
	c.chainChanged(threads)
	return err
}

// StopChain stops all the Turns and Workers of a Chain, and waits for that. Its queued mail is held, not lost.
func (c *Crew) StopChain(id int64) error {
	working, queued, err := c.config.Store.StopChain(id)
	if err != nil {
		return err
	}
	c.chainChanged(queued)
	// A runner may have been about to begin a Turn with a Message that is now held, so look again once each has.
	for _, thread := range c.threadsWithIDs(queued) {
		_ = c.ask(thread, func(*runner) error { return nil }) // which fails only when the crew is closing
	}
	late, _, err := c.config.Store.StopChain(id)
	how := stopping{subtree: true, notice: store.Notice{Text: i18n.T("Stopped with its Chain.")}}
	// A Worker of another Chain may have been waiting for one of these.
	return errors.Join(err, c.stop(c.threadsWithIDs(append(working, late...)), how), c.settleWorkers())
}

func (c *Crew) chainChanged(threads []string) {
	c.Announce(Change{Kind: RequestsChanged})
	c.Announce(Change{Kind: TeamChanged})
	for _, thread := range threads {
		c.Queued(thread)
	}
}

func pausedChain(limit int) store.Request {
	return store.Request{
		Summary: i18n.Plural("Your Bots have sent each other %d mail about this. Let them go on?",
			"Your Bots have sent each other %d mails about this. Let them go on?", limit),
		Details: i18n.T("Further mail is kept until you decide."),
	}
}
