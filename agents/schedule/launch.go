package schedule

import (
	"context"
	"slices"

	"omacrew/agents/crew"
	"omacrew/agents/team"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// launch starts a due Run in the background, since a check and a Stop take their time. The caller holds mu.
func (s *Service) launch(life context.Context, run store.Run) {
	ctx, cancel := context.WithCancel(life)
	s.launches[run.ID] = cancel
	s.running.Go(func() {
		defer s.nudge()
		defer cancel()
		err := s.start(ctx, run)
		s.mu.Lock()
		defer s.mu.Unlock()
		if trouble(err, run.Schedule) {
			run.Wake = stamp(s.Now().Add(afterTrouble))
			if trouble(s.store.SaveRun(run, store.RunDue), run.Schedule) {
				return // it stays marked as under way, which keeps it from spinning until the next Run replaces it
			}
		}
		delete(s.launches, run.ID)
	})
}

func (s *Service) start(ctx context.Context, run store.Run) error {
	schedule, err := s.store.Schedule(run.Schedule)
	if err != nil {
		return err
	}
	bot, err := s.store.Bot(schedule.Bot)
	if err != nil {
		return err
	}
	fresh := store.Thread{Bot: bot.ID, Title: schedule.Name, Folder: s.config.Workspace.DefaultFolder(bot)}
	if run.Attempts == 0 {
		run.Text = schedule.Text
		if !run.Manual && schedule.Command+schedule.Folder != "" {
			found, err := s.check(ctx, schedule, fresh.Folder)
			switch {
			case ctx.Err() != nil:
				return nil
			case err != nil:
				run.State, run.Unseen, run.Note = store.RunFailed, true, err.Error()
				return s.saveLocking(run, store.RunDue)
			case found.digest == schedule.Digest || !s.folders.isNews(s.store, schedule, run, found):
				run.State, run.Digest = store.RunUnchanged, found.digest
				return s.saveLocking(run, store.RunDue)
			}
			run.Text, run.Digest = run.Text+"\n\n"+found.report, found.digest
		}
		if err := s.supersede(schedule.ID); err != nil {
			return err
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	open, err := s.openRuns(schedule.ID)
	if err != nil || ctx.Err() != nil ||
		slices.ContainsFunc(open, func(other store.Run) bool { return other.State != store.RunDue }) {
		return err // the person has answered the earlier Run during the check, and this one waits for it
	}
	settings, err := s.store.Settings()
	if err != nil {
		return err
	}
	thread, err := s.store.ClaimRun(run, fresh, team.ChainLimits(settings))
	if err != nil {
		return err
	}
	s.crew.Queued(thread)
	s.announce()
	if run.Chain != 0 { // which may have paused
		s.config.Bus.Announce(bus.Event{Kind: bus.RequestsChanged})
		s.config.Bus.Announce(bus.Event{Kind: bus.TeamChanged})
	}
	return nil
}

func (s *Service) saveLocking(run store.Run, from store.RunState) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.save(run, from, s.Now())
}

// supersede stops the latest Run that had a Turn, if it still waits for the person.
func (s *Service) supersede(schedule int64) error {
	runs, err := s.store.Runs(schedule)
	i := slices.IndexFunc(runs, func(run store.Run) bool { return run.Turn != 0 })
	if i < 0 || !s.waitsForPerson(runs[i]) {
		return err
	}
	earlier := runs[i]
	how := crew.Stop{Notice: i18n.T("Stopped, because the Schedule’s next run takes its place."), Subtree: true}
	if err := s.crew.Stop(how, earlier.Thread); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	runs, err = s.store.Runs(schedule) // in which it may have been settled as stopped
	for _, run := range runs {
		if from := run.State; run.ID == earlier.ID {
			run.State = store.RunSuperseded
			return s.save(run, from, s.Now())
		}
	}
	return err
}
