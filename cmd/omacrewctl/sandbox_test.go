package main_test

import (
	"archive/zip"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
)

// forbidNamespaces puts a bwrap on PATH that runs the real one where the kernel allows no further user namespace. It
// returns the path of that.
func (r rig) forbidNamespaces() string {
	r.t.Helper()
	testbed.Require(r.t, "bwrap")
	bwrap, _ := exec.LookPath("bwrap")
	confined := bwrap + " --unshare-user --disable-userns --dev-bind / / " + bwrap
	path := r.WriteFile("bin/bwrap", "#!/bin/sh\nexec "+confined+` "$@"`)
	r.Env = append(r.Env, "PATH="+filepath.Dir(path)+":"+os.Getenv("PATH"))
	return path
}

func TestWithoutNamespacesABotAsksAndDoesNotRun(t *testing.T) {
	r := newRig(t)
	forbidding := r.forbidNamespaces()
	r.withAda()
	thread := r.send("Ada", "Hello").Thread
	request := r.awaitInbox(1)[0]
	r.expectContains(request.Kind+" "+request.Summary, "sandbox", "user namespaces")
	r.expectContains(r.Run("doctor").Stdout, "user namespaces")
	r.expectContains(r.Run("approve", request.ID).Stderr, "--access full")
	if calls := len(r.Model.Requests()); calls > 0 {
		t.Fatalf("without a sandbox the model was called %d times", calls)
	}

	if err := os.Remove(forbidding); err != nil {
		t.Fatal(err)
	}
	r.Must("approve", request.ID)
	r.awaitLine(thread, "text: You said: Hello")
}

// Pi's own sign-in needs a provider, so a script plays that part, and is the real Pi for all else.
func TestABotOnASubscriptionWaitsForASignInOfOurs(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	const token = `{"anthropic": {"type": "oauth", "access": "%s", "refresh": "r", "expires": 9999999999999}}`
	own := r.WriteFile(".pi/agent/auth.json", fmt.Sprintf(token, "the-persons"))
	r.WriteFile(".pi/agent/models.json", fmt.Sprintf(`{"providers": {"anthropic": {"baseUrl": %q}}}`, r.Model.Origin()))
	pi, _ := exec.LookPath("pi")
	r.Must("agent", "path", "pi", r.WriteFile("bin/pi", "#!/bin/sh\n"+
		`[ "$*" = --no-session ] || exec `+pi+` "$@"`+"\n"+
		`read -r account && printf '`+token+`' "$account" > "$PI_CODING_AGENT_DIR/auth.json"`))
	r.Must("bot", "create", "Ada", "--agent", "pi")
	thread := r.send("Ada", "Hello").Thread
	r.expectContains(r.Run("approve", r.awaitInbox(1)[0].ID).Stderr, "agent sign-in pi")

	r.expectFailure(r.Pipe("", "agent", "sign-in", "pi"), 1, "has not signed in")
	r.Pipe("at-home\n", "agent", "sign-in", "pi")
	r.awaitLine(thread, "text: You said: Hello")
	r.expectContains(r.Model.Last().Key, "at-home")

	r.Pipe("at-work\n", "agent", "sign-in", "pi", "work")
	r.Must("bot", "edit", "Ada", "--sign-in", "work")
	r.send("Ada", "Again", "--thread", thread, "--wait")
	r.expectContains(r.Model.Last().Key, "at-work")
	if kept, _ := os.ReadFile(own); string(kept) != fmt.Sprintf(token, "the-persons") {
		t.Errorf("the person's own sign-in is now %s", kept)
	}
}

// layOutFirstRelease replaces the data with the database that 0.1.0 has stored in its backup. That has Ada with one
// Thread and a queued Message. The Thread gets a Native Session of this home, and its last Turn is left running.
func (r rig) layOutFirstRelease(nativeSession string) {
	r.t.Helper()
	archive, err := zip.OpenReader("testdata/stored/0.1.0.zip")
	succeed(r.t, err)
	defer archive.Close()
	stored, err := fs.ReadFile(archive, "omacrew.db")
	succeed(r.t, err)
	left, _ := filepath.Glob(filepath.Join(r.dataDir(), "omacrew.db*"))
	for _, path := range left {
		succeed(r.t, os.Remove(path))
	}
	database, err := sql.Open("sqlite3", r.WriteFile("omacrew/data/omacrew.db", string(stored)))
	succeed(r.t, err)
	defer database.Close()
	_, err = database.Exec(`UPDATE threads SET folder = ?, native_session = ?; UPDATE turns SET state = 'running'`,
		filepath.Join(r.dataDir(), "workspace"), nativeSession)
	succeed(r.t, err)
}

func TestAThreadOfTheFirstReleaseGoesOnInTheSandbox(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.withAdaOutside()
	key := r.WriteFile(".ssh/key", "planted")
	r.Model.When("Count", agenttest.Answer{agenttest.Call("bash", `{"command": "echo from-$((6*7))"}`)},
		agenttest.Answer{agenttest.Say("Counted.")})
	r.send("Ada", "Count", "--wait")
	r.Must("quit")
	sessions, _ := filepath.Glob(filepath.Join(r.Home, ".pi", "agent", "sessions", "*", "*.jsonl"))
	r.layOutFirstRelease(sessions[0])

	r.Start("--headless")
	told := r.awaitInbox(1)[0]
	r.expectContains(told.Summary, "now work in a sandbox")
	r.Must("approve", told.ID)
	r.Must("pause", "off")
	id := apptest.JSON[[]thread](r.App, "thread", "list", "Ada")[0].ID
	r.Model.When("Look", agenttest.Answer{agenttest.Call("bash", `{"command": "cat `+key+`"}`)},
		agenttest.Answer{agenttest.Say("Looked.")})
	r.send("Ada", "Look", "--thread", id, "--wait")
	// Only Pi's own record has what the first command printed.
	results := strings.Join(r.Model.Last().Texts(agenttest.Tool), "\n")
	r.expectContains(results, "from-42", "No such file")
	r.expectContains(strings.Join(r.lines(id), "\n"), "user: Plan Tromsø", "And back")

	r.Must("quit")
	r.Start("--headless")
	if open := r.Must("inbox"); strings.Contains(open, "now work in a sandbox") {
		t.Errorf("the second start explains it again: %s", open)
	}
}
