package changes_test

import (
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/grant/granttest"
	"omacrew/agents/workspace/changes"
	"omacrew/store"
)

func TestAnUndoKeepsLaterEditsNamesConflictsAndTellsTheBot(t *testing.T) {
	r := newRig(t, "seq 30 | tee merged clashes renamed > /dev/null; echo gone > gone")
	turn := r.bot("sed -i 's/^5$/five/' merged clashes; rm gone; mv renamed moved; mkdir deep; echo new > deep/new")
	r.person("sed -i 's/^25$/mine/' merged moved; sed -i 's/five/FIVE/' clashes")
	before := stateOf(r.folder)

	actions := ""
	plan := must(r.Changes.Undoer.Plan(t.Context(), changes.Request{Work: turn}))
	for _, step := range plan.Steps {
		actions += string(step.Action) + " " + step.Path + ", "
	}
	if actions != "delete deep/new, recreate gone, merge merged, " || len(plan.Conflicts) != 2 {
		t.Errorf("the plan is %s with the conflicts %+v", actions, plan.Conflicts)
	}
	r.expectState("planning has written", before)

	r.apply(changes.Request{Work: turn})
	r.expectOutput("ls; grep -i 'five\\|mine' *", "clashes\ngone\nmerged\nmoved\nclashes:FIVE\nmerged:mine\nmoved:mine")
	r.AwaitLine(r.thread, "notice: You have undone the changes to 3 files.")
	if review := r.review(changes.Scope{Work: turn}); review.IsUndone() || !review.CanRedo {
		t.Errorf("with conflicts left, the Turn is %+v", review)
	}
	told := r.Begin(r.next())
	r.ExpectContains(told.Text, `has undone your changes to "deep/new", "gone", "merged" in `+r.folder)
	r.End(told, "Noted")
	again := r.Begin(r.next())
	r.End(again, "Noted")
	if strings.Contains(again.Text, "undone") {
		t.Errorf("the Bot was told twice: %q", again.Text)
	}
	r.apply(changes.Request{Work: turn, Redo: true})
	r.expectState("the redo is not exact", before)
	r.expectRefusal(changes.Request{Work: turn, Redo: true}, "nothing to redo")
}

func TestAHunkOrAFileIsUndoneByItself(t *testing.T) {
	r := newRig(t, "seq 40 > notes; echo one > other")
	original := stateOf(r.folder)
	turn := r.bot("sed -i 's/^5$/five/; s/^20$/twenty/; s/^35$/last/' notes; echo two > other")
	result := stateOf(r.folder)
	notes := []string{"./notes"}
	r.expectRefusal(changes.Request{Work: turn, Files: notes, Hunk: 4}, "no hunk 4")
	r.expectRefusal(changes.Request{Work: turn, Hunk: 1}, "one hunk of one file")
	r.expectRefusal(changes.Request{Work: turn, Files: []string{"missing"}}, "“missing” is not among")

	r.apply(changes.Request{Work: turn, Files: notes, Hunk: 2})
	r.apply(changes.Request{Work: turn, Files: notes, Hunk: 1})
	r.expectOutput("grep -h '[a-z]' notes other", "last\ntwo")
	r.expectFiles(changes.Scope{Work: store.Work{Thread: r.thread}}, "modified notes +1 −1", "modified other +1 −1")
	r.apply(changes.Request{Work: turn, Files: notes})
	r.expectOutput("grep -h '[a-z]' notes other", "two")
	r.apply(changes.Request{Work: turn})
	r.expectState("the undos have left something", original)
	if !r.review(changes.Scope{Work: turn}).IsUndone() {
		t.Error("the Turn does not count as undone")
	}
	r.expectRefusal(changes.Request{Work: turn}, "nothing to undo")

	r.apply(changes.Request{Work: turn, Redo: true})
	r.expectState("the redo is not exact", result)
	if review := r.review(changes.Scope{Work: turn}); review.CanRedo || review.Files[0].HasUndo() {
		t.Errorf("after the redo, the Turn is %+v", review)
	}
}

func TestAWholeThreadIsReviewedAndUndoneAsOne(t *testing.T) {
	r := newRig(
		t,
		"seq 30 | tee notes kept > /dev/null; git init -q; git add .; git -c user.name=A -c user.email=a@example.org commit -qm First",
	)
	r.bot("sed -i 's/^5$/five/' notes kept; echo short > lived")
	r.person("sed -i 's/^25$/mine/' kept")
	r.bot(
		"sed -i 's/five/FIVE/' notes kept; rm lived; git -c user.name=A -c user.email=a@example.org commit -qam Second",
	)
	whole := store.Work{Thread: r.thread}
	r.expectFiles(changes.Scope{Work: whole}, "modified kept +2 −2 by person", "modified notes +1 −1")
	done := r.apply(changes.Request{Work: whole})
	r.expectOutput("ls; grep '[a-zA-Z]' *", "kept\nnotes\nkept:mine")
	r.ExpectContains(strings.Join(done.Remarks, ""), "Git has made a commit")
}

func TestNoTurnBeginsInAFolderThatIsHeld(t *testing.T) {
	r := newRig(t, "true")
	r.bot("true")
	release := must(r.Changes.Occupancy.Hold(r.folder))
	r.Send(r.thread, "Next")
	r.ExpectResting(r.Bot.ID, r.thread)
	release()
	r.Next(r.Bot.ID, "Next")
}

func TestUncommittedWorkIsReadWithoutWritingToTheRepository(t *testing.T) {
	r := newRig(t, "true")
	r.folder = r.NewRepository(
		"repository",
		`seq 30 | tee edited staged > /dev/null; seq 50 > moved; printf '\0' > touched
		echo '*.bat eol=crlf' > .gitattributes; printf 'a\r\nb\r\n' > run.bat; ln -s edited link`,
	)
	r.Shell(r.Home, "cp -a repository copy")
	r.bot(`echo 31 | tee -a edited staged; git add staged; mv moved renamed; echo new > 'a new'; touch touched
		printf 'c\r\n' >> run.bat; ln -sf staged link`)
	before := stateOf(r.folder)
	review := r.expectFiles(changes.Scope{Work: store.Work{Thread: r.thread}, Against: changes.LastCommit},
		"added a new +1 −0", "modified edited +1 −0", "modified link +1 −1", "renamed renamed from moved +0 −0",
		"modified run.bat +1 −0", "modified staged +1 −0")
	r.Write("patch", must(r.Changes.Reviews.Patch(t.Context(), review, r.folder)))
	r.Shell(r.Home, "cd copy; git apply ../patch; diff -r --no-dereference -x .git . ../repository")
	if branch := r.Workspace.Branch(t.Context(), r.folder); branch.Name != "main" || branch.Uncommitted != 7 {
		t.Errorf("the branch is %+v", branch)
	}
	r.expectState("looking has written", before)
}

func TestTurnsInAFolderAndInOneWithinItAreUndoneTogether(t *testing.T) {
	r := newRig(t, "mkdir inner; echo one > inner/notes")
	r.bot("echo two > inner/notes")
	r.Check(r.Threads.MoveThread(granttest.Person, r.thread, filepath.Join(r.folder, "inner")))
	r.bot("echo three > notes")
	r.apply(changes.Request{Work: store.Work{Thread: r.thread}})
	r.expectOutput("cat inner/notes", "one")
}
