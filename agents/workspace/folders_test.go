package workspace_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func runGit(r *crewtest.Rig, args ...string) {
	r.T.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=A", "-c", "user.email=a@example.org"}, args...)...)
	git.Dir, git.Env = r.Home, r.Config.Env()
	if output, err := git.CombinedOutput(); err != nil {
		r.T.Fatalf("git %q: %v\n%s", args, err, output)
	}
}

func TestFoldersOffersRecentOnesAndRepositories(t *testing.T) {
	r := crewtest.New(t)
	testbed.Require(t, "git")
	r.Check(r.Crew.SetPaused(granttest.Person, true))
	in := func(name string) string { return filepath.Join(r.Home, "root", name) }
	for _, name := range []string{".", "app", "app/vendored", "used", "a/b/deep", "a/b/c/too deep", ".hidden",
		"node_modules/x", "../away"} {
		runGit(r, "init", "-b", "trunk", in(name))
	}
	runGit(r, "-C", in("app"), "commit", "--allow-empty", "-m", "Begin")
	runGit(r, "-C", in("app"), "worktree", "add", "-b", "fix/ünï", in("tree"))
	r.Check(os.Symlink(in("../away"), in("linked")))
	r.Write("root/gone/file", "")
	for _, folder := range []string{"", in("used"), in("gone")} {
		must(r.Messages.Send(granttest.Person, bots.Outgoing{Bot: "Ada", Text: "Hello", Folder: folder}))
	}
	r.Check(os.RemoveAll(in("gone")))
	must(r.Prefs.EditSettings(granttest.Person, func(settings *store.Settings) {
		settings.ProjectRoots = []string{in("."), in("a")}
	}))

	found := must(r.Workspace.Folders(t.Context()))
	if want := []string{
		in("."),
		in("app"),
		in("linked"),
		in("tree"),
		in("a/b/deep"),
		in("a/b/c/too deep"),
	}; !slices.Equal(found.Repositories, want) ||
		!slices.Equal(found.Recent, []string{in("used")}) {
		t.Errorf("found %q", found)
	}
	must(r.Prefs.EditSettings(granttest.Person, func(settings *store.Settings) {
		settings.ProjectRoots = settings.ProjectRoots[:1]
	}))
	if found := must(r.Workspace.Folders(t.Context())); slices.Contains(found.Repositories, in("a/b/c/too deep")) {
		t.Errorf("found %q", found)
	}

	runGit(r, "-C", in("app"), "checkout", "--detach")
	for folder, want := range map[string]string{in("tree"): "fix/ünï", in("a/b"): "trunk", in("app"): "", r.Home: "",
		in("gone"): ""} {
		if got := r.Workspace.Branch(t.Context(), folder).Name; got != want {
			t.Errorf("%s is on %q, want %q", folder, got, want)
		}
	}
}
