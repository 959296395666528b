package schedule

import (
	"errors"
	"fmt"
	"time"

	"omacrew/agents"
	"omacrew/resources/userpath"
	"omacrew/store"
)

// The errors of this file are for the model.

// minDelay keeps a Bot from waking itself in a tight loop. It leaves a delay of a minute some slack.
const minDelay = MinInterval - 5*time.Second

// AddAs makes a Schedule for the Caller's Bot, whose one Thread is the Caller's. It waits for approval if it has a
// command, or if the Bot's Schedules would together run too often.
func (s *Service) AddAs(caller agents.Caller, draft Draft) (store.Schedule, error) {
	if wait := draft.Timing.At.Local().Sub(s.Now()); wait > 0 && wait < minDelay {
		return store.Schedule{}, errors.New("The first run must be at least a minute away.")
	}
	if draft.Folder != "" && !s.mayRead(caller.Bot, caller.Thread, userpath.Read(draft.Folder)) {
		return store.Schedule{}, fmt.Errorf("%s is not among the folders that you share with the person.", draft.Folder)
	}
	draft.Bot, draft.Thread = caller.Bot, ""
	if draft.OneThread {
		draft.Thread = caller.Thread
	}
	return s.add(draft, &caller)
}

// ActAs does pause, resume, run or remove to one of the Caller's Bot's Schedules, and returns its id. What the person
// has paused, a Bot cannot set going.
func (s *Service) ActAs(caller agents.Caller, action, nameOrID string) (int64, error) {
	found, err := s.Find(caller.Bot, nameOrID)
	switch {
	case err != nil:
		return 0, err
	case action == "pause":
		return found.ID, s.pause(found.ID, store.PausedByBot)
	}
	return found.ID, s.change(found.ID, func(schedule store.Schedule) error {
		switch {
		case action == "remove":
			return s.remove(schedule)
		case schedule.PausedBy == store.PausedByPerson:
			return errors.New("The person has paused this Schedule, and only they can set it going.")
		case action == "resume":
			return s.resume(schedule)
		case action != "run":
			return fmt.Errorf("There is no action %q.", action)
		}
		runs, err := s.store.Runs(schedule.ID)
		if err != nil {
			return err
		}
		if len(runs) > 0 && runs[0].Manual && s.Now().Sub(runs[0].Due.Local()) < MinInterval {
			return errors.New("It was started less than a minute ago.")
		}
		chain, err := s.joinChain(caller.Thread)
		if err != nil {
			return err
		}
		return s.runNow(schedule, chain)
	})
}

func (s *Service) joinChain(thread string) (int64, error) {
	chain, err := s.store.JoinChain(thread)
	if errors.Is(err, store.ErrChainStopped) {
		return 0, errors.New("The person has stopped this line of work.")
	}
	return chain, err
}
