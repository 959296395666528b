package main_test

import (
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
)

// awkwardHome needs quoting in a shell, in Lua, in QML and in a desktop entry.
const awkwardHome = "it's \"a\" $(b) `c` 100% 家"

type part struct {
	Name, Path, Note     string
	On, Available, Suits bool
}

// newAwkwardRig has its OMACREW_HOME in awkwardHome, so nothing reaches the app unless it carries that.
func newAwkwardRig(t *testing.T) rig {
	r := newRig(t)
	r.Env = append(r.Env, "OMACREW_HOME="+filepath.Join(r.Home, awkwardHome))
	return r
}

func (r rig) expectOn(want ...string) {
	r.t.Helper()
	var on []string
	for _, p := range apptest.JSON[[]part](r.App, "integrate") {
		if p.On {
			on = append(on, p.Name)
		}
	}
	if !slices.Equal(on, want) {
		r.t.Errorf("these are on: %q, want %q", on, want)
	}
}

// omarchyHas installs commands that note their calls in the file “calls”, and fail while the file “broken” exists.
func (r rig) omarchyHas(commands ...string) {
	for _, command := range commands {
		r.WriteFile(
			".local/share/omarchy/bin/"+command,
			"#!/bin/sh\necho "+command+` "$@" >>"$HOME/calls"
			echo '[{"id":"org.omacrew.status"}]'; ! test -e "$HOME/broken"`,
		)
	}
}

// homeFile is empty for a file that is missing.
func (r rig) homeFile(name string) string {
	content, _ := os.ReadFile(filepath.Join(r.Home, name))
	return string(content)
}

func (r rig) expectFiles(pattern string, count int) []string {
	r.t.Helper()
	found, _ := filepath.Glob(filepath.Join(r.Home, pattern))
	if len(found) != count {
		r.t.Fatalf("%s matches %q, want %d", pattern, found, count)
	}
	return found
}

func (r rig) expectValidEntry(path string) {
	r.t.Helper()
	if said, err := exec.Command("desktop-file-validate", path).CombinedOutput(); err != nil || len(said) > 0 {
		r.t.Errorf("desktop-file-validate: %v\n%s", err, said)
	}
}

func TestIntegrateEditsWalkersConfigAndUndoesThat(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.omarchyHas("elephant", "omarchy-restart-walker")
	r.Start("--headless")
	const link, menu = ".config/walker/config.toml", ".config/elephant/menus/omacrew.lua"
	r.expectContains(r.Must("integrate"), "walker   off, suggested", "not for this desktop")
	r.expectFiles(".config", 0)

	t.Log("without a config.toml")
	r.Must("integrate", "add")
	r.expectOn("walker")
	r.expectContains(r.homeFile(link), `"menus:omacrew", "desktopapplications"`)
	r.Must("integrate", "remove")
	r.expectFiles(".config/*/*.toml", 0)
	r.expectFiles(menu, 0)

	t.Log("with one that links to the person's dotfiles")
	const mine = "\uFEFF# mine\r\n[providers]\r\ndefault = [\r\n\t\"calc\" # sums\r\n]"
	dotfile := r.WriteFile("dotfiles/walker.toml", mine)
	if err := os.Symlink("../../dotfiles/walker.toml", filepath.Join(r.Home, link)); err != nil {
		t.Fatal(err)
	}
	r.Must("integrate", " Walker")
	r.expectContains(r.homeFile("dotfiles/walker.toml"), "\t\"menus:omacrew\",\r\n\t\"calc\"")
	r.Must("integrate", "remove", "walker")
	if info, err := os.Stat(dotfile); err != nil || info.Mode().Perm() != 0o700 || r.homeFile(link) != mine ||
		r.homeFile("dotfiles/walker.toml") != mine {
		t.Errorf("the file came back as %q: %v, %v", r.homeFile(link), info, err)
	}
	if calls := r.homeFile("calls"); calls != strings.Repeat("omarchy-restart-walker\n", 4) {
		t.Errorf("Omarchy was told %q", calls)
	}

	t.Log("what is unclear or not ours stays")
	r.WriteFile(link, "[providers\n")
	r.expectFailure(r.Run("integrate", "walker"), 1, "config.toml was not changed", "not valid TOML")
	r.expectFiles(menu, 0)
	r.WriteFile(menu, "-- mine")
	r.expectFailure(r.Run("integrate", "walker"), 1, "was not written by this Omacrew")
	r.Must("integrate", "remove")
	r.expectContains(r.homeFile(menu), "-- mine")
	r.expectFailure(r.Run("integrate", "login", "waybar"), 1, "no part “waybar”")
	r.expectOn()
}

