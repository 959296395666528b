package team_test

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/team"
	"omacrew/store"
)

// gitRig is a lead that works in a repository with one commit.
type gitRig struct {
	*crewtest.Rig
	repository string
	lead       agenttest.Turn
}

func newGitRig(t *testing.T) *gitRig {
	g := &gitRig{Rig: crewtest.NewTeam(t)}
	g.repository = g.newRepository("a repository")
	g.lead = g.leadIn(g.repository)
	return g
}

func (g *gitRig) newRepository(name string) string {
	repository := filepath.Dir(g.Write(name+"/.gitignore", "out/\n"))
	g.git(repository, "init")
	g.git(repository, "config", "user.name", "Someone")
	g.git(repository, "config", "user.email", "someone@example.org")
	g.git(repository, "add", ".")
	g.commit(repository, "source/notes")
	return repository
}

func (g *gitRig) leadIn(folder string) agenttest.Turn {
	must(g.Messages.Send(granttest.Person, bots.Outgoing{Bot: g.Bot.ID, Text: "Lead", Folder: folder}))
	return g.Next(g.Bot.ID)
}

func (g *gitRig) git(folder string, args ...string) string {
	g.T.Helper()
	printed, err := exec.Command("git", append([]string{"-C", folder}, args...)...).CombinedOutput()
	if err != nil {
		g.T.Fatalf("git %q: %v\n%s", args, err, printed)
	}
	return strings.TrimSpace(string(printed))
}

func (g *gitRig) put(folder, file string) string {
	return g.Write(must(filepath.Rel(g.Home, filepath.Join(folder, file))), "A night's work on "+folder)
}

func (g *gitRig) commit(folder, file string) {
	g.T.Helper()
	g.git(folder, "add", g.put(folder, file))
	g.git(folder, "commit", "-m", file)
}

func (g *gitRig) hire(parent agenttest.Turn, wanted team.Spawning) (store.Worker, agenttest.Turn) {
	g.T.Helper()
	wanted.Task, wanted.Project = wanted.Name, "Release"
	worker := must(g.Workers.Spawn(g.T.Context(), parent.Caller, wanted))
	return worker, g.Next(worker.Bot)
}

func (g *gitRig) finish(turn agenttest.Turn) {
	g.T.Helper()
	g.End(turn, "Done")
	g.AwaitHealth(turn.Bot, "done")
}

func (g *gitRig) expectKept(want ...string) {
	g.T.Helper()
	var names []string
	for _, kept := range must(g.Workspace.Checkouts.Kept()) {
		names = append(names, kept.WorkerName)
		if kept.Size == 0 {
			g.T.Errorf("%+v has no size", kept)
		}
	}
	slices.Sort(names)
	if !slices.Equal(names, slices.Sorted(slices.Values(want))) {
		g.T.Fatalf("the files of %q are kept, want those of %q", names, want)
	}
}

func (g *gitRig) expectNothingLeft() {
	g.T.Helper()
	folders, _ := os.ReadDir(filepath.Join(g.Home, store.CheckoutsName))
	if refs := g.git(g.repository, "for-each-ref"); len(folders) > 0 || strings.Contains(refs, "omacrew") {
		g.T.Fatalf("left are %v and\n%s", folders, refs)
	}
}

