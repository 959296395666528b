package fork

import (
	"errors"
	"strconv"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// place is where a Thread is forked.
type place struct {
	bot    store.Bot
	thread store.Thread
	// upTo is the id of the last Entry that is kept. There need not be such an Entry.
	upTo int64
	// message is the one that is sent again, and the zero value for a plain fork.
	message store.Entry
	// later are the Turns that come after it.
	later store.Work
	tools store.ToolsAround
}

// runsOn reports whether a Turn after the point is left running, so that its changes are not yet known.
func (p place) runsOn() bool {
	return p.message.ID == 0 && p.later.Since != 0 && p.thread.State == store.TurnRunning
}

// ErrNoEntry is the error for an Entry that a Thread does not have, by the name that the person gave.
func ErrNoEntry(thread string, entry string) error {
	return i18n.Errorf("Thread %s has no Entry “%s”. It may have been deleted. Nothing was changed.", thread, entry)
}

func (s *Service) locate(request Request) (at place, err error) {
	at.thread, err = s.config.Store.FindThread(store.ShownThread(request.Thread))
	if err != nil {
		return at, err
	}
	at.bot, err = s.config.Store.Bot(at.thread.Bot)
	if err != nil {
		return at, err
	}
	if at.bot.Worker {
		return at, i18n.Errorf(
			"A Worker has only one Thread, so that cannot be forked. Fork the Thread that started it.",
		)
	}
	entry, err := s.findEntry(at.thread, request.Entry)
	if err != nil {
		return at, err
	}
	at.upTo = entry.ID
	if request.Kind != Plain {
		at.message, err = s.findMessage(request.Kind, entry)
		if err != nil {
			return at, err
		}
		at.upTo = at.message.ID - 1
	}
	at.later.Thread = at.thread.ID
	at.later.Since, err = s.config.Store.FirstTurnAfter(at.thread.ID, at.upTo)
	if err != nil {
		return at, err
	}
	at.tools, err = s.config.Store.ToolsAround(at.thread.ID, at.upTo)
	return at, err
}

// findEntry takes zero for the last.
func (s *Service) findEntry(thread store.Thread, id int64) (store.Entry, error) {
	if id == 0 {
		last, err := s.config.Store.EntriesBefore(thread.ID, store.Latest, 1)
		if err != nil {
			return store.Entry{}, err
		}
		if len(last) == 0 {
			return store.Entry{}, errNoMessage()
		}
		return last[0], nil
	}
	entry, err := s.config.Store.Entry(id)
	if errors.Is(err, store.ErrNotFound) ||
		err == nil && (store.ShownThread(entry.Thread) != thread.ID || entry.Hidden) {
		return entry, ErrNoEntry(thread.ID, strconv.FormatInt(id, 10))
	}
	return entry, err
}

func (s *Service) findMessage(kind Kind, entry store.Entry) (store.Entry, error) {
	switch kind {
	case Edit:
		if entry.Kind != store.UserEntry || entry.Sender != "" {
			return entry, i18n.Errorf("Only a Message of your own can be edited. Entry %d is not one.", entry.ID)
		}
		return entry, nil
	case Retry:
		message, err := s.config.Store.LastMessage(store.ShownThread(entry.Thread), entry.ID)
		if errors.Is(err, store.ErrNotFound) {
			return message, errNoMessage()
		}
		return message, err
	case Plain:
	}
	return entry, i18n.Errorf("“%s” is not a kind of fork.", kind)
}

func errNoMessage() error { return i18n.Errorf("No Message of this Thread has reached the Bot yet.") }
