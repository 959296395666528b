package bots

import (
	"errors"
	"omacrew/resources/i18n"
	"slices"

	"omacrew/store"
	"omacrew/store/bus"
)

// OnRelease registers what [Bots.Release] calls. It is for the building of the app.
func (b *Bots) OnRelease(release func(bot string)) { b.releases = append(b.releases, release) }

// OnDeletion registers what is called when a Bot is gone for good. It is for the building of the app.
func (b *Bots) OnDeletion(deleted func(bot string)) { b.deletions = append(b.deletions, deleted) }

// Release frees what other parts hold for a Bot that is gone, or for a Worker that has finished, such as its Screen.
// It may take a moment.
func (b *Bots) Release(bot string) {
	for _, release := range b.releases {
		release(bot)
	}
}

// DeleteBot stops a Bot's work and removes its Threads, Workers, Screen and home. Its files in the Shared Workspace,
// what its Workers have changed and the shared browser profile stay, as do Native Sessions from outside the sandbox.
func (b *Bots) DeleteBot(nameOrID string) (store.Bot, error) {
	bot, err := b.config.Store.FindBot(nameOrID)
	if err != nil {
		return bot, err
	}
	b.config.Store.MakeRoom()
	if err := b.dropBot(bot.ID); err != nil {
		return bot, err
	}
	// It may have been next to speak in a Group.
	return bot, errors.Join(b.config.Crew.ResumeQueue(), b.config.Store.Scrub())
}

// DeleteWithThreads is [Bots.DeleteBot] for a Group, whose Threads go one by one because its members work in them.
func (b *Bots) DeleteWithThreads(group store.Bot) error {
	b.config.Store.MakeRoom()
	err := b.config.Crew.Evict(group.ID, "", func() error {
		threads, err := b.config.Store.Threads(group.ID)
		for i := 0; err == nil && i < len(threads); i++ {
			err = b.DropThread(threads[i].ID)
		}
		if err != nil {
			return err
		}
		return b.remove(group.ID)
	})
	if err != nil {
		return err
	}
	return b.config.Store.Scrub()
}

func (b *Bots) dropBot(id string) error {
	return b.config.Crew.Evict(id, "", func() error {
		if err := b.deleteWorkers(id); err != nil {
			return err
		}
		return b.remove(id)
	})
}

// DeleteThreads stops the work of Threads and removes them with their Workers, and says how many. The files in their
// folders and their Native Sessions stay. A Worker goes with its one Thread. If an id is unknown, none is deleted.
func (b *Bots) DeleteThreads(ids ...string) (deleted int, err error) {
	for _, id := range ids {
		thread, err := b.config.Store.FindThread(id)
		if err != nil {
			return 0, err
		}
		if store.IsMemberThread(thread.ID) {
			return 0, i18n.Errorf(
				"That is one member’s part of Thread %s, and goes with it.",
				store.ShownThread(thread.ID),
			)
		}
	}
	b.config.Store.MakeRoom()
	for _, id := range ids {
		dropErr := b.DropThread(id)
		if dropErr == nil {
			deleted++
		} else if !errors.Is(dropErr, store.ErrNotFound) { // which went with one before it
			err = errors.Join(err, dropErr)
		}
	}
	return deleted, errors.Join(err, b.config.Store.Scrub())
}

// DeleteThread is [Bots.DeleteThreads] for one.
func (b *Bots) DeleteThread(id string) error {
	_, err := b.DeleteThreads(id)
	return err
}

// DropThread is [Bots.DeleteThread] without [store.Store.Scrub], which takes too long to follow each of many.
func (b *Bots) DropThread(id string) error {
	return b.config.changeThread(id, func(thread store.Thread) error {
		_, isWorker, err := b.config.Store.AsWorker(thread.Bot)
		if err != nil {
			return err
		}
		if isWorker {
			return b.dropBot(thread.Bot)
		}
		return b.config.Crew.Evict(thread.Bot, thread.ID, func() error {
			if err := b.deleteWorkers(thread.ID); err != nil {
				return err
			}
			members, err := b.config.Store.MemberThreads(thread.ID)
			for i := 0; err == nil && i < len(members); i++ {
				err = b.DropThread(members[i].ID)
			}
			if err != nil {
				return err
			}
			defer b.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged, Bot: thread.Bot, Thread: thread.ID})
			if err := b.config.Store.DeleteThread(thread.ID); err != nil {
				return err
			}
			return b.tidyCheckouts(thread)
		})
	})
}

// deleteWorkers removes those below a Thread or a Bot that has been stopped, from the bottom up.
func (b *Bots) deleteWorkers(threadOrBot string) error {
	workers, err := b.config.Store.Descendants(threadOrBot)
	for _, worker := range slices.Backward(workers) {
		remove := func() error { return b.remove(worker.Bot) }
		err = errors.Join(err, b.config.Crew.Evict(worker.Bot, worker.Thread, remove))
	}
	return err
}

// remove deletes a Bot that has no Workers left. A Worker's Checkout goes too, but only if nothing would be lost.
func (b *Bots) remove(id string) error {
	worker, _, err := b.config.Store.AsWorker(id)
	if err != nil {
		return err
	}
	threads, err := b.config.Store.Threads(id)
	if err != nil {
		return err
	}
	if err := b.config.Store.DeleteBot(id); err != nil {
		return err
	}
	if worker.Bot != "" { // whose Thread may have been moved out of it
		threads = []store.Thread{{Folder: worker.Worktree}}
	}
	err = b.tidyCheckouts(threads...)
	b.config.Bus.Announce(bus.Event{Kind: bus.BotChanged, Bot: id})
	b.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged, Bot: id})
	b.Release(id)
	for _, deleted := range b.deletions {
		deleted(id)
	}
	return errors.Join(err, b.config.Boxes.Remove(id))
}

// tidyCheckouts removes those that deleted Threads have worked in, unless they hold work.
func (b *Bots) tidyCheckouts(threads ...store.Thread) (err error) {
	for _, thread := range threads {
		_, tidyErr := b.config.Workspace.Checkouts.Tidy(thread.Folder)
		err = errors.Join(err, tidyErr)
	}
	return err
}