func TestACheckoutIsThereOnlyWhileAWorkerNeedsIt(t *testing.T) {
	g := newGitRig(t)
	g.Set(func(settings *store.Settings) { settings.MaxAgents = 1 })
	worker := g.Spawn(g.lead, "Fix: the ../thing")
	g.ExpectInLine(worker.Thread)
	g.expectNothingLeft()
	g.commit(g.repository, "later")

	g.End(g.lead, "Waiting")
	for range 2 {
		turn := g.Next(worker.Bot)
		must(os.Stat(filepath.Join(turn.Launch.Folder, "source", "notes")))
		if _, err := os.Stat(filepath.Join(turn.Launch.Folder, "later")); err == nil {
			t.Error("it does not start from the commit at which it was spawned")
		}
		if branches := g.git(g.repository, "branch"); strings.Contains(branches, "omacrew") {
			t.Errorf("without a commit the branches are\n%s", branches)
		}
		g.finish(turn)
		g.expectNothingLeft()
		lead := g.Next(g.lead.Bot, "Finished")
		if strings.Contains(lead.Text, worker.Branch) {
			t.Errorf("the result names a branch: %s", lead.Text)
		}
		must(g.Workers.MessageWorker(lead.Caller, worker.Bot, "More"))
		g.End(lead, "Waiting")
	}
	g.Next(worker.Bot)
	g.Check(g.Crew.StopThread(g.lead.Thread))
	g.CatchUp(worker.Thread)
	g.expectNothingLeft()
}

func TestWhereAWorkerWorks(t *testing.T) {
	g := newGitRig(t)
	source, uncommitted := filepath.Join(g.repository, "source"), filepath.Dir(g.put(g.repository, "new/file"))
	_, sharing := g.hire(g.lead, team.Spawning{Name: "sharing", SharesFolder: true})
	_, early := g.hire(g.lead, team.Spawning{Name: "early", Folder: "new"})
	// A copy of the whole repository would hold more than its parent has.
	_, confined := g.hire(g.leadIn(source), team.Spawning{Name: "confined"})
	must(g.Bots.EditBot(granttest.Person, g.Bot.ID, func(bot *store.Bot) { bot.FullAccess = true }))
	own, within := g.hire(g.leadIn(source), team.Spawning{Name: "within"})
	got := []string{sharing.Launch.Folder, early.Launch.Folder, confined.Launch.Folder, within.Launch.Folder}
	if !slices.Equal(got, []string{g.repository, uncommitted, source, filepath.Join(own.Worktree, "source")}) {
		t.Errorf("they work in %q", got)
	}
}

func TestCommitsComeBackAsABranchAndOnlyMergedWorkGoes(t *testing.T) {
	g := newGitRig(t)
	merged, mergedTurn := g.hire(g.lead, team.Spawning{Name: "merged"})
	open, openTurn := g.hire(g.lead, team.Spawning{Name: "open"})
	g.commit(merged.Worktree, "one")
	g.commit(open.Worktree, "two")
	child, childTurn := g.hire(mergedTurn, team.Spawning{Name: "child"})
	must(os.Stat(filepath.Join(child.Worktree, "one")))
	g.commit(child.Worktree, "three")
	g.End(mergedTurn, "Waiting")
	g.finish(childTurn)
	mergedTurn = g.Next(merged.Bot, child.Branch)
	g.git(merged.Worktree, "merge", child.Branch)
	g.finish(mergedTurn)
	g.finish(openTurn)
	g.ExpectContains(strings.Join(g.Lines(g.lead.Thread), "\n"), merged.Branch, open.Branch, open.Worktree)
	g.expectKept("merged", "open", "child")

	must(g.Workers.MessageWorker(g.lead.Caller, "open", "Reword it"))
	openTurn = g.Next(open.Bot)
	g.git(open.Worktree, "commit", "--amend", "-m", "reworded")
	g.finish(openTurn)
	if last := g.git(g.repository, "log", "-1", "--format=%an %s", open.Branch); last != "Someone reworded" {
		t.Errorf("the branch ends with %q", last)
	}

	g.git(g.repository, "merge", merged.Branch)
	if kept := must(g.Projects.CompleteProject(g.lead.Caller, "release")); len(kept) != 1 {
		t.Errorf("it kept %+v", kept)
	}
	must(g.Bots.DeleteBot("Lea"))
	g.Restart()
	g.expectKept("open")
	g.Check(g.Workspace.Checkouts.Discard(must(g.Workspace.Checkouts.Find(" OPEN ")).Path))
	g.git(g.repository, "branch", "-D", open.Branch)
	g.expectNothingLeft()
}

