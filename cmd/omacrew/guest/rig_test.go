//go:build guest

// Package guest tests the built app on a real Hyprland under uwsm, with the person's systemd. The tests work that
// session and share one app, so they are built only for build-aux/hyprland-guest.
package guest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
)

// patience allows for emulation, which is some twenty times slower.
const patience = 4 * time.Minute

var model = sync.OnceValue(agenttest.NewModel)

type rig struct{ *testing.T }

// newRig starts the shell and the app, unless they run. The app then has a Bot named Ada, and allows every Host tool.
func newRig(t *testing.T) rig {
	r := rig{t}
	t.Cleanup(func() {
		if t.Failed() {
			r.picture("failed-" + strings.ReplaceAll(t.Name(), "/", "-"))
		}
	})
	if _, err := try("omarchy-shell", "probe", "note"); err != nil {
		r.spawn("qs -p /usr/share/omarchy/shell >~/shell.log 2>&1")
		r.await("the shell", func() bool { return succeeds("omarchy-shell", "probe", "note") })
	}
	if r.status().Running {
		return r
	}
	// This is how Omarchy's bar starts it: in the compositor's unit, and with the limit that Quickshell has.
	r.spawn("prlimit --rttime=0 omacrew --background")
	r.await("the app", func() bool { return r.status().Running })
	if len(ctl[[]client.Bot](r, "bot", "list")) > 0 {
		return r
	}
	r.await("Pi", func() bool { return succeeds("omacrewctl", "agent", "endpoint", "pi", model().URL()) })
	r.run("omacrewctl", "bot", "create", "Ada", "--agent", "pi")
	for _, tool := range ctl[[]client.HostTool](r, "host", "tools") {
		if tool.Permission != "allow" {
			r.run("omacrewctl", "host", "set", tool.Name, "allow")
		}
	}
	return r
}

func try(program string, args ...string) (string, error) {
	printed, err := exec.Command(program, args...).CombinedOutput()
	return strings.TrimSpace(string(printed)), err
}

func succeeds(program string, args ...string) bool {
	_, err := try(program, args...)
	return err == nil
}

func (r rig) run(program string, args ...string) string {
	r.Helper()
	printed, err := try(program, args...)
	if err != nil {
		r.Fatalf("%s %q: %v\n%s", program, args, err, printed)
	}
	return printed
}

func decode[T any](r rig, printed string) (value T) {
	r.Helper()
	if err := json.Unmarshal([]byte(printed), &value); err != nil {
		r.Fatalf("%v in %q", err, printed)
	}
	return value
}

func ctl[T any](r rig, args ...string) T {
	r.Helper()
	return decode[T](r, r.run("omacrewctl", append([]string{"--json"}, args...)...))
}

func (r rig) status() client.Status { return ctl[client.Status](r, "status") }

// await polls, as a script on a desktop must.
func (r rig) await(what string, happened func() bool) {
	r.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(time.Second) {
		if time.Now().After(deadline) {
			r.Fatalf("gave up waiting for %s", what)
		}
	}
}

func (r rig) expectContains(text string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.Errorf("%q is not in %q", part, text)
		}
	}
}

func inHome(name string) string { return filepath.Join(os.Getenv("HOME"), name) }

// read is empty for a file that is missing.
func read(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func (r rig) picture(name string) {
	if printed, err := try("grim", "/share/pictures/"+name+".png"); err != nil {
		r.Logf("there is no picture: %s", printed)
	}
}
