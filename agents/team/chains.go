package team

import (
	"errors"

	"omacrew/agents/crew"
	"omacrew/agents/grant"
	"omacrew/agents/inbox"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Chains lets the person stop a line of work, or let one go on that has paused at its limit.
type Chains struct{ config Config }

// NewChains returns a Chains, which handles the Requests of paused ones.
func NewChains(config Config) *Chains {
	c := &Chains{config: config}
	config.Inbox.Handle(store.ChainLimit, func(request store.Request, response inbox.Response) error {
		if response.Accepted {
			return c.ResumeChain(response.Actor, request.About)
		}
		return c.StopChain(request.About)
	})
	return c
}

// ChainLimits are those that the settings give.
func ChainLimits(settings store.Settings) store.ChainLimits {
	return store.ChainLimits{
		Mails:     settings.ChainMails,
		Workers:   settings.ChainWorkers,
		Delegated: max(leastDelegated, 2*settings.ChainWorkers),
		Ask: func(chain store.Chain, next store.Sender) store.Request {
			what := i18n.Plural("Your Bots have sent each other %d mail about this. Let them go on?",
				"Your Bots have sent each other %d mails about this. Let them go on?", settings.ChainMails)
			if next == "" {
				what = i18n.Plural("Your Bots want more than %d Worker for this. Let them have as many again?",
					"Your Bots want more than %d Workers for this. Let them have as many again?", settings.ChainWorkers)
			}
			if next == store.Scheduled {
				what = i18n.Plural("A Bot has set itself to work %d time with Schedules. Let it go on?",
					"A Bot has set itself to work %d times with Schedules. Let it go on?", settings.ChainMails)
			}
			waits := i18n.T("Further mail, Workers and runs are kept until you decide.")
			return store.Request{Summary: what, Details: chain.Sentence() + " " + waits}
		},
	}
}

// ResumeChain lets a paused Chain have as many mails and Workers again.
func (c *Chains) ResumeChain(actor grant.Actor, id int64) error {
	if err := actor.MayGrant(); err != nil {
		return err
	}
	settings, err := c.config.Store.Settings()
	if err != nil {
		return err
	}
	threads, err := c.config.Store.ResumeChain(id, ChainLimits(settings))
	if errors.Is(err, store.ErrNotFound) {
		return i18n.Errorf("That Chain is not paused.")
	}
	if err != nil {
		return err
	}
	c.announce(threads)
	return nil
}

// StopChain stops all the Turns and Workers of a Chain, and waits for that. Its queued mail is held, not lost.
func (c *Chains) StopChain(id int64) error {
	working, queued, err := c.config.Store.StopChain(id)
	if err != nil {
		return err
	}
	c.announce(queued)
	stopErr := c.config.Crew.Stop(crew.Stop{Notice: i18n.T("Stopped with its Chain."), Subtree: true}, working...)
	// A Worker of another Chain may have been waiting for one of these.
	return errors.Join(stopErr, c.config.Crew.ResumeQueue())
}

// announce tells of a change to a Chain, and to the queues of those Threads.
func (c *Chains) announce(threads []string) {
	c.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged})
	c.config.announceTeam()
	for _, thread := range threads {
		c.config.Crew.Queued(thread)
	}
}
