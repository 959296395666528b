package crew

import (
	"errors"
	"slices"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// DeleteBot stops a Bot's work and removes its Threads, Workers and Screen. Its files in the Shared Workspace, its Native
// Sessions and the browser profile stay.
func (c *Crew) DeleteBot(nameOrID string) (store.Bot, error) {
	bot, err := c.FindBot(nameOrID)
	if err != nil {
		return bot, err
	}
	c.setLeaving(bot.ID, true)
	defer c.setLeaving(bot.ID, false)
	threads, err := c.busyThreads(bot.ID)
	for _, thread := range threads {
		c.dismiss(thread)
	}
	if err == nil {
		err = c.deleteWorkers(bot.ID)
	}
	if err != nil {
		return bot, err
	}
	return bot, c.removeBot(bot.ID)
}

// removeBot deletes one that has no Workers left. A worktree goes too only if its work is merged.
func (c *Crew) removeBot(id string) error {
	c.setLeaving(id, true)
	defer c.setLeaving(id, false)
	for _, r := range c.activeRunners(id) {
		c.dismiss(r.thread)
	}
	worker, _ := c.Worker(id) // the zero value has no worktree
	if err := c.config.Store.DeleteBot(id); err != nil {
		return err
	}
	c.removeWorktree(worker)
	c.Announce(Change{Kind: BotChanged, Bot: id})
	c.config.BotDeleted(id)
	return nil
}

// DeleteThread stops a Thread's work and removes it with its Workers. The files in its folder and its Native Session stay.
func (c *Crew) DeleteThread(id string) error {
	return c.changeThread(id, func(thread store.Thread) error {
		if _, err := c.Worker(thread.Bot); err == nil {
			_, err = c.DeleteBot(thread.Bot)
			return err
		}
		c.setLeaving(thread.ID, true)
		defer c.setLeaving(thread.ID, false)
		c.dismiss(thread)
		if err := c.deleteWorkers(thread.ID); err != nil {
			return err
		}
		return c.config.Store.DeleteThread(thread.ID)
	})
}

// deleteWorkers removes those below a Thread or a Bot that has been stopped, from the bottom up.
func (c *Crew) deleteWorkers(threadOrBot string) error {
	workers, err := c.Descendants(threadOrBot)
	for _, worker := range slices.Backward(workers) {
		err = errors.Join(err, c.removeBot(worker.Bot))
	}
	return err
}

// dismiss ends a Thread's Turn and process at once, and waits for that. Its Workers are marked as stopped, and the
// parent of one that is a Worker is told.
func (c *Crew) dismiss(thread store.Thread) {
	_ = c.ask(thread, func(r *runner) error { // which fails only when the crew is closing, and doing the same
		_, _ = r.prepareStop(stopping{subtree: true, notice: store.Notice{Text: i18n.T("The person deleted it.")}}) // deleting reports a store that fails
		r.abort(store.TurnStopped, nil)
		return nil
	})
	c.config.Stopped(thread.Bot, thread.ID)
}

func (c *Crew) setLeaving(id string, leaving bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.leaving[id] = leaving; !leaving {
		delete(c.leaving, id)
	}
}
