package changes_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/access"
	"omacrew/agents/bots"
	"omacrew/agents/workspace/changes"
	"omacrew/resources/folder"
	"omacrew/store"
)

const project = `printf 'build/\n.env\n*.log\n' > .gitignore; echo KEY=1 > .env; seq 1 30 > notes; seq 100 130 > old
	printf 'a\r\nb\r\n' > dos; echo gone > gone; echo file > turns; echo run > run.sh; mkdir nested build
	git init -q nested; echo one > nested/inner; printf '\0one' > picture.png`

const work = `sed -i 's/^15$/fifteen/' notes; rm gone turns; mkdir turns; echo in > turns/inside; mv old new; echo 131 >> new
	printf 'c\r\n' >> dos; chmod +x run.sh; ln -s notes link; echo two > nested/inner; echo KEY=2 > .env
	printf '\0two' > picture.png; mkdir __pycache__; echo x > __pycache__/a.pyc; echo x > b.pyc; echo x > build/out; echo x > test.log`

func TestATurnListsWhatItsCommandsDidAndNoLeftovers(t *testing.T) {
	r := newRig(t, project)
	r.Shell(r.Home, "cp -a project copy")
	gitBefore := stateOf(filepath.Join(r.folder, "nested", ".git"))
	turn := r.bot(work)
	review := r.expectFiles(
		changes.Scope{Work: turn},
		"modified .env +1 −1",
		"modified dos +1 −0",
		"deleted gone +0 −1",
		"added link +1 −0",
		"modified nested/inner +1 −1",
		"renamed new from old +1 −0",
		"modified notes +1 −1",
		"modified picture.png binary",
		"modified run.sh +0 −0",
		"deleted turns +0 −1",
		"added turns/inside +1 −0",
	)
	if summary := review.Summary(); summary != "11 files, +7 −5" {
		t.Errorf("the summary is %q", summary)
	}
	if results := r.Changes.Reviews.Results(
		review,
	); len(results) != 1 ||
		filepath.Base(results[0].Path) != "picture.png" {
		t.Errorf("the results are %v", results)
	}
	if later := slices.DeleteFunc(
		slices.Clone(review.Files),
		func(f store.ChangedFile) bool { return !changes.RunsLater(f) },
	); len(
		later,
	) != 1 {
		t.Errorf("these run later: %v", later)
	}
	r.Write("patch", must(r.Changes.Reviews.Patch(t.Context(), review, r.folder)))
	r.Shell(
		r.Home,
		"cd copy; git apply ../patch; diff -r --no-dereference -x '*.pyc' -x __pycache__ -x build -x '*.log' . ../project; test -x run.sh",
	)
	r.folder = filepath.Join(r.folder, "nested", ".git")
	r.expectState("the repository was written to", gitBefore)

	r.ExpectLines(turn.Thread, "user: Work", "tool: bash", "text: Done")
	if entries := must(r.Store.EntriesBefore(turn.Thread, store.Latest, 1)); entries[0].Kind != store.ChangesEntry {
		t.Errorf("the Turn ends with %+v", entries[0])
	}
	r.bot("true")
	if turns := must(r.Changes.Reviews.Turns(t.Context(), store.Work{Thread: turn.Thread})); len(turns) != 1 {
		t.Errorf("a Turn that changed nothing is listed: %+v", turns)
	}
}

func TestNoSandboxHasTheSnapshots(t *testing.T) {
	r := newRig(t, "echo one > notes")
	turn := r.bot("echo two > notes")
	kept := filepath.Join(r.Config.DataDir, store.ChangesName)
	box := must(r.Boxes.Files(access.Subject{Bot: r.Bot, Thread: must(r.Store.Thread(turn.Thread))}))
	if folder.Size(kept) == 0 || box.Reads(kept) || r.Boxes.CheckFolder(r.Bot, kept) == nil {
		t.Errorf("%s is empty, or within a Bot's reach", kept)
	}
}

func TestPastALimitTheTurnRunsAndSaysThatItHasNoUndo(t *testing.T) {
	r := newRig(t, "touch a b", func(limits *changes.Limits) { limits.Folder.Files, limits.Folder.File = 4, 100 })
	first := r.bot("seq 1000 > a; echo text > b")
	r.expectFiles(changes.Scope{Work: first}, "modified a unkept", "modified b +1 −0")
	if done := r.apply(changes.Request{Work: first}); len(done.Conflicts) != 1 || len(done.Steps) != 1 {
		t.Errorf("the undo gave %+v", done)
	}
	said := "notice: This Turn has no undo in " + r.folder + ". The folder has more than 4 files."
	for turns, script := range []string{"touch c d e", "echo more > c"} {
		r.bot(script)
		if lines := slices.DeleteFunc(
			r.Lines(r.thread),
			func(line string) bool { return line != said },
		); len(
			lines,
		) != turns+1 {
			t.Fatalf("the Thread is %q", r.Lines(r.thread))
		}
	}
	latest := must(r.Changes.Undoer.LatestTurn(t.Context(), r.thread, false))
	r.expectRefusal(changes.Request{Work: store.Work{Thread: r.thread, Turn: latest}}, "more than 4 files")
}

