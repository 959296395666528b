package control

import (
	"errors"
	"time"

	"omacrew/agents/control/client"
	"omacrew/agents/schedule"
	"omacrew/store"
)

func (s *Server) handleSchedules() {
	granting(s, client.AddSchedule, func(c *call, n client.NewSchedule) (client.Schedule, error) {
		timing, err := schedule.When(n.When).Timing(s.Schedules.Now())
		if err != nil {
			return client.Schedule{}, err
		}
		added, err := s.Schedules.Add(c.actor, schedule.Draft{
			Bot:       n.Bot,
			Name:      n.Name,
			Text:      n.Text,
			Timing:    timing,
			OneThread: n.OneThread,
			Thread:    n.Thread,
			Command:   n.CheckCommand,
			Folder:    n.CheckFolder,
			Keep:      n.Keep,
		})
		return s.wireSchedule(added), err
	})
	reading(s, client.ListSchedules, func(_ *call, target client.Target) (_ []client.Schedule, err error) {
		var bot store.Bot
		if target.Bot != "" {
			bot, err = s.Store.FindBotOrGroup(target.Bot)
			if err != nil {
				return nil, err
			}
		}
		schedules, err := s.Store.Schedules(bot.ID)
		return each(schedules, s.wireSchedule), err
	})
	tightening(s, client.RemoveSchedule, s.changeSchedule(s.Schedules.Remove))
	tightening(s, client.PauseSchedule, s.changeSchedule(s.Schedules.Pause))
	tightening(s, client.ResumeSchedule, s.changeSchedule(s.Schedules.Resume))
	tightening(s, client.RunSchedule, s.changeSchedule(s.Schedules.RunNow))
	tightening(s, client.SilenceSchedule, s.changeSchedule(func(id int64) error {
		return s.Schedules.Silence(id, true)
	}))
	tightening(s, client.NotifyOfSchedule, s.changeSchedule(func(id int64) error {
		return s.Schedules.Silence(id, false)
	}))
	tightening(s, client.KeepRuns, func(c *call, runs client.RunsToKeep) (client.Schedule, error) {
		return s.changeSchedule(func(id int64) error { return s.Schedules.Keep(id, runs.Keep) })(c, runs.ScheduleRef)
	})
	tightening(s, client.DeleteRuns, func(c *call, ref client.ScheduleRef) (deleted client.Deleted, err error) {
		found, err := s.Schedules.Find("", ref.Schedule)
		if err == nil {
			deleted.Threads, err = s.Schedules.DeleteThreads(c, found.ID)
		}
		return deleted, err
	})
	reading(s, client.ListRuns, func(_ *call, ref client.ScheduleRef) ([]client.Run, error) {
		found, err := s.Schedules.Find("", ref.Schedule)
		if err != nil {
			return nil, err
		}
		runs, err := s.Store.Runs(found.ID)
		return each(runs, wireRun), err
	})
	reading(s, client.PreviewSchedule, func(_ *call, preview client.Preview) (_ []time.Time, err error) {
		from := s.Schedules.Now()
		if preview.From != "" {
			from, err = schedule.ParseTime(preview.From, preview.Zone, from)
			if err != nil {
				return nil, err
			}
		}
		timing, err := schedule.When(preview.When).Timing(from)
		if err != nil {
			return nil, err
		}
		return schedule.Preview(timing, from, preview.Count)
	})
}

// changeSchedule answers with the Schedule as it is afterwards, or as it was if it is gone.
func (s *Server) changeSchedule(change func(int64) error) func(*call, client.ScheduleRef) (client.Schedule, error) {
	return func(_ *call, ref client.ScheduleRef) (client.Schedule, error) {
		found, err := s.Schedules.Find("", ref.Schedule)
		if err != nil {
			return client.Schedule{}, err
		}
		if err := change(found.ID); err != nil {
			return client.Schedule{}, err
		}
		changed, err := s.Store.Schedule(found.ID)
		if errors.Is(err, store.ErrNotFound) {
			return s.wireSchedule(found), nil
		}
		return s.wireSchedule(changed), err
	}
}

func (s *Server) wireSchedule(of store.Schedule) client.Schedule {
	last, _ := s.Store.LastRun(of.ID) // the Schedule itself has just been read, and matters more
	wired := client.Schedule{
		When: client.When{
			Cron: of.Cron,
			Zone: of.Zone,
		},
		ID:           wireID(of.ID),
		Name:         of.Name,
		Bot:          of.BotName,
		BotID:        of.Bot,
		Text:         of.Text,
		Rhythm:       schedule.Rhythm(of.Timing),
		Outlook:      schedule.Outlook(of, s.Schedules.Now()),
		Upcoming:     schedule.Upcoming(of, s.Schedules.Now()),
		Keep:         of.Keep,
		LastRun:      string(of.Last),
		LastResult:   schedule.Result(last, s.Schedules.Now()),
		OneThread:    of.OneThread,
		Thread:       of.Thread,
		CheckCommand: of.Command,
		CheckFolder:  of.Folder,
		Silent:       of.Silent,
	}
	if of.At != 0 {
		wired.At = of.At.Local().Format(time.RFC3339)
	}
	if of.Every != 0 {
		wired.Every = of.Every.String()
	}
	switch {
	case of.Request != 0:
		wired.State = "unapproved"
	case of.PausedBy != "":
		wired.State = "paused"
	case of.Next == 0:
		wired.State = "ended"
	default:
		wired.State, wired.Next = "active", of.Next.Local()
	}
	return wired
}

func wireRun(run store.Run) client.Run {
	wired := client.Run{
		State:    string(run.State),
		Count:    run.Count,
		Manual:   run.Manual,
		Due:      run.Due.Local(),
		Attempts: run.Attempts,
		Thread:   run.Thread,
		Note:     run.Note,
		Waiting:  run.Waiting,
	}
	if run.Retrying() {
		wired.Retry = run.Wake.Local()
	}
	if run.Started != 0 {
		wired.Started = run.Started.Local()
	}
	if run.Finished != 0 {
		wired.Finished = run.Finished.Local()
	}
	return wired
}
