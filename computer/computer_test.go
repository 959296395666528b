package computer_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/computertest"
)

// pathOf makes a PATH with just these programs.
func pathOf(t *testing.T, programs ...string) string {
	t.Helper()
	dir := testbed.Dir(t)
	for _, program := range programs {
		install(t, dir, program)
	}
	return dir
}

func install(t *testing.T, dir, program string) {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(path, filepath.Join(dir, program)); err != nil {
		t.Fatal(err)
	}
}

func expectStartError(t *testing.T, err error, summary, details string) {
	t.Helper()
	failed, ok := errors.AsType[*computer.StartError](err)
	if !ok || !strings.Contains(failed.Summary, summary) || !strings.Contains(failed.Details, details) {
		t.Fatalf("got %#v, want a StartError with %q and %q", err, summary, details)
	}
}

func TestMissingProgramsAreNamed(t *testing.T) {
	path := pathOf(t, "sh")
	r := newRig(t, func(c *computer.Config) { c.Path = path })
	if got := r.Missing(); !slices.Equal(got, []string{"sway", "dbus", "wayvnc", "chromium"}) {
		t.Errorf("Missing() = %v", got)
	}
	_, err := r.Screenshot(bounded(t), "ada")
	expectStartError(t, err, "“sway”", "")
	install(t, path, "sway")
	_, err = r.Screenshot(bounded(t), "ada")
	expectStartError(t, err, "“dbus”", "")
	if left := testbed.Processes(); len(left) > 0 || r.HasScreen("ada") {
		t.Errorf("a failed start left %v", left)
	}
	install(t, path, "dbus-daemon")
	_, err = r.View(bounded(t), "ada")
	expectStartError(t, err, "“wayvnc”", "")
	_, err = r.Act(bounded(t), "ada", []computer.Action{openURL("about:blank")})
	expectStartError(t, err, "“chromium”", "")
	if got := r.Missing(); !slices.Equal(got, []string{"wayvnc", "chromium"}) {
		t.Errorf("Missing() = %v", got)
	}
}

func TestFailedStartsAreExplainedAndTriedAfresh(t *testing.T) {
	standIns := testbed.Dir(t)
	for _, program := range []string{"sway", "wayvnc", "chromium"} {
		writeFile(t, filepath.Join(standIns, program), "#!/bin/sh\necho "+program+" is broken >&2\nexit 1\n")
	}
	r := newRig(t, func(c *computer.Config) { c.Path = standIns + ":" + c.Path })
	_, err := r.Screenshot(bounded(t), "ada")
	expectStartError(t, err, "Sway failed to start", "sway is broken")
	if err := os.Remove(filepath.Join(standIns, "sway")); err != nil {
		t.Fatal(err)
	}
	_, err = r.View(bounded(t), "ada")
	expectStartError(t, err, "WayVNC failed to start", "wayvnc is broken")
	_, err = r.Act(bounded(t), "ada", []computer.Action{openURL("about:blank")})
	expectStartError(t, err, "Chromium failed to start", "chromium is broken")
}

func TestKilledSwayStartsAfresh(t *testing.T) {
	r := newRig(t)
	path, typing := fifo(t)
	ctx, failed := bounded(t), make(chan error, 1)
	go func() {
		_, err := r.Act(ctx, "ada", []computer.Action{
			openTerminal("aa2200", "head -n1 > "+path+"; cat"), typeText(strings.Repeat("a\n", computer.MaxText/2)),
		})
		failed <- err
	}()
	testbed.Receive(t, typing, "the first line")
	r.expectChange(t, "ada", true)
	kill(t, onlyPid(t, "sway"))
	expectError(t, testbed.Receive(t, failed, "the batch"), "Action 2 of 2", "The Bot Computer stopped")
	r.expectChange(t, "ada", false)
	if left := testbed.Processes(); len(left) > 0 {
		t.Errorf("still running, or restarted unasked: %v", left)
	}

	r.act(t, "ada", openTerminal("00aa22", "cat"))
	r.expectChange(t, "ada", true)
	r.awaitColour(t, "ada", "00aa22")
}