func TestATurnDoesNotWaitForASlowSnapshot(t *testing.T) {
	r := newRig(t, "seq 3000 | xargs touch", func(limits *changes.Limits) { limits.Wait = time.Nanosecond })
	r.bot("echo one > 1")
	r.AwaitLine(r.thread, "notice: This Turn has no undo in "+r.folder+". Its first snapshot was not ready in time.")
}

func TestWhatOthersMayHaveChangedIsFlaggedAndLeftAlone(t *testing.T) {
	r := newRig(t, "echo one | tee mine theirs persons")
	talk := r.Begin(r.next())
	r.person("echo two > persons")
	r.End(talk, "I only talked")
	talked := store.Work{Thread: talk.Thread, Turn: must(r.Store.LastTurn(talk.Thread)).ID}
	r.expectFiles(changes.Scope{Work: talked}, "modified persons +1 −1 by person")
	if done := r.apply(changes.Request{Work: talked}); len(done.Steps) != 0 || len(done.Doubtful) != 1 {
		t.Errorf("the undo gave %+v", done)
	}

	first, second := r.Begin(r.next()), r.Begin(r.next())
	elsewhere := r.Begin(bots.Outgoing{})
	r.Run(first, "echo two > mine")
	r.Run(second, "echo two > theirs")
	r.Run(elsewhere, "echo paid > invoice.pdf")
	r.End(elsewhere, "Done")
	r.End(first, "Done")
	work := store.Work{Thread: first.Thread}
	r.expectFiles(changes.Scope{Work: work}, "modified mine +1 −1", "modified theirs +1 −1 by other")
	r.expectRefusal(changes.Request{Work: work}, "A Bot is working in")
	r.End(second, "Done")
	r.apply(changes.Request{Work: work})
	r.expectOutput("cat mine theirs persons", "one\ntwo\ntwo")
	r.apply(changes.Request{Work: talked, Files: []string{"persons"}})
	r.expectOutput("cat persons", "one")
}

func TestATurnThatTheAgentBeginsOrThatIsCutShortIsRecorded(t *testing.T) {
	r := newRig(t, "echo one > notes")
	turn := r.Begin(r.next())
	r.End(turn, "Done")
	turn.Out <- agents.TurnBegan{}
	r.Run(turn, "echo two > notes")
	r.Restart()
	r.expectFiles(changes.Scope{Work: store.Work{Thread: turn.Thread}}, "modified notes +1 −1")
}

func TestOldSnapshotsGoAndTheRestStayWithinTheirSpace(t *testing.T) {
	r := newRig(t, "echo one > notes", func(limits *changes.Limits) { limits.Size = 1 << 20 })
	kept := filepath.Join(r.Config.DataDir, store.ChangesName)
	first := r.bot("echo two > notes")
	r.apply(changes.Request{Work: first})
	r.Check(r.Changes.Keeper.Tidy())
	r.Restart()
	r.apply(changes.Request{Work: first, Redo: true})
	r.expectOutput("cat notes", "two")

	r.bot("head -c 2000000 /dev/urandom > large")
	r.person("rm large")
	running := r.Begin(r.next())
	r.Check(r.Changes.Keeper.Tidy())
	if size := folder.Size(kept); size > 1<<20 {
		t.Errorf("the snapshots take %d bytes", size)
	}
	r.Run(running, "echo three > notes")
	r.End(running, "Done")
	r.expectRefusal(changes.Request{Work: first}, "no longer kept")
	if review := r.expectFiles(changes.Scope{Work: first}, "modified notes +1 −1"); review.CanUndo {
		t.Error("an expired Turn offers an undo")
	}
	r.apply(changes.Request{Work: store.Work{Thread: r.thread}})
	r.expectOutput("cat notes", "two")
}

func TestAFolderThatABotHasLedElsewhereIsNotWrittenTo(t *testing.T) {
	r := newRig(t, "mkdir inner ../private; echo text > inner/planted")
	r.bot("true") // which gives the Bot the folder around it
	turn := r.Work(bots.Outgoing{Folder: filepath.Join(r.folder, "inner")}, "rm planted")
	r.person("rmdir inner; ln -s ../private inner")
	r.expectRefusal(changes.Request{Work: turn}, "a link that a Bot may have made")
	if left := must(os.ReadDir(filepath.Join(r.Home, "private"))); len(left) > 0 {
		t.Errorf("the undo wrote %v", left)
	}
}
