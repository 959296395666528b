package decide

import (
	"context"
	"strings"

	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/ui/view"
)

// Undo shows the plan for an undo or a redo, and carries out the part of it that the person ticks. Lasting are further
// sentences on what stays as it is.
func (d Dialogs) Undo(request changes.Request, lasting ...string) {
	plan := func(ctx context.Context) (changes.Plan, error) { return d.Services.Undoer.Plan(ctx, request) }
	view.Async(d.Views, plan, func(plan changes.Plan, err error) {
		switch {
		case view.Failed(d.over(), err):
		case len(plan.Steps) == 0:
			d.tell(i18n.T("Nothing can be changed back."), newTicks(conflictsOf(plan)).Root)
		default:
			plan.Remarks = append(plan.Remarks, lasting...)
			d.askToUndo(request, plan)
		}
	})
}

func conflictsOf(plan changes.Plan) (choices []choice) {
	for _, file := range plan.Conflicts {
		remark := i18n.T("Stays as it is, since it has changed again in the same place")
		if file.Form == store.UnkeptFile {
			remark = i18n.T("Stays as it is, since no copy of it was kept")
		}
		choices = append(choices, choice{file: file, remark: remark, isFixed: true})
	}
	return choices
}

func choicesOf(request changes.Request, plan changes.Plan) []choice {
	choices := conflictsOf(plan)
	for _, step := range plan.Steps {
		c := choice{file: step.ChangedFile, remark: actionOf(step), ticked: true}
		if doubt := Doubt(step.ChangedFile); doubt != "" && !request.Redo {
			c.remark, c.ticked = c.remark+"\n"+doubt, len(request.Files) > 0
		}
		choices = append(choices, c)
	}
	return choices
}

func (d Dialogs) askToUndo(request changes.Request, plan changes.Plan) {
	list := newTicks(choicesOf(request, plan))
	question := view.Question{Heading: i18n.T("Undo These Changes?"), Accept: i18n.T("_Undo"), Extra: list.Root}
	promise := i18n.T("Later edits are kept, and you can redo this.")
	if request.Hunk != 0 {
		question.Heading = i18n.Sprintf("Undo Hunk %d?", request.Hunk)
	}
	if request.Redo {
		question.Heading, question.Accept = i18n.T("Redo These Changes?"), i18n.T("_Redo")
		promise = i18n.T("Later edits are kept.")
	}
	question.Body = strings.Join(append([]string{promise}, plan.Remarks...), " ")
	view.Ask(d.over(), question, func() {
		request.Files = list.chosen()
		if len(request.Files) == 0 { // which would mean all
			view.Toast(d.over(), i18n.T("No file is ticked."))
			return
		}
		apply := func(ctx context.Context) (changes.Plan, error) { return d.Services.Undoer.Apply(ctx, request) }
		view.Async(d.Views, apply, func(done changes.Plan, err error) {
			if !view.Failed(d.over(), err) {
				view.Toast(d.over(), OutcomeOf(request, done))
			}
		})
	})
}

func actionOf(step changes.Step) string {
	switch step.Action {
	case changes.Delete:
		return i18n.T("Will be deleted")
	case changes.Recreate:
		return i18n.T("Will be brought back")
	case changes.Rename:
		return i18n.T("Will get its other name back")
	case changes.Merge:
		return i18n.T("Will be changed back around later edits")
	case changes.Revert:
	}
	return i18n.T("Will be changed back")
}

// OutcomeOf says what an undo or a redo has done.
func OutcomeOf(request changes.Request, done changes.Plan) string {
	var said string
	switch {
	case len(done.Steps) == 0:
	case request.Redo:
		said = i18n.Plural("%d file is redone.", "%d files are redone.", len(done.Steps))
	case request.Hunk != 0:
		said = i18n.T("The hunk is undone.")
	default:
		said = i18n.Plural("%d file is undone.", "%d files are undone.", len(done.Steps))
	}
	if len(done.Conflicts) == 0 {
		return said
	}
	names := view.Each(done.Conflicts, func(file store.ChangedFile) string { return file.Path })
	left := i18n.T("Left alone, since they have changed again or were never kept:")
	return strings.TrimSpace(said + " " + left + " " + plain.Excerpt(strings.Join(names, ", "), 200))
}
