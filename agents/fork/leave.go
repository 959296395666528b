package fork

import (
	"context"
	"slices"

	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// mustStop reports whether the earlier course of a retry or an edit works, or would go on by itself.
func (s *Service) mustStop(at place) (bool, error) {
	if at.message.ID == 0 {
		return false, nil
	}
	workers, err := s.config.Store.Leading(at.thread.ID)
	if err != nil {
		return false, err
	}
	queue, err := s.config.Store.Queue(at.thread.ID)
	if err != nil {
		return false, err
	}
	members, err := s.config.Store.MemberThreads(at.thread.ID)
	isDue := func(message store.Message) bool { return !message.Held }
	goesOn := func(thread store.Thread) bool { return thread.State == store.TurnRunning || thread.Limit.CarryOn }
	return workers > 0 || slices.ContainsFunc(queue, isDue) ||
		goesOn(at.thread) || slices.ContainsFunc(members, goesOn), err
}

// leave stops the earlier course if need be, and undoes its later changes if so asked.
func (s *Service) leave(ctx context.Context, request Request, at place) (Result, error) {
	result := Result{Later: at.later}
	stops, err := s.mustStop(at)
	if err == nil && stops {
		err = s.config.Crew.StopThread(at.thread.ID)
	}
	if err != nil {
		return result, err
	}
	if request.Undo && at.runsOn() {
		return result, i18n.Errorf("A Bot is working in %s. Stop it first.", at.thread.Folder)
	}
	result.Left, err = s.changedFiles(at.later)
	if err != nil || !request.Undo {
		return result, err
	}
	if result.Left > 0 {
		result.Undone, err = s.config.Undoer.Apply(ctx, changes.Request{Work: at.later, Files: request.Files})
		if err != nil {
			return result, err
		}
	}
	result.Undone = withRemarks(result.Undone, at)
	result.Left, err = s.changedFiles(at.later)
	return result, err
}

// planUndo says what an undo of the later Turns would do.
func (s *Service) planUndo(ctx context.Context, at place) (plan changes.Plan, err error) {
	left, err := s.changedFiles(at.later)
	if err != nil {
		return plan, err
	}
	if left > 0 {
		plan, err = s.config.Undoer.Plan(ctx, changes.Request{Work: at.later})
	}
	if err != nil { // as when the snapshots have expired, which need not keep the person from forking
		plan = changes.Plan{Remarks: []string{err.Error()}}
	}
	return withRemarks(plan, at), ctx.Err()
}

// withRemarks says where an undo goes back further than the point, or less far.
func withRemarks(plan changes.Plan, at place) changes.Plan {
	if at.tools.InCutTurn && len(plan.Steps) > 0 {
		plan.Remarks = append(plan.Remarks,
			i18n.T("That point is inside a Turn. The undo takes back all of that Turn, from its start."))
	}
	if at.tools.InheritedAfter {
		plan.Remarks = append(plan.Remarks,
			i18n.T("What was changed before this Thread was forked can be undone only in its earlier course."))
	}
	return plan
}

// noteOnFiles is empty if the files are known to be as they were at the point.
func (s *Service) noteOnFiles(at place, result Result) (string, error) {
	wentTooFar := at.tools.InCutTurn && len(result.Undone.Steps) > 0
	wasDue, err := s.config.Store.HasUntoldNote(at.thread.ID, filesNote, at.upTo)
	if result.Left > 0 || wentTooFar || wasDue || at.tools.InheritedAfter || at.runsOn() {
		return filesNote, err
	}
	return "", err
}

// changedFiles counts those that some Turns have changed and that have not been undone.
func (s *Service) changedFiles(later store.Work) (int, error) {
	if later.Since == 0 {
		return 0, nil
	}
	record, err := s.config.Store.Record(later)
	changed := map[string]bool{}
	for _, file := range record.Files {
		if !file.Undone {
			changed[file.FullPath()] = true
		}
	}
	return len(changed), err
}
