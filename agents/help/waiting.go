package help

import (
	"errors"
	"log/slog"

	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// This file serves a Thread that was turned away from its Screen.

// Wake queues a Message from Omacrew itself. It does not if the person has stopped the Thread, or if that has a call
// for help open, since the outcome of the call is what it waits for.
func (d *Desk) Wake(thread, text string) {
	// On the Runner it comes wholly before or after a Stop, or the end of a call for help.
	d.crew.Post(thread, func(r *crew.Runner) error {
		stopped, err := r.WasStopped()
		if err != nil || stopped {
			return err
		}
		asking, err := d.inbox.Asks(thread, store.Help)
		if err != nil || asking {
			return err
		}
		err = d.tell(thread, text)
		if errors.Is(err, store.ErrNotFound) { // it has been deleted since
			return nil
		}
		return err
	})
}

func (d *Desk) tell(thread, text string) error {
	if err := d.store.EnqueueFrom(store.Omacrew, thread, text); err != nil {
		return err
	}
	d.crew.Queued(thread)
	return nil
}

// Remind raises a Request in a Thread that waits while the person has control of a Bot's Screen.
func (d *Desk) Remind(controlledBot, waitingThread string) (withdraw func()) {
	request, err := d.raiseReminder(controlledBot, waitingThread)
	if err != nil {
		slog.Warn("could not raise a reminder", "thread", waitingThread, "error", err)
		return func() {}
	}
	return func() { _ = d.inbox.Withdraw(request) } // the person may have dismissed it
}

func (d *Desk) raiseReminder(controlledBot, waitingThread string) (store.Request, error) {
	bot, err := d.store.Bot(controlledBot)
	if err != nil {
		return store.Request{}, err
	}
	thread, err := d.store.Thread(waitingThread)
	if err != nil {
		return store.Request{}, err
	}
	summary := i18n.Sprintf("You still have control of %s’s Screen.", bot.Name)
	return d.inbox.Raise(store.Request{Thread: thread.ID, Bot: thread.Bot, Kind: store.Reminder, Summary: summary})
}