func TestRuntimeFolderOfAKilledRun(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"wayland-1", "wayland-1.lock", "sway.sock", "bus", "ready", "vnc-OLD", "not-ours"} {
		writeFile(t, filepath.Join(r.config.RuntimeDir, name), "")
	}
	if err := os.Chmod(r.config.RuntimeDir, 0o755); err != nil {
		t.Fatal(err)
	}
	png, err := r.Screenshot(bounded(t), "ada")
	if err != nil {
		t.Fatal(err)
	}
	computertest.Decode(t, png)
	for name, want := range map[string]string{".": "drwx------", "wayland-1": "S", "not-ours": "-"} {
		if info, err := os.Stat(filepath.Join(r.config.RuntimeDir, name)); err != nil || !strings.HasPrefix(info.Mode().String(), want) {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}

	r.Close()
	r.expectChange(t, "ada", false)
	_, err = r.Screenshot(bounded(t), "ada")
	expectError(t, err, "shut down")
}

func TestSeatIsHeldForAWholeBatch(t *testing.T) {
	r := newRig(t)
	path, written := fifo(t)
	r.act(t, "bob", openTerminal("00aa22", "head -n1 > "+path))

	// Ada's app opens no window, so her batch keeps the seat until it is cancelled.
	startedPath, started := fifo(t)
	holding, release := context.WithCancel(t.Context())
	defer release()
	released := make(chan error, 1)
	go func() {
		_, err := r.Act(holding, "ada", []computer.Action{openApp("sh", "-c", ": > "+startedPath+"; exec sleep 1000")})
		released <- err
	}()
	testbed.Receive(t, started, "Ada's app")

	waiting, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	gaveUp := make(chan error, 1)
	go func() {
		_, err := r.Act(waiting, "bob", []computer.Action{typeText("too early\n")})
		gaveUp <- err
	}()
	r.awaitColour(t, "bob", "00aa22") // looking needs no seat
	giveUp()
	if err := testbed.Receive(t, gaveUp, "Bob's batch"); !errors.Is(err, context.Canceled) {
		t.Errorf("Bob's batch gave %v while Ada had the seat", err)
	}
	release()
	if err := testbed.Receive(t, released, "Ada's batch"); !errors.Is(err, context.Canceled) {
		t.Errorf("Ada's batch gave %v", err)
	}

	r.act(t, "bob", typeText("in turn\n"))
	if got := testbed.Receive(t, written, "Bob's line"); got != "in turn\n" {
		t.Errorf("Bob's terminal got %q", got)
	}
}

func TestInvalidBatchesDoNothing(t *testing.T) {
	r := newRig(t)
	with := func(a computer.Action, change func(*computer.Action)) computer.Action {
		change(&a)
		return a
	}
	for want, action := range map[string]computer.Action{
		"no such action":       {Action: "dance"},
		"both x and y":         {Action: "click", X: new(1)},
		"(1920,0) is off":      click(1920, 0),
		"(0,1080) is off":      click(0, 1080),
		"(-1,5) is off":        {Action: "scroll", Direction: "up", X: new(-1), Y: new(5)},
		"button must":          with(click(0, 0), func(a *computer.Action) { a.Button = "fourth" }),
		"count must":           with(click(0, 0), func(a *computer.Action) { a.Count = 4 }),
		"direction must":       {Action: "scroll"},
		"amount must":          {Action: "scroll", Direction: "up", Amount: -1},
		"and has 0":            typeText(""),
		"and has 10001":        typeText(strings.Repeat("é", computer.MaxText+1)),
		"U+001B":               typeText("a\x1b"),
		"UTF-8":                typeText("\xff"),
		`"hyper+x" is not a`:   key("hyper+x"),
		"is not a web address": openURL("javascript:alert(1)"),
		"it needs app":         openApp(""),
	} {
		_, err := r.Act(bounded(t), "ada", []computer.Action{screenshot, action})
		expectError(t, err, "Nothing was done", "Action 2", want)
	}
	for _, size := range []int{0, computer.MaxActions + 1} {
		_, err := r.Act(bounded(t), "ada", slices.Repeat([]computer.Action{screenshot}, size))
		expectError(t, err, "1 to 50 actions")
	}
	if started := testbed.Processes(); len(started) > 0 {
		t.Errorf("started %v", started)
	}
}
