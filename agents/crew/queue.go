package crew

import (
	"errors"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// EditMessage replaces the text of a queued Message, which keeps its place.
func (c *Crew) EditMessage(id int64, typed string) error {
	text, err := messageText(typed)
	if err != nil {
		return err
	}
	return c.amend(id, func() error {
		message, err := c.Message(id)
		if err == nil && message.Turn == 0 && text == "" && len(message.Attachments) == 0 {
			err = i18n.Errorf("The Message is empty.")
		}
		if err != nil {
			return err
		}
		return c.config.Store.EditMessage(id, text)
	})
}

// RemoveMessage takes a Message out of the queue.
func (c *Crew) RemoveMessage(id int64) error {
	return c.amend(id, func() error { return c.config.Store.RemoveMessage(id) })
}

// amend changes a queued Message. One that is on offer to the Agent is taken back first, or the model would get
// other words than the transcript shows.
func (c *Crew) amend(id int64, change func() error) error {
	message, err := c.Message(id)
	var thread store.Thread
	if err == nil {
		thread, err = c.Thread(message.Thread)
	}
	result := make(chan error, 1)
	if err == nil {
		err = c.ask(thread, func(r *runner) error {
			amendment := func() {
				result <- change()
				r.announce(ThreadChanged)
			}
			if r.turn == nil || r.turn.offered != id {
				amendment()
				return nil
			}
			r.turn.amendments = append(r.turn.amendments, amendment)
			r.agent.Retract()
			return nil
		})
	}
	if err == nil {
		err = <-result
	}
	if errors.Is(err, store.ErrNotFound) {
		return i18n.Errorf("That Message is no longer queued.")
	}
	return err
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

// Queued tells of a Message that has been put into a Thread's queue through the store.
func (c *Crew) Queued(threadID string) {
	if thread, err := c.Thread(threadID); err == nil { // it may have been deleted since
		c.queued(thread)
	}
}

func (c *Crew) queued(thread store.Thread) {
	c.Announce(Change{Kind: ThreadChanged, Bot: thread.Bot, Thread: thread.ID})
	c.wake(thread)
}