func TestCommitsOfThePersonOnTheBranchAreNeverOverwritten(t *testing.T) {
	g := newGitRig(t)
	worker, turn := g.hire(g.lead, team.Spawning{Name: "task"})
	g.commit(worker.Worktree, "one")
	g.finish(turn)
	g.git(g.repository, "switch", worker.Branch)
	g.commit(g.repository, "mine")
	g.git(g.repository, "switch", "-")

	must(g.Workers.MessageWorker(g.lead.Caller, "task", "More"))
	turn = g.Next(worker.Bot)
	g.commit(worker.Worktree, "two")
	g.finish(turn)
	if last := g.git(g.repository, "log", "-1", "--format=%s", worker.Branch); last != "mine" {
		t.Errorf("the branch ends with %q", last)
	}
	g.expectKept("task")
	beside := must(g.Workspace.Checkouts.Find("task")).DeliveredAs
	g.ExpectContains(strings.Join(g.Lines(g.lead.Thread), "\n"), "on the branch "+beside+",")
	g.Check(g.Workspace.Checkouts.Discard(worker.Worktree))
	if last := g.git(g.repository, "log", "-1", "--format=%s", beside); last != "two" {
		t.Errorf("the branch %s ends with %q", beside, last)
	}
}

func TestAWorkerGoesOnFromItsMergedWork(t *testing.T) {
	g := newGitRig(t)
	worker, turn := g.hire(g.lead, team.Spawning{Name: "task"})
	g.commit(worker.Worktree, "one")
	g.git(worker.Worktree, "switch", "-c", "further")
	g.commit(worker.Worktree, "two")
	g.finish(turn)
	g.End(g.leadIn(worker.Worktree), "The person has had a look")
	g.expectKept("task")
	g.Check(g.Bots.DeleteThread(must(g.Store.LatestThread("", worker.Worktree, false)).ID))

	g.git(g.repository, "merge", worker.Branch)
	must(g.Projects.CompleteProject(g.lead.Caller, "Release"))
	g.expectNothingLeft()
	must(g.Workers.MessageWorker(g.lead.Caller, "task", "Fix the typo"))
	must(os.Stat(filepath.Join(g.Next(worker.Bot).Launch.Folder, "two")))
}

func TestACheckoutIsAsSparseAsItsRepositoryAndCommitsUnderItsName(t *testing.T) {
	g := newGitRig(t)
	g.commit(g.repository, "elsewhere/large")
	g.git(g.repository, "config", "uploadpack.allowFilter", "true")
	partial := filepath.Join(g.Home, "job", "partial")
	g.git(g.Home, "clone", "--filter=blob:none", "--sparse", "file://"+g.repository, partial)
	g.git(partial, "sparse-checkout", "set", "source")
	g.Write("job.config", "[user]\nemail = job@example.org\n")
	g.Write(
		".gitconfig",
		"[user]\nname = Someone\nemail = private@example.org\n[includeIf \"gitdir:~/job/\"]\npath = job.config\n",
	)

	worker, turn := g.hire(g.leadIn(partial), team.Spawning{Name: "task"})
	must(os.Stat(filepath.Join(worker.Worktree, "source", "notes")))
	_, err := os.Stat(filepath.Join(worker.Worktree, "elsewhere"))
	if email := g.git(worker.Worktree, "config", "user.email"); email != "job@example.org" || err == nil {
		t.Errorf("it commits as %s, or has a folder that its repository leaves out", email)
	}
	g.finish(turn)
	g.expectKept()
}

