package pi_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/driver/pi"
	"omacrew/agents/driver/program"
	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newAgent makes the test parallel. The Agent's PATH is the one folder bin, with links to those programs.
func newAgent(t *testing.T, programs ...string) (agent *pi.Agent, home, bin string) {
	t.Parallel()
	testbed.Require(t, programs...)
	home, bin = testbed.Dir(t), testbed.Dir(t)
	for _, name := range programs {
		path, _ := exec.LookPath(name)
		check(t, os.Symlink(path, filepath.Join(bin, name)))
	}
	agent = pi.New(
		&program.Search{Base: []string{"HOME=" + home, "PATH=" + bin}},
		filepath.Join(home, "data"),
		filepath.Join(home, "run"),
	)
	return agent, home, bin
}

func expectProbe(t *testing.T, agent *pi.Agent, want agents.Readiness, details string) agents.Status {
	t.Helper()
	status := agent.Probe(t.Context(), nil)
	if status.Readiness != want || !strings.Contains(status.Details, details) {
		t.Fatalf("Pi is %+v, want %s with %q", status, want, details)
	}
	return status
}

func TestProbeWithoutAUsablePi(t *testing.T) {
	agent, _, bin := newAgent(t)
	expectProbe(t, agent, agents.NotInstalled, "")
	for script, details := range map[string]string{
		"echo 0.73.1":                  "needs Pi 1.1.0 or later, and this is “0.73.1”",
		"echo SyntaxError >&2; exit 1": "SyntaxError",
	} {
		// A file that this process had open for writing could be "busy" in a child of a parallel test.
		check(
			t,
			exec.Command(
				"sh", "-c", `printf '#!/bin/sh\n%s\n' "$1" >"$0"; chmod +x "$0"`, filepath.Join(bin, "pi"), script,
			).Run(),
		)
		expectProbe(t, agent, agents.Broken, details)
	}
}

func TestProbeFindsAModelInAnEndpointOrInPisOwnSettings(t *testing.T) {
	testbed.Slow(t)
	agent, home, _ := newAgent(t, "pi", "node")
	if status := expectProbe(t, agent, agents.NoModel, ""); status.Version == "" || len(status.SignIn) == 0 {
		t.Errorf("Pi is %+v", status)
	}
	model := agenttest.NewModel()
	defer model.Close()
	check(t, agent.SetEndpoint(agents.Endpoint{URL: model.URL(), Model: agenttest.ModelID}))
	status := expectProbe(t, agent, agents.Ready, "")
	if describe(status.Selectors) != "model=endpoint/scripted:endpoint/scripted" || status.Tested != status.Version {
		t.Errorf("Pi is %+v", status)
	}

	check(t, agent.SetEndpoint(agents.Endpoint{}))
	check(t, os.MkdirAll(filepath.Join(home, ".pi", "agent"), 0o700))
	check(t, os.WriteFile(filepath.Join(home, ".pi", "agent", "models.json"), []byte(`{"providers": {"own":
		{"baseUrl": "`+model.URL()+
		`", "api": "openai-completions", "apiKey": "none", "models": [{"id": "scripted"}]}}}`), 0o600))
	expectProbe(t, agent, agents.Ready, "")
	runTurn(t, agent)
	if asked := model.Requests(); len(asked) != 1 {
		t.Errorf("the model was asked %d times", len(asked))
	}
}

func TestInstall(t *testing.T) {
	testbed.Slow(t)
	agent, _, _ := newAgent(t, "npm", "node")
	agent.Search.Base = append(
		agent.Search.Base,
		"npm_config_userconfig="+filepath.Join(os.Getenv("OMACREW_TOOLCHAIN"), "agents", "offline.npmrc"),
	)
	expectProbe(t, agent, agents.NotInstalled, "")
	check(t, agent.Install(t.Context(), func(float64) {}))
	expectProbe(t, agent, agents.NoModel, "")
}

func TestInstallWithoutNpmSaysWhatToDo(t *testing.T) {
	agent, _, _ := newAgent(t)
	err := agent.Install(t.Context(), func(float64) {})
	if err == nil || !strings.Contains(err.Error(), "Install the package “npm”") {
		t.Errorf("got %v", err)
	}
	if left, _ := os.ReadDir(agent.Dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestAnAPIKeyIsLiteral(t *testing.T) {
	agent, _, _ := newAgent(t, "pi", "node")
	model := agenttest.NewModel()
	defer model.Close()
	const key = "!echo-$HOME-${PATH}-$$-!"
	check(t, agent.SetEndpoint(agents.Endpoint{URL: model.URL(), Model: agenttest.ModelID, Key: key}))
	runTurn(t, agent)
	if got := model.Last().Key; got != key {
		t.Errorf("the model got the key %q", got)
	}
	if info, err := os.Stat(filepath.Join(agent.Dir, "endpoint.json")); err != nil || info.Mode() != 0o600 {
		t.Errorf("the key's file is %v (%v)", info, err)
	}
}

func runTurn(t *testing.T, agent *pi.Agent) {
	t.Helper()
	session, err := agent.Start(agents.Launch{Folder: testbed.Dir(t), Env: agent.Search.Env()})
	check(t, err)
	defer session.Close()
	session.Prompt(agents.Prompt{Text: "Hello"})
	for {
		switch event := testbed.Receive(t, session.Events(), "the Turn's end").(type) {
		case nil:
			t.Fatalf("%#v", session.Err())
		case agents.TurnEnded:
			if event.Failure != nil {
				t.Fatalf("%#v", event.Failure)
			}
			return
		}
	}
}
