package schedule

import (
	"errors"
	"slices"
	"time"

	"omacrew/store"
)

// backoff is the waits between the attempts of a Run that fails before any tool call.
var backoff = []time.Duration{30 * time.Second, 2 * time.Minute, 8 * time.Minute, 30 * time.Minute}

// settle brings an open Run into line with its Message and its Turns. It stays open through those that take its
// Workers' results or follow a pause at a limit or a call for help, or the next run would do the same work again.
func (s *Service) settle(run store.Run, now time.Time) error {
	before := run
	if run.State == store.RunDue {
		if run.Attempts == 0 || run.Thread != "" && s.isLastTurn(run) {
			return nil
		}
		run.State = store.RunFailed // the person has deleted the Thread or gone on in it, so it is not tried again
		return s.save(run, before.State, now)
	}
	var turn store.Turn
	var pending bool
	message, err := s.store.Message(run.Message)
	if err == nil && message.Turn != 0 {
		turn, pending, err = s.store.FollowUp(message.Turn)
	}
	switch {
	case errors.Is(err, store.ErrNotFound) || message.Held:
		run.State = store.RunStopped
		return s.save(run, before.State, now)
	case err != nil || message.Turn == 0:
		return err
	}
	run.Turn = turn.ID
	if run.Started == 0 {
		run.Started = stamp(now)
	}
	run.State, run.Note = store.RunRunning, ""
	if pending || turn.State == store.TurnDone && s.waitsForPerson(run) {
		turn.State = store.TurnRunning
	}
	switch turn.State {
	case store.TurnRunning:
	case store.TurnDone:
		run.State = store.RunDone
	case store.TurnStopped:
		run.State = store.RunStopped
	case store.TurnInterrupted:
		run.State = store.RunInterrupted
	case store.TurnFailed:
		run, err = s.afterFailure(run, turn.ID != message.Turn, now)
	}
	if err != nil || run == before {
		return err
	}
	return s.save(run, before.State, now)
}

// afterFailure has a Run tried again only if it cannot have done anything.
func (s *Service) afterFailure(run store.Run, inLaterTurn bool, now time.Time) (store.Run, error) {
	entries, err := s.store.TurnEntries(run.Turn)
	for _, entry := range entries {
		if entry.Kind == store.NoticeEntry {
			run.Note = entry.Text
		}
	}
	acted := inLaterTurn ||
		slices.ContainsFunc(entries, func(entry store.Entry) bool { return entry.Kind == store.ToolEntry })
	if acted || run.Attempts > len(backoff) {
		run.State, run.Unseen = store.RunFailed, !acted
	} else {
		run.State, run.Wake = store.RunDue, stamp(now.Add(backoff[run.Attempts-1]))
	}
	return run, err
}

// save stores a Run that was in the state from. One that has ended gets its time, and loses its check.
func (s *Service) save(run store.Run, from store.RunState, now time.Time) error {
	if !run.State.Open() {
		if run.State != store.RunMissed {
			run.Finished = stamp(now)
		}
		if cancel := s.launches[run.ID]; cancel != nil {
			cancel()
		}
	}
	err := s.store.SaveRun(run, from)
	if err == nil {
		s.announce()
	}
	if err == nil && !run.State.Open() {
		s.folders.runEnded(run)
		s.history.due.Put(run.Schedule)
	}
	return err
}

func (s *Service) isLastTurn(run store.Run) bool {
	last, err := s.store.LastTurn(run.Thread)
	return !trouble(err, run.Schedule) && last.ID == run.Turn
}

// waitsForPerson reports whether a Run's own Turn has a Request open. A call for help outlasts that Turn.
func (s *Service) waitsForPerson(run store.Run) bool {
	requests, err := s.store.Requests()
	if trouble(err, run.Schedule) {
		return false // which leaves the Run alone until the next look
	}
	waiting := []store.RequestKind{store.Approval, store.Question, store.Help, store.Loop}
	return slices.ContainsFunc(requests, func(request store.Request) bool {
		isOwn := request.Thread == run.Thread || store.ShownThread(request.Thread) == run.Thread
		return isOwn && slices.Contains(waiting, request.Kind)
	}) && s.isLastTurn(run)
}