func TestIntegrateInstallsTheBarPlugin(t *testing.T) {
	testbed.Slow(t)
	r := newAwkwardRig(t)
	r.omarchyHas("omarchy", "omarchy-shell")
	r.Start("--headless")
	const folder = ".config/omarchy/plugins/org.omacrew.status"
	r.Must("integrate", "add")
	r.expectOn("entries", "bar")
	manifest := apptest.Decode[struct {
		ID          string
		EntryPoints struct{ BarWidget string }
	}](t, r.homeFile(folder+"/manifest.json"))
	widget := r.homeFile(filepath.Join(filepath.Dir(folder), manifest.ID, manifest.EntryPoints.BarWidget))
	r.expectContains(widget, `moduleName: "`+manifest.ID+`"`)
	_, declared, _ := strings.Cut(widget, "property var installed: ")
	declared, _, _ = strings.Cut(declared, "\n")
	command := apptest.Decode[[]string](t, declared)
	status := exec.Command(command[0], append(command[1:], "status", "--bar")...)
	status.Env = []string{"PATH="}
	r.expectContains(r.Begin(status).Wait().Stdout, `"alt":"idle"`)

	r.Must("integrate", "remove")
	r.expectOn()
	r.expectFiles(folder, 0)
	const rescan = "omarchy-shell shell rescanPlugins\n"
	calls := r.homeFile("calls")
	const list = "omarchy-shell shell listPlugins\n"
	if calls != rescan+list+"omarchy plugin enable org.omacrew.status\nomarchy plugin disable org.omacrew.status\n"+rescan {
		t.Errorf("Omarchy was told %q", calls)
	}

	t.Log("a shell that does not answer")
	r.Must("integrate", "bar")
	r.WriteFile("broken", "")
	r.expectContains(apptest.JSON[[]part](r.App, "integrate", "remove", "bar")[0].Note, "shell.json may still name")
	r.expectFailure(r.Run("integrate", "bar"), 1, "did not take the plugin")
	r.expectFiles(folder, 0)
}

func TestBotsEntriesKeepInStep(t *testing.T) {
	testbed.Slow(t)
	testbed.Require(t, "desktop-file-validate")
	r := newAwkwardRig(t).withAda()
	const apps = ".local/share/applications/"
	r.expectFiles(apps+"*", 0)
	r.WriteFile(apps+"omacrew-bot-mine.desktop", "mine")
	r.Must("integrate", "entries")
	r.expectFiles(apps+"*", 2)

	bob := r.AddBot("Bob")
	entry := apps + "omacrew-bot-" + bob.ID + ".desktop"
	r.Await("Bob's entry", func() bool { return strings.Contains(r.homeFile(entry), "\nName=Bob\n") })
	r.Must("bot", "edit", "Bob", "--name", `[x] %u \n "$(é)"; 研究`, "--shuffle")
	r.Await("the new name", func() bool {
		return strings.Contains(r.homeFile(entry), "\nName="+`[x] %u \\n "$(é)"; 研究`+"\n")
	})
	r.expectContains(r.homeFile(entry), " open omacrew://bot/"+bob.ID+"\n")
	r.expectValidEntry(filepath.Join(r.Home, entry))
	_, icon, _ := strings.Cut(r.homeFile(entry), "\nIcon=")
	icon, _, _ = strings.Cut(icon, "\n")
	if _, err := png.Decode(strings.NewReader(r.homeFile(strings.TrimPrefix(icon, r.Home)))); err != nil {
		t.Errorf("the icon %s: %v", icon, err)
	}

	r.Must("quit")
	r.Start("--headless")
	r.Must("bot", "delete", bob.ID, "--yes")
	r.Await("the entry to go", func() bool { return r.homeFile(entry) == "" })
	r.Must("integrate", "remove", "entries")
	r.AddBot("Cy")
	r.Must("quit")
	r.expectContains(r.expectFiles(apps+"*", 1)[0], "mine.desktop")
}

func TestLoginIsOfferedOnceAndStartsTheApp(t *testing.T) {
	testbed.Slow(t)
	testbed.Require(t, "desktop-file-validate", "gio")
	r := newAwkwardRig(t).withAda()
	for i, want := range []struct {
		json   string
		offers bool
	}{{"--json", false}, {"--json=false", true}, {"--json=false", false}} {
		added := r.Run("schedule", "add", "Ada", "Water plant "+strconv.Itoa(i), "--every", "24h", want.json)
		if added.Status != 0 || strings.Contains(added.Stderr, "integrate add login") != want.offers {
			t.Errorf("Schedule %d: %+v", i, added)
		}
	}
	r.expectOn()

	entry := apptest.JSON[[]part](r.App, "integrate", "add", "login")[0].Path
	r.expectValidEntry(entry)
	r.Must("quit")
	launch := exec.Command("gio", "launch", entry)
	launch.Env = []string{"HOME=" + r.Home, "PATH=/nowhere"}
	if err := launch.Run(); err != nil {
		t.Fatal(err)
	}
	r.Await("the app to start", func() bool { running, _ := r.status(); return running })
	r.expectOn("login")
	r.Must("integrate", "remove")
	r.expectFiles(".config/autostart/*", 0)
}
