package crew_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"omacrew/agents/crew"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func (r *rig) git(args ...string) {
	r.t.Helper()
	git := exec.Command("git", append([]string{"-c", "user.name=A", "-c", "user.email=a@example.org"}, args...)...)
	git.Dir, git.Env = r.home, r.config.Env()
	if output, err := git.CombinedOutput(); err != nil {
		r.t.Fatalf("git %q: %v\n%s", args, err, output)
	}
}

func TestFoldersOffersRecentOnesAndRepositories(t *testing.T) {
	r := newRig(t)
	testbed.Require(t, "git")
	r.check(r.SetPaused(true))
	in := func(name string) string { return filepath.Join(r.home, "root", name) }
	for _, name := range []string{".", "app", "app/vendored", "used", "a/b/deep", "a/b/c/too deep", ".hidden", "node_modules/x", "../away"} {
		r.git("init", "-b", "trunk", in(name))
	}
	r.git("-C", in("app"), "commit", "--allow-empty", "-m", "Begin")
	r.git("-C", in("app"), "worktree", "add", "-b", "fix/ünï", in("tree"))
	r.check(os.Symlink(in("../away"), in("linked")))
	r.write("root/gone/file", "")
	for _, folder := range []string{"", in("used"), in("gone")} {
		must(r.Send(crew.Outgoing{Bot: "Ada", Text: "Hello", Folder: folder}))
	}
	r.check(os.RemoveAll(in("gone")))
	must(r.EditSettings(func(settings *store.Settings) { settings.ProjectRoots = []string{in("."), in("a")} }))

	found := must(r.Folders(t.Context()))
	if want := []string{in("."), in("app"), in("linked"), in("tree"), in("a/b/deep"), in("a/b/c/too deep")}; !slices.Equal(found.Repositories, want) ||
		!slices.Equal(found.Recent, []string{in("used")}) {
		t.Errorf("found %q", found)
	}
	must(r.EditSettings(func(settings *store.Settings) { settings.ProjectRoots = settings.ProjectRoots[:1] }))
	if found := must(r.Folders(t.Context())); slices.Contains(found.Repositories, in("a/b/c/too deep")) {
		t.Errorf("found %q", found)
	}

	r.git("-C", in("app"), "checkout", "--detach")
	for folder, want := range map[string]string{in("tree"): "fix/ünï", in("a/b"): "trunk", in("app"): "", r.home: "", in("gone"): ""} {
		if got := r.Branch(t.Context(), folder); got != want {
			t.Errorf("%s is on %q, want %q", folder, got, want)
		}
	}
}

func TestSettingsSurviveARestart(t *testing.T) {
	r := newRig(t)
	_, err := r.EditSettings(func(settings *store.Settings) {
		settings.SendDictation, settings.ProjectRoots = true, []string{filepath.Join(r.home, "absent")}
	})
	r.expectError(err, "There is no folder")
	if must(r.Settings()).SendDictation {
		t.Error("dictation is sent by default")
	}
	must(r.EditSettings(func(settings *store.Settings) {
		settings.SendDictation, settings.ProjectRoots = true, append(settings.ProjectRoots, r.home+"/", r.home)
	}))
	r.restart()
	if got := must(r.Settings()); !got.SendDictation || !slices.Equal(got.ProjectRoots, []string{"~/Work", "~/Projects", r.home}) {
		t.Errorf("the settings are %+v", got)
	}
}

func TestPathsAsPeopleTypeOrPasteThem(t *testing.T) {
	home := testbed.Dir(t)
	t.Setenv("HOME", home)
	for _, name := range []string{"My Café", "Students'", "spaced ", `a\b`} {
		if err := os.Mkdir(filepath.Join(home, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for typed, want := range map[string]string{
		"~": "", "~/My Café/": "My Café", " ~/My Café\r\n": "My Café", "$HOME/My Café": "My Café", `"~/My Café"`: "My Café",
		"'" + home + "/My Café' ": "My Café", home + `/My\ Café`: "My Café", "file://" + home + "/My%20Caf%C3%A9\r\n": "My Café",
		home + "//My Café/../Students'": "Students'", "~/Students'\n": "Students'", "~/spaced ": "spaced ", `~/a\b`: `a\b`,
	} {
		if got, err := crew.ResolveFolder(typed); err != nil || got != filepath.Join(home, want) {
			t.Errorf("%q gives %q, %v", typed, got, err)
		}
	}
	for _, typed := range []string{"", ".", "testdata", "~nobody", "~/absent", "https://example.org/"} {
		if got, err := crew.ResolveFolder(typed); err == nil {
			t.Errorf("%q gives %q", typed, got)
		}
	}
}
