package main_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// These spell out the JSON that scripts depend on, so that a renamed field in the client's types fails a test.
type (
	status struct {
		Running, Paused *bool
		Pid             int
	}
	bot     struct{ ID, Name, Instructions, Model string }
	sent    struct{ Thread, State, Text, Error string }
	request struct{ ID, Kind, Summary string }
	entry   struct{ Kind, Text, State, Output, Details string }
	thread  struct {
		ID, Title, State string
		Entries          []entry
		Queued           []struct{ Text string }
	}
)

type rig struct {
	*apptest.App
	t *testing.T
}

// newRig makes the test parallel.
func newRig(t *testing.T) rig {
	t.Parallel()
	return rig{apptest.New(t), t}
}

// withAda starts the app with a Bot named Ada on the scripted model.
func (r rig) withAda() rig {
	r.t.Helper()
	r.Start("--headless")
	r.AddBot("Ada")
	return r
}

// hideAgents leaves only our own programs and bubblewrap on PATH, so that no Agent is probed.
func (r rig) hideAgents() {
	r.t.Helper()
	testbed.Require(r.t, "bwrap")
	bin := testbed.Dir(r.t)
	bubblewrap, _ := exec.LookPath("bwrap")
	succeed(r.t, os.Symlink(bubblewrap, filepath.Join(bin, "bwrap")))
	r.Env = append(r.Env, "PATH="+filepath.Dir(testbed.Build(r.t, "cmd/omacrewctl"))+":"+bin)
}

func (r rig) status() (running, paused bool) {
	r.t.Helper()
	s := apptest.JSON[status](r.App, "status")
	return *s.Running, *s.Paused
}

func (r rig) send(args ...string) sent {
	r.t.Helper()
	return apptest.JSON[sent](r.App, append([]string{"send"}, args...)...)
}

func (r rig) show(id string) thread {
	r.t.Helper()
	return apptest.JSON[thread](r.App, "thread", "show", id)
}

// lines gives a line for each Entry, with its state unless that is done, and then for each queued Message.
func (r rig) lines(id string) (lines []string) {
	r.t.Helper()
	shown := r.show(id)
	for _, e := range shown.Entries {
		lines = append(lines, strings.TrimSuffix(e.Kind+" ("+e.State+")", " (done)")+": "+e.Text)
	}
	for _, message := range shown.Queued {
		lines = append(lines, "queued: "+message.Text)
	}
	return lines
}

func (r rig) awaitLine(id, line string) {
	r.t.Helper()
	r.Await(line, func() bool { return slices.Contains(r.lines(id), line) })
}

func (r rig) expectLines(id string, want ...string) {
	r.t.Helper()
	if got := r.lines(id); !slices.Equal(got, want) {
		r.t.Fatalf("the Thread is\n%q, want\n%q", got, want)
	}
}

func (r rig) expectContains(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.t.Errorf("%q is not in %q", part, text)
		}
	}
}

func (r rig) expectFailure(result apptest.Result, status int, parts ...string) {
	r.t.Helper()
	if result.Status != status {
		r.t.Errorf("got %+v, want status %d", result, status)
	}
	r.expectContains(result.Stderr, parts...)
}

// useTool has Ada call a tool in a Thread, or in a new one for "". It returns what the model was shown of it.
func (r rig) useTool(id, tool, arguments string) (result agenttest.Message, thread string) {
	r.t.Helper()
	r.Model.When(
		"Use the tool", agenttest.Answer{agenttest.Call(tool, arguments)}, agenttest.Answer{agenttest.Say("Used.")},
	)
	thread = r.send("Ada", "Use the tool", "--wait", "--thread", id).Thread
	return r.Model.Last().LastMessage(), thread
}

// expectOutputs runs a verb both ways, for one that can be repeated.
func (r rig) expectOutputs(plain, encoded string, args ...string) {
	r.t.Helper()
	if got := r.Must(args...); plain == "" && got != "" || !strings.Contains(got, plain) {
		r.t.Errorf("%q prints %q, want %q", args, got, plain)
	}
	printed := r.Must(append([]string{"--json"}, args...)...)
	apptest.Decode[json.RawMessage](r.t, printed)
	r.expectContains(printed, encoded)
}

// expectOnlyInVault quits the app, and looks for a secret in a backup, in all files and in the texts of further places.
func (r rig) expectOnlyInVault(secret string, places map[string]string) {
	r.t.Helper()
	r.backUpWithout(secret)
	r.Must("quit")
	_ = filepath.WalkDir(
		r.Home,
		func(path string, entry fs.DirEntry, err error) error { // the last check shows that it has walked
			if err == nil && entry.Type().IsRegular() {
				content, _ := os.ReadFile(path)
				places[path] = string(content)
			}
			return nil
		},
	)
	vault := filepath.Join(r.Home, "omacrew/data/secrets.json")
	for place, content := range places {
		if strings.Contains(content, secret) != (place == vault) {
			r.t.Errorf("%s has the secret: %t", place, place != vault)
		}
	}
	if places[vault] == "" || places[filepath.Join(r.Home, "omacrew/data/omacrew.db")] == "" {
		r.t.Error("the vault or the database was not searched")
	}
}
