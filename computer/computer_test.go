package computer_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/act"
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
	t.Parallel()
	path := pathOf(t, "sh")
	r := newRig(t, func(c *computer.Config) { c.Path = path })
	if got := r.Missing(); !slices.Equal(got, []string{"sway", "dbus", "wayvnc", "chromium"}) {
		t.Errorf("Missing() = %v", got)
	}
	_, err := r.Screenshot(bounded(t), "ada")
	expectStartError(t, err, "“sway”", "")
	if left := r.processes(); len(left) > 0 || r.HasScreen("ada") {
		t.Errorf("a failed start left %v", left)
	}
	install(t, path, "sway")
	_, err = r.Exec(bounded(t), "ada", []string{"sh", "-c", ":"}, nil, nil)
	expectStartError(t, err, "“dbus”", "")
	install(t, path, "dbus-daemon")
	_, err = r.View(bounded(t), "ada")
	expectStartError(t, err, "“wayvnc”", "")
	_, err = r.try(bounded(t), "ada", []act.Action{openURL("about:blank")})
	expectStartError(t, err, "“chromium”", "")
	if got := r.Missing(); !slices.Equal(got, []string{"wayvnc", "chromium"}) {
		t.Errorf("Missing() = %v", got)
	}
}

func TestFailedStartsAreExplainedAndTriedAfresh(t *testing.T) {
	t.Parallel()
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
	_, err = r.try(bounded(t), "ada", []act.Action{openURL("about:blank")})
	expectStartError(t, err, "Chromium failed to start", "chromium is broken")
}

func TestRuntimeFolderOfAKilledRun(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for _, name := range []string{"wayland-1", "wayland-1.lock", "sway.sock", "display", "ready", "vnc-OLD", "not-ours"} {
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
		if info, err := os.Stat(filepath.Join(r.config.RuntimeDir, name)); err != nil ||
			!strings.HasPrefix(info.Mode().String(), want) {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}

	r.Close()
	r.expectChange(t, "ada", false)
	_, err = r.Screenshot(bounded(t), "ada")
	expectError(t, err, "shut down")
}
