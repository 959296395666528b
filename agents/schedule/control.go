package schedule

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Find finds a Schedule by its id, or by a name that only it has. It looks among one Bot's, or among all for "".
func (s *Service) Find(bot, nameOrID string) (store.Schedule, error) {
	schedules, err := s.store.Schedules(bot)
	if err != nil {
		return store.Schedule{}, err
	}
	nameOrID = strings.TrimSpace(nameOrID)
	i := slices.IndexFunc(schedules, func(s store.Schedule) bool { return strconv.FormatInt(s.ID, 10) == nameOrID })
	if i >= 0 {
		return schedules[i], nil
	}
	switch named := slices.DeleteFunc(schedules,
		func(s store.Schedule) bool { return !strings.EqualFold(s.Name, nameOrID) }); len(named) {
	case 0:
		return store.Schedule{}, i18n.Errorf("There is no Schedule “%s”.", nameOrID)
	case 1:
		return named[0], nil
	}
	return store.Schedule{}, i18n.Errorf("Several Schedules are called “%s”. Say which one by its id.", nameOrID)
}

// change does something to a Schedule as it now is, and announces that.
func (s *Service) change(id int64, change func(store.Schedule) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	schedule, err := s.store.Schedule(id)
	if errors.Is(err, store.ErrNotFound) {
		return i18n.Errorf("There is no Schedule “%s”.", strconv.FormatInt(id, 10))
	}
	if err == nil {
		err = change(schedule)
	}
	if err != nil {
		return err
	}
	if schedule.Request != 0 {
		s.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged, Bot: schedule.Bot})
	}
	s.announce()
	s.nudge()
	return nil
}

// Pause keeps a Schedule from starting runs. One that has its Message goes on.
func (s *Service) Pause(id int64) error { return s.pause(id, store.PausedByPerson) }

func (s *Service) pause(id int64, by store.Pauser) error {
	return s.change(id, func(schedule store.Schedule) error {
		if schedule.PausedBy != store.PausedByPerson {
			schedule.PausedBy = by
		}
		return errors.Join(s.store.SaveSchedule(schedule), s.dropDue(id))
	})
}

// Silence says whether to keep back the notifications of a Schedule's runs.
func (s *Service) Silence(id int64, silent bool) error {
	return s.change(id, func(schedule store.Schedule) error {
		schedule.Silent = silent
		return s.store.SaveSchedule(schedule)
	})
}

// dropDue ends the Runs that have no Message, and with them their checks.
func (s *Service) dropDue(id int64) error {
	runs, err := s.openRuns(id)
	for _, run := range runs {
		if run.State == store.RunDue {
			run.State = store.RunStopped
			err = errors.Join(err, s.save(run, store.RunDue, s.Now()))
		}
	}
	return err
}

// Resume lets a paused Schedule go on from now.
func (s *Service) Resume(id int64) error { return s.change(id, s.resume) }

func (s *Service) resume(schedule store.Schedule) error {
	if schedule.PausedBy == "" {
		return nil
	}
	schedule.PausedBy = ""
	return s.goOn(schedule)
}

// goOn saves a Schedule that has been held on purpose, and so has missed nothing. A single run still takes place.
func (s *Service) goOn(schedule store.Schedule) error {
	next, err := seriesOf(schedule.Timing)
	if err != nil {
		return err
	}
	if !schedule.Once() {
		schedule.Next = stamp(next(s.Now()))
	}
	return s.store.SaveSchedule(schedule)
}

// RunNow starts a run without its check, and leaves the next as it is.
func (s *Service) RunNow(id int64) error {
	return s.change(id, func(schedule store.Schedule) error { return s.runNow(schedule, 0) })
}

// runNow takes the Chain that the run stays in, or zero.
func (s *Service) runNow(schedule store.Schedule, chain int64) error {
	runs, err := s.openRuns(schedule.ID)
	switch {
	case err != nil:
		return err
	case schedule.Request != 0:
		return errUnapproved(schedule)
	case slices.ContainsFunc(runs,
		func(run store.Run) bool { return run.State != store.RunDue && !s.waitsForPerson(run) }):
		return i18n.Errorf("“%s” is still running.", schedule.Name)
	}
	if err := s.dropDue(schedule.ID); err != nil {
		return err
	}
	return s.store.AddRuns(
		schedule.ID, schedule.Next, store.Run{State: store.RunDue, Due: stamp(s.Now()), Manual: true, Chain: chain},
	)
}

// Remove removes a Schedule and its history. A run that has its Message goes on, and its Threads stay.
func (s *Service) Remove(id int64) error { return s.change(id, s.remove) }

func (s *Service) remove(schedule store.Schedule) error {
	return errors.Join(s.dropDue(schedule.ID), s.store.RemoveSchedule(schedule.ID))
}
