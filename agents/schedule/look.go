package schedule

import (
	"context"
	"errors"
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
)

const (
	// A Run that is later than lateAfter is a catch-up, and those start stagger apart.
	lateAfter = time.Minute
	stagger   = 20 * time.Second
	// afterTrouble is the wait before another try at a store that has failed.
	afterTrouble = time.Minute
	// maxCounted bounds the work of counting missed runs.
	maxCounted = 100_000
)

// look does all that is due and sets the alarm. It returns the Threads of the open Runs.
func (s *Service) look(life context.Context) (threads map[string]bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now, threads := s.Now(), map[string]bool{}
	var wake time.Time
	wakeAt := func(t time.Time) {
		if t.After(now) && (wake.IsZero() || t.Before(wake)) {
			wake = t
		}
	}
	attempt := func(schedule int64, err error) {
		if trouble(err, schedule) {
			wakeAt(now.Add(afterTrouble))
		}
	}
	runs, err := s.store.OpenRuns()
	attempt(0, err)
	for _, run := range runs {
		attempt(run.Schedule, s.settle(run, now))
	}
	paused := s.crew.Paused() // under which nothing comes due, so that there is one catch-up afterwards
	schedules, err := s.store.Schedules("")
	attempt(0, err)
	for _, schedule := range schedules {
		if paused || schedule.PausedBy != "" || schedule.Request != 0 || schedule.Next == 0 {
			continue
		}
		if schedule.Next <= stamp(now) {
			schedule.Next, err = s.comeDue(schedule, now)
			attempt(schedule.ID, err)
		}
		wakeAt(moment(schedule.Next))
	}
	runs, err = s.store.OpenRuns()
	attempt(0, err)
	busy := map[int64]bool{}
	for _, run := range runs { // oldest first
		if run.Thread != "" {
			threads[run.Thread] = true
		}
		switch {
		case run.State != store.RunDue:
			busy[run.Schedule] = !s.waitsForPerson(run)
		case paused || busy[run.Schedule] || s.launches[run.ID] != nil:
		case run.Wake > stamp(now):
			wakeAt(run.Wake.Local())
		case run.Wake != 0 && now.Sub(run.Wake.Local()) > lateAfter: // its wait has run into a suspend or a restart
			run.Wake = s.placeCatchUp(now)
			if run.Wake > stamp(now) {
				attempt(run.Schedule, s.store.SaveRun(run, store.RunDue))
				wakeAt(run.Wake.Local())
				continue
			}
			fallthrough
		default:
			s.launch(life, run)
		}
	}
	_ = s.config.Clock.Set(wake) // fails only once it is closed
	return threads
}

func (s *Service) placeCatchUp(now time.Time) store.Time {
	at := now
	if wait := s.nextCatchUp.Sub(now); wait > 0 && wait < time.Hour { // or the clock has been set back
		at = s.nextCatchUp
	}
	s.nextCatchUp = at.Add(stagger)
	return stamp(at)
}

// comeDue makes one Run of all the times that have come, records the others as missed, and returns the next time.
func (s *Service) comeDue(schedule store.Schedule, now time.Time) (store.Time, error) {
	next, err := seriesOf(schedule.Timing)
	if err != nil {
		return 0, err
	}
	latest, count := schedule.Next.Local(), 1
	for at := next(latest); !at.IsZero() && !at.After(now) && count < maxCounted; at = next(at) {
		latest, count = at, count+1
	}
	late := count > 1 || now.Sub(latest) > lateAfter
	missed := store.Run{
		State: store.RunMissed,
		Due:   schedule.Next,
		Count: count - 1,
		Note:  i18n.T("Omacrew was closed or paused, or the computer was asleep."),
	}
	due := []store.Run{{State: store.RunDue, Due: stamp(latest), Chain: schedule.Chain}}

	open, err := s.openRuns(schedule.ID)
	for _, earlier := range open {
		switch {
		case earlier.State == store.RunDue: // the new one takes its place
			earlier.State, earlier.Unseen = store.RunFailed, true
			if earlier.Attempts == 0 {
				earlier.State, earlier.Note = store.RunMissed, i18n.T("It had not started when the next run came due.")
			}
			err = errors.Join(err, s.save(earlier, store.RunDue, now))
		case s.waitsForPerson(earlier), schedule.Once():
		case !late:
			due, missed.Count, missed.Note = nil, count, i18n.T("The run before it had not finished.")
		case earlier.State == store.RunQueued || earlier.Started >= stamp(latest): // which makes that the catch-up
			due, missed.Count = nil, count
		}
	}
	if err != nil {
		return 0, err
	}
	if late && due != nil {
		due[0].Wake = s.placeCatchUp(now)
	}
	if missed.Count > 0 {
		due = append([]store.Run{missed}, due...)
	}
	following := stamp(next(now))
	if err := s.store.AddRuns(schedule.ID, following, due...); err != nil {
		return 0, err
	}
	s.announce()
	return following, nil
}

func (s *Service) openRuns(schedule int64) (open []store.Run, err error) {
	runs, err := s.store.OpenRuns()
	for _, run := range runs {
		if run.Schedule == schedule {
			open = append(open, run)
		}
	}
	return open, err
}
