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

	"github.com/google/go-cmp/cmp"

	"omacrew/build-aux/testbed"
	"omacrew/computer/act"
	"omacrew/computer/process"
)

func TestOpenApp(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	path, written := fifo(t)
	writeFile(
		t,
		filepath.Join(r.config.ProfileDir, ".local/share/applications/org.example.Notes.desktop"),
		`[Desktop Entry]
Name=Notes
Terminal=true
Exec=sh -c "printf '%%s|' \\"\\$@\\" > `+path+`; exec cat" sh "two words" %U last %i

[Desktop Action other]
Exec=false
`,
	)
	if _, text := r.act(t, "ada", openApp("org.example.notes", "a b", "c")); strings.Contains(text, "none") {
		t.Errorf("no window: %s", text)
	}
	if got := testbed.Receive(t, written, "the app's arguments"); got != "two words|a b|c|last|" {
		t.Errorf("the arguments were %q", got)
	}

	_, err := r.try(bounded(t), "ada", []act.Action{openApp("sh", "-c", "echo no luck >&2; exit 3")})
	expectError(t, err, "status 3", "no luck")
	_, err = r.try(bounded(t), "ada", []act.Action{openApp("no-such-app")})
	expectError(t, err, "Nothing was done", "org.example.notes")
	_, err = r.try(bounded(t), "bob", []act.Action{typeText("for nobody")})
	expectError(t, err, "no window")
}

func TestExec(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	status, out, diagnostics := r.shell(t, "ada", "pwd; echo oops >&2; exit 7")
	if status != 7 || out != r.config.Workspace+"\n" || diagnostics != "oops\n" {
		t.Errorf("got status %d, output %q and diagnostics %q", status, out, diagnostics)
	}
	if _, err := r.Exec(bounded(t), "ada", []string{"no-such-program"}, nil, nil); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a missing program gave %v", err)
	}

	t.Run("ends with its context", func(t *testing.T) {
		path, started := fifo(t)
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		ended := make(chan error, 1)
		go func() {
			_, err := r.Exec(ctx, "ada", []string{"sh", "-c", "sleep 1001 & : > " + path + "; wait"}, nil, nil)
			ended <- err
		}()
		testbed.Receive(t, started, "the command")
		cancel()
		if err := testbed.Receive(t, ended, "Exec"); !errors.Is(err, context.Canceled) || len(r.pids("sleep")) > 0 {
			t.Errorf("got %v, with %v running", err, r.processes())
		}
	})

	t.Run("what it leaves lasts until Release", func(t *testing.T) {
		r.shell(t, "bob", `setsid foot sh -c "printf '\033]11;#aa00aa\007'; cat" &`)
		r.awaitColour(t, "bob", "aa00aa")
		r.Release("bob")
		if len(r.pids("foot")) > 0 || r.HasScreen("bob") || !r.HasScreen("ada") {
			t.Errorf("after Release: %v", r.processes())
		}
	})
}

func TestEnvironmentIsPrivate(t *testing.T) {
	host := map[string]string{
		"WAYLAND_DISPLAY":          "host",
		"DISPLAY":                  ":77",
		"SWAYSOCK":                 "/host",
		"DBUS_SESSION_BUS_ADDRESS": "unix:path=/host",
		"API_KEY":                  "secret",
	}
	for name, value := range host {
		t.Setenv(name, value)
	}
	before := os.Environ()
	r := newRig(t)
	_, out, _ := r.shell(t, "ada", "xargs -0 -n1 < /proc/$$/environ")
	got := map[string]string{}
	for line := range strings.Lines(out) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
		got[name] = value
	}
	if got["DISPLAY"] == host["DISPLAY"] {
		t.Error("apps have the Host's DISPLAY")
	}
	delete(got, "DISPLAY")
	for _, bus := range []string{"DBUS_SESSION_BUS_ADDRESS", "AT_SPI_BUS_ADDRESS"} {
		if !strings.HasPrefix(got[bus], "unix:path="+r.config.RuntimeDir+"/") {
			t.Errorf("%s is %q", bus, got[bus])
		}
		delete(got, bus)
	}
	if diff := cmp.Diff(map[string]string{
		"PATH":                             r.config.Path,
		"HOME":                             r.config.ProfileDir,
		"LANG":                             "C.UTF-8",
		"SHELL":                            "/bin/sh",
		"XDG_RUNTIME_DIR":                  r.config.RuntimeDir,
		"XDG_SESSION_TYPE":                 "wayland",
		"WAYLAND_DISPLAY":                  r.config.RuntimeDir + "/wayland-1",
		"GTK_A11Y":                         "atspi",
		"QT_LINUX_ACCESSIBILITY_ALWAYS_ON": "1",
	}, got); diff != "" {
		t.Error(diff)
	}
	if !slices.Equal(before, os.Environ()) {
		t.Error("our own environment changed")
	}
	status, _, diagnostics := r.shell(
		t, "ada", "dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetId",
	)
	if status != 0 {
		t.Errorf("the private bus does not answer: %s", diagnostics)
	}
}

// Ada's first line makes Bob's app open a second window, while she still has the seat and is typing.
func TestLateWindowTakesNoOtherBotsKeys(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	cue := filepath.Join(testbed.Dir(t), "cue")
	path, written := fifo(t)
	r.act(
		t,
		"bob",
		openTerminal("2200aa", "mkfifo "+cue+"; cat "+cue+`; foot sh -c "printf '\033]11;#00aa22\007'; cat"`),
	)
	long := strings.Repeat("all mine ", 300) + "\n"
	_, text := r.act(
		t, "ada", openTerminal("aa2200", "head -n1 > "+cue+"; head -n1 > "+path+"; cat"), typeText("now\n"+long),
	)
	expectNext(t, written, long)
	expectNoText(t, text, `"foot"`)
	expectText(t, r.awaitColour(t, "bob", "00aa22"), `"foot"`)
}

// An Agent's shell is not ours to end, but its windows are.
func TestWindowFromAnAgentsShell(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.act(t, "ada", openTerminal("aa2200", "cat"))
	r.expectChange(t, "ada", true)
	path, written := fifo(t)
	agent, err := process.Start(process.Spec{
		Args: terminal("00aa22", "head -n1 > "+path+"; cat"), Owner: "bob",
		Env: []string{"PATH=" + r.config.Path, "LANG=C.UTF-8", "WAYLAND_DISPLAY=" + r.config.Display()},
	})
	if err != nil {
		t.Fatal(err)
	}
	defer agent.Stop()
	r.expectChange(t, "bob", true)
	r.awaitColour(t, "bob", "00aa22")
	if text := r.awaitColour(t, "ada", "aa2200"); strings.Contains(text, "00aa22") {
		t.Errorf("the window strayed: %s", text)
	}
	r.act(t, "bob", typeText("mine\n"))
	if got := testbed.Receive(t, written, "the typed line"); got != "mine\n" {
		t.Errorf("the window got %q", got)
	}

	r.Release("bob")
	r.expectChange(t, "bob", false)
	testbed.Receive(t, agent.Exited(), "the window to close")
	r.act(t, "cy", openTerminal("2200aa", "cat"))
	r.awaitColour(t, "cy", "2200aa")
}
