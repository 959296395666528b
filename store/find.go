package store

import (
	"errors"
	"strconv"
	"strings"

	"omacrew/resources/i18n"
)

// Missing is [ErrNotFound] in words for the person.
type Missing string

func (m Missing) Error() string { return string(m) }

// Is makes it match [ErrNotFound].
func (Missing) Is(target error) bool { return target == ErrNotFound }

// FindBot finds a Bot by its name or id, as the person has typed that.
func (r *Reader) FindBot(nameOrID string) (Bot, error) {
	bot, err := r.FindBotOrGroup(nameOrID)
	if bot.IsGroup() {
		return Bot{}, i18n.Errorf("“%s” is a Group. This is only for a single Bot.", bot.Name)
	}
	return bot, err
}

// FindBotOrGroup is [Reader.FindBot] for what a Group can do too.
func (r *Reader) FindBotOrGroup(nameOrID string) (Bot, error) {
	bot, err := r.Bot(nameOrID)
	if errors.Is(err, ErrNotFound) {
		return bot, i18n.Errorf("There is no Bot named “%s”.", nameOrID)
	}
	return bot, err
}

// FindThread finds a Thread by its id, as the person has typed that.
func (r *Reader) FindThread(id string) (Thread, error) {
	thread, err := r.Thread(strings.ToLower(strings.TrimSpace(id)))
	if errors.Is(err, ErrNotFound) {
		return thread, i18n.Errorf("There is no Thread “%s”.", id)
	}
	return thread, err
}

// FindChain finds a Chain by its id, as the person has typed that.
func (r *Reader) FindChain(id string) (Chain, error) {
	number, _ := strconv.ParseInt(strings.TrimSpace(id), 10, 64) // no Chain has the id 0
	chain, err := r.Chain(number)
	if errors.Is(err, ErrNotFound) {
		return chain, i18n.Errorf("There is no Chain “%s”.", id)
	}
	return chain, err
}

// AsWorker reports whether a Bot is a Worker, and returns it if so. The zero Worker stands for any other Bot.
func (r *Reader) AsWorker(bot string) (worker Worker, isWorker bool, err error) {
	worker, err = r.Worker(bot)
	if errors.Is(err, ErrNotFound) {
		return Worker{}, false, nil
	}
	return worker, err == nil, err
}

// ThreadsByID lists each of those Threads once, and leaves out any that is gone.
func (r *Reader) ThreadsByID(ids ...string) ([]Thread, error) {
	var threads []Thread
	seen := map[string]bool{}
	for _, id := range ids {
		if seen[id] {
			continue
		}
		seen[id] = true
		thread, err := r.Thread(id)
		if errors.Is(err, ErrNotFound) {
			continue
		}
		if err != nil {
			return threads, err
		}
		threads = append(threads, thread)
	}
	return threads, nil
}