func TestAnythingOfItsOwnKeepsACheckout(t *testing.T) {
	g := newGitRig(t)
	unwatched := func(flag string) func(string) {
		return func(folder string) {
			g.git(folder, "update-index", flag, "source/notes")
			g.put(folder, "source/notes")
		}
	}
	jobs := map[string]func(folder string){
		"new":     func(folder string) { g.put(folder, "report.pdf") },
		"ignored": func(folder string) { g.put(folder, "out/report.pdf") },
		"assumed": unwatched("--assume-unchanged"),
		"skipped": unwatched("--skip-worktree"),
		"stashed": func(folder string) {
			g.put(folder, "source/notes")
			g.git(folder, "stash")
		},
		"aside": func(folder string) {
			g.git(folder, "switch", "-c", "aside")
			g.commit(folder, "idea")
			g.git(folder, "switch", "-")
		},
	}
	for name, work := range jobs {
		worker, turn := g.hire(g.lead, team.Spawning{Name: name})
		work(worker.Worktree)
		g.ExpectError(g.Workspace.Checkouts.Discard(worker.Worktree), "is working in")
		g.finish(turn)
	}
	if kept := must(g.Projects.CompleteProject(g.lead.Caller, "Release")); len(kept) != len(jobs) {
		t.Errorf("completing the Project kept %+v", kept)
	}
	g.Check(g.Bots.DeleteThread(g.lead.Thread))
	g.expectKept(slices.Collect(maps.Keys(jobs))...)
}

func TestSubmodulesAreFilledFromThePersonsCopies(t *testing.T) {
	g := newGitRig(t)
	add := func(to, from, path string) {
		g.git(to, "-c", "protocol.file.allow=always", "submodule", "add", from, path)
		g.git(to, "commit", "-m", path)
	}
	library, inner := g.newRepository("library"), g.newRepository("inner")
	add(library, inner, "inner")
	add(g.repository, library, "vendor/library")
	add(g.repository, inner, "unfetched")
	g.git(g.repository, "-c", "protocol.file.allow=always", "submodule", "update", "--init", "--recursive")
	g.git(g.repository, "submodule", "deinit", "unfetched")
	g.Check(errors.Join(os.RemoveAll(library), os.RemoveAll(inner)))

	worker, turn := g.hire(g.lead, team.Spawning{Name: "reader"})
	must(os.Stat(filepath.Join(worker.Worktree, "vendor/library/inner/source/notes")))
	g.ExpectContains(turn.Launch.Instructions, "not fetched them: unfetched")
	g.finish(turn)
	g.expectNothingLeft()
	g.ExpectContains(strings.Join(g.Lines(g.lead.Thread), "\n"), "has not fetched: unfetched")

	worker, turn = g.hire(g.lead, team.Spawning{Name: "builder"})
	g.put(worker.Worktree, "vendor/library/inner/out/built")
	g.finish(turn)
	g.expectKept("builder")
}

func TestACheckoutThatFailsLeavesNothingBehind(t *testing.T) {
	g := newGitRig(t)
	g.Write("a repository/.git/info/attributes", "notes filter=broken\n")
	g.git(g.repository, "config", "filter.broken.smudge", "false")
	g.git(g.repository, "config", "filter.broken.required", "true")
	g.AwaitHealth(g.Spawn(g.lead, "task").Bot, "failed")
	g.ExpectContains(strings.Join(g.Lines(g.lead.Thread), "\n"), "could not be made", "filter broken failed")
	g.expectNothingLeft()
}

func TestWhatAnEndOfTheAppOrAnEarlierReleaseLeftIsListed(t *testing.T) {
	g := newGitRig(t)
	worktree := filepath.Join(g.Config.DataDir, store.CheckoutsName, "old-abc123")
	g.git(g.repository, "worktree", "add", "-b", "omacrew/old-abc123", worktree)
	cut, _ := g.hire(g.lead, team.Spawning{Name: "cut"})
	g.put(cut.Worktree, "half")
	g.Restart()
	g.AwaitHealth(cut.Bot, "failed")
	g.expectKept("cut", "old-abc123")

	for _, kept := range must(g.Workspace.Checkouts.Kept()) {
		if kept.Repository != g.repository {
			t.Errorf("%+v is not of %s", kept, g.repository)
		}
		g.Check(g.Workspace.Checkouts.Discard(kept.Path))
	}
	g.expectNothingLeft()
	if worktrees := g.git(g.repository, "worktree", "list"); strings.Contains(worktrees, "old-") {
		t.Errorf("git still lists\n%s", worktrees)
	}
}
