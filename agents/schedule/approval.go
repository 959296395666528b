package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"omacrew/agents/inbox"
	"omacrew/agents/schedule/when"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// atOnce is how soon a first run must be to stay in the Chain of the Bot that scheduled it.
const atOnce = 5 * time.Minute

// vet readies a Schedule that a Bot has drafted in a Thread. It returns the Request that it must wait for, or nil.
func (s *Service) vet(schedule *store.Schedule, bot store.Bot, thread string) (ask *store.Request, err error) {
	if schedule.Next.Local().Sub(s.Now()) <= atOnce {
		schedule.Chain, err = s.joinChain(thread)
		if err != nil {
			return nil, err
		}
	}
	if schedule.Command != "" { // whose Request shows how often it runs too
		return &store.Request{
			Thread:  thread,
			Kind:    store.Check,
			Command: schedule.Command,
			Summary: i18n.Sprintf("Let the Schedule “%s” run this command before each run?", schedule.Name),
			Details: i18n.Sprintf("%s, in %s, without asking again. Rejecting removes the Schedule.",
				Rhythm(schedule.Timing), s.config.Workspace.DefaultFolder(bot)),
		}, nil
	}
	schedule.UnapprovedTurns, err = mostTurnsADay(schedule.Timing, s.Now())
	if err != nil {
		return nil, err
	}
	return s.askAboutPace(*schedule, thread)
}

// mostTurnsADay is the count of runs in the busiest 24 hours of those to come.
func mostTurnsADay(timing store.Timing, now time.Time) (most int, err error) {
	const lookedAt = 3 * 24 * 60 // which at one a minute covers a whole day wherever it begins
	next, err := seriesOf(timing)
	if err != nil {
		return 0, err
	}
	var runs []time.Time
	oldest, end := 0, now.AddDate(5, 0, 0)
	for at := next(now); !at.IsZero() && len(runs) < lookedAt && (most == 0 || at.Before(end)); at = next(at) {
		runs = append(runs, at)
		for !isWithinADay(runs[oldest], at) {
			oldest++
		}
		most = max(most, len(runs)-oldest)
	}
	return most, nil
}

// isWithinADay goes by the calendar, so that a daily run does not count twice on a day of 23 hours.
func isWithinADay(earlier, later time.Time) bool {
	return later.Before(when.AddDays(earlier, 1)) && later.Sub(earlier) < when.Day
}

// askAboutPace returns nil while a Bot's own Schedules stay within the limit. All that go past it wait for one Request.
func (s *Service) askAboutPace(added store.Schedule, thread string) (*store.Request, error) {
	settings, err := s.store.Settings()
	if err != nil {
		return nil, err
	}
	others, err := s.store.Schedules(added.Bot)
	if err != nil {
		return nil, err
	}
	ask := &store.Request{Thread: thread, Kind: store.Pace}
	// Single runs are counted as they are added, since each could add the next and then be gone.
	today := store.Day(s.Now())
	singles, err := s.store.SingleRuns(added.Bot, today)
	if err != nil {
		return nil, err
	}
	running, wanted := singles, added.UnapprovedTurns
	var lines []string
	for _, other := range others {
		switch {
		case other.Next == 0 || other.Command != "" || other.Request == 0 && other.Once():
		case other.Request == 0:
			running += other.UnapprovedTurns
		default:
			ask.ID, wanted = other.Request, wanted+other.UnapprovedTurns
			lines = append(lines, paceLine(other))
		}
	}
	if running+added.UnapprovedTurns <= settings.ScheduleTurns {
		if added.Once() {
			err = s.store.SetSingleRuns(added.Bot, today, singles+1)
		}
		return nil, err
	}
	ask.Summary = i18n.Sprintf(
		"%s’s Schedules would start up to %d Turns a day. Let these run?",
		added.BotName,
		running+wanted,
	)
	ask.Details = i18n.T("They have not run, and so have cost nothing yet. Rejecting removes them.")
	ask.Command = strings.Join(append(lines, paceLine(added)), "\n")
	return ask, nil
}

func paceLine(schedule store.Schedule) string {
	return fmt.Sprintf("%s: %s", schedule.Name, Rhythm(schedule.Timing))
}

// decidePace approves or removes all the Schedules that wait for the Request.
func (s *Service) decidePace(request store.Request, response inbox.Response) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	schedules, err := s.store.Schedules("")
	if err != nil {
		return err
	}
	schedules = slices.DeleteFunc(
		schedules,
		func(schedule store.Schedule) bool { return schedule.Request != request.ID },
	)
	if len(schedules) == 0 {
		return inbox.NotWaiting(request)
	}
	if response.Accepted {
		err = s.store.SetSingleRuns(request.Bot, store.Day(s.Now()), 0)
	}
	for _, schedule := range schedules {
		err = errors.Join(err, s.applyDecision(schedule, response))
	}
	s.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged, Bot: request.Bot, Thread: request.Thread})
	s.announce()
	s.nudge()
	return err
}

// decide approves the very command that the Request showed, or removes the Schedule.
func (s *Service) decide(request store.Request, response inbox.Response) error {
	err := s.change(request.About, func(schedule store.Schedule) error {
		if schedule.Request != request.ID || schedule.Command != request.Command {
			return inbox.NotWaiting(request)
		}
		return s.applyDecision(schedule, response)
	})
	s.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged, Bot: request.Bot, Thread: request.Thread})
	return err
}

func (s *Service) applyDecision(schedule store.Schedule, response inbox.Response) error {
	if !response.Accepted {
		return s.remove(schedule)
	}
	schedule.Request, schedule.UnapprovedTurns = 0, 0
	return s.goOn(schedule)
}
