package schedule

import (
	"context"
	"errors"

	"omacrew/agents/mailbox"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// How many of its runs' Threads a Schedule keeps.
const (
	DefaultKeep = 50
	MaxKeep     = 10_000
)

// history removes the Threads of old runs. It works in the background, since removing one waits for its Runner.
type history struct {
	config Config
	// due has the Schedules that may have a Thread too many.
	due *mailbox.Box[int64]
}

func newHistory(config Config) *history { return &history{config: config, due: mailbox.New[int64]()} }

func (h *history) follow(life context.Context) {
	for {
		select {
		case <-life.Done():
			return
		case <-h.due.Ready():
		}
		for _, id := range h.due.Take() {
			schedule, err := h.config.Store.Schedule(id)
			if err == nil && schedule.Keep > 0 {
				_, err = h.trim(life, id, schedule.Keep)
			}
			if life.Err() == nil {
				trouble(err, id)
			}
		}
	}
}

// trim asks for one Thread at a time, so that one which the person has just turned to is not taken.
func (h *history) trim(ctx context.Context, schedule int64, keep int) (removed int, err error) {
	for ; ctx.Err() == nil; removed++ {
		thread, err := h.config.Store.SpareThread(schedule, keep)
		if errors.Is(err, store.ErrNotFound) {
			return removed, nil
		}
		if err == nil {
			err = h.config.Threads.DropThread(thread)
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return removed, err
		}
		h.config.Bus.Announce(bus.Event{Kind: bus.SchedulesChanged})
	}
	return removed, ctx.Err()
}

func checkKeep(keep int) error {
	if keep < 0 || keep > MaxKeep {
		return i18n.Errorf("A Schedule can keep the Threads of up to %d runs, or all with 0.", MaxKeep)
	}
	return nil
}

// Keep says how many of its runs' Threads a Schedule keeps, with zero for all.
func (s *Service) Keep(id int64, keep int) error {
	if err := checkKeep(keep); err != nil {
		return err
	}
	defer s.history.due.Put(id)
	return s.change(id, func(schedule store.Schedule) error {
		schedule.Keep = keep
		return s.store.SaveSchedule(schedule)
	})
}

// DeleteThreads deletes those of all a Schedule's runs, and says how many. It leaves any that is unread or busy, or that
// the person has written in.
func (s *Service) DeleteThreads(ctx context.Context, id int64) (int, error) {
	deleted, err := s.history.trim(ctx, id, 0)
	return deleted, errors.Join(err, s.store.Scrub())
}
