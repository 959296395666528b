package control

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"omacrew/agents/control/client"
	"omacrew/agents/receipt"
	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/store"
)

func (s *Server) handleChanges() {
	reading(s, client.ListChanges, func(c *call, scope client.ChangesScope) ([]client.TurnChanges, error) {
		work, err := s.findWork(scope.Thread, scope.Turn)
		if err != nil {
			return nil, err
		}
		turns, err := s.Changes.Reviews.Turns(c, work)
		return each(turns, wireTurnChanges), err
	})
	reading(s, client.DiffChanges, s.diffChanges)
	tightening(s, client.UndoChanges, s.undoChanges)
	reading(s, client.ShowReceipt, func(c *call, ref client.ChainRef) (client.Receipt, error) {
		chain, err := s.Receipts.Find(ref.ID)
		if err != nil {
			return client.Receipt{}, err
		}
		found, err := s.Receipts.Receipt(c, chain)
		return client.Receipt{
			Chain: wireID(
				chain,
			),
			Bots:    found.Bots,
			Events:  each(found.Events, wireReceiptEvent),
			Lasting: found.Lasting,
			Spent:   client.Spent(found.Spent),
		}, err
	})
}

// findWork takes an empty turn for all of the Thread's.
func (s *Server) findWork(threadID, turnID string) (store.Work, error) {
	thread, err := s.Store.FindThread(threadID)
	if err != nil || turnID == "" {
		return store.Work{Thread: thread.ID}, err
	}
	id, _ := strconv.ParseInt(strings.TrimSpace(turnID), 10, 64) // no Turn has the id 0
	if turn, err := s.Store.Turn(
		id,
	); err != nil ||
		turn.Thread != thread.ID && store.ShownThread(turn.Thread) != thread.ID {
		return store.Work{}, i18n.Errorf("Thread %s has no Turn “%s”.", thread.ID, turnID)
	}
	return store.Work{Thread: thread.ID, Turn: id}, nil
}

func wireTurnChanges(turn changes.Turn) client.TurnChanges {
	return client.TurnChanges{
		Turn: wireID(turn.ID), Time: turn.Ended.Local(), Summary: turn.Summary(), Undone: turn.IsUndone(),
		Files: each(turn.Files, wireChangedFile), Remarks: turn.Remarks,
	}
}

func wireChangedFile(f store.ChangedFile) client.ChangedFile {
	return client.ChangedFile{
		Path:      f.Path,
		OldPath:   f.OldPath,
		Folder:    f.Folder,
		Status:    string(f.Status),
		Added:     f.Added,
		Removed:   f.Removed,
		Form:      string(f.Form),
		Author:    string(f.Author),
		Doubtful:  f.Author.IsDoubtful(),
		RunsLater: changes.RunsLater(f),
		Undone:    f.Undone,
	}
}

func wireReceiptEvent(e receipt.Event) client.ReceiptEvent {
	return client.ReceiptEvent{
		Time: e.Time.Local(), Kind: string(e.Kind), Bot: e.BotName, Thread: e.Thread, Turn: wireID(e.Turn),
		Title: e.Title, Text: e.Text, Files: each(e.Files, wireChangedFile), Spent: client.Spent(e.Spent),
	}
}

func (s *Server) diffChanges(c *call, scope client.ChangesScope) (diff client.Diff, err error) {
	work, err := s.findWork(scope.Thread, scope.Turn)
	if err != nil {
		return diff, err
	}
	thread, err := s.Store.Thread(work.Thread)
	if err != nil {
		return diff, err
	}
	review, err := s.Changes.Reviews.Review(c, changes.Scope{Work: work, Against: changes.Against(scope.Against)})
	if err != nil {
		return diff, err
	}
	diff = client.Diff{
		Folder:  cmp.Or(scope.Folder, thread.Folder),
		Files:   each(review.Files, wireChangedFile),
		Remarks: review.Remarks,
	}
	isInFolder := func(file store.ChangedFile) bool { return file.Folder == diff.Folder }
	if scope.Folder == "" && len(review.Files) > 0 && !slices.ContainsFunc(review.Files, isInFolder) {
		diff.Folder = review.Files[0].Folder
	}
	diff.Diff, err = s.Changes.Reviews.Patch(c, review, diff.Folder)
	return diff, err
}

func (s *Server) undoChanges(c *call, undo client.Undo) (client.Undone, error) {
	work, err := s.workToUndo(c, undo)
	if err != nil {
		return client.Undone{}, err
	}
	perform := s.Changes.Undoer.Apply
	if undo.Plan {
		perform = s.Changes.Undoer.Plan
	}
	plan, err := perform(c, changes.Request{Work: work, Redo: undo.Redo, Files: undo.Files, Hunk: undo.Hunk})
	var restored []store.ChangedFile
	for _, step := range plan.Steps {
		if step.Author.IsDoubtful() && !undo.Redo && len(undo.Files) == 0 { // which only a plan has
			plan.Doubtful = append(plan.Doubtful, step.ChangedFile)
		} else {
			restored = append(restored, step.ChangedFile)
		}
	}
	return client.Undone{
		Restored: pathsOf(
			restored,
		),
		Conflicts: pathsOf(plan.Conflicts),
		Doubtful:  pathsOf(plan.Doubtful),
		Remarks:   plan.Remarks,
	}, err
}

func (s *Server) workToUndo(c *call, undo client.Undo) (work store.Work, err error) {
	if undo.Chain != "" {
		work.Chain, err = s.Receipts.Find(undo.Chain)
		return work, err
	}
	if undo.Since != "" {
		work, err = s.findWork(undo.Thread, undo.Since)
		return store.Work{Thread: work.Thread, Since: work.Turn}, err
	}
	work, err = s.findWork(undo.Thread, undo.Turn)
	if err == nil && work.Turn == 0 && !undo.All {
		work.Turn, err = s.Changes.Undoer.LatestTurn(c, work.Thread, undo.Redo)
	}
	return work, err
}

func pathsOf(files []store.ChangedFile) []string {
	paths := []string{}
	for _, file := range files {
		paths = append(paths, file.Paths()...)
	}
	slices.Sort(paths)
	return paths
}
