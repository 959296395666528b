package conformance

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func TestSignedOutAgentsAreRecognised(t *testing.T) {
	t.Parallel()
	a := claude.install(t)
	for id, signIn := range map[string]string{"claude": "claude-agent-acp --cli auth login",
		"codex": "codex-acp cli login", "gemini": "/gemini"} {
		agent := apptest.JSON[client.Agent](a, "agent", "show", id)
		if agent.State != "signed_out" || !strings.HasSuffix(agent.Problem, "agent sign-in "+id) {
			t.Errorf("%s is %s: %s", id, agent.State, agent.Problem)
		}
		conn, err := client.Dial(filepath.Join(a.Home, "omacrew", "run", "control.sock"))
		if err != nil {
			t.Fatal(err)
		}
		command, err := client.BeginAgentSignIn.Call(conn, client.AgentSignIn{Agent: id})
		conn.Close()
		if !strings.HasSuffix(strings.Join(command, " "), signIn) {
			t.Errorf("%s signs in with %q (%v)", id, command, err)
		}
	}
	a.Must("bot", "create", "Ada", "--agent", "codex")
	result := a.Run("send", "Ada", "Hello", "--wait")
	if result.Status != 1 || !strings.Contains(result.Stderr, "Codex is signed out.") {
		t.Errorf("sending: %+v", result)
	}
}

// Under another name, Codex's adapter gets no profile, and so stands for any ACP program.
func TestAnyACPProgramCanBeAdded(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	a := apptest.New(t)
	codex.signIn(a)
	a.WriteFile("bin/mine", "#!/bin/sh\necho starting\nexec \"$1\"\n")
	added := apptest.JSON[client.Agent](
		a, "agent", "add", "My Own", "--", "./bin/mine", filepath.Join(testbed.ACPAgents(), "codex-acp"), "--json",
	)
	if added.ID != "My Own" || !added.Ready || added.Tested != "" || !slices.Contains(added.Abilities, "compact") {
		t.Fatalf("the Agent is %+v", added)
	}
	a.Must("bot", "create", "Ada", "--agent", "my own")
	if refusal := a.Run("send", "Ada", "Hello", "--wait").Stderr; !strings.Contains(refusal, "outside the sandbox") {
		t.Errorf("without its login it says %q", refusal)
	}
	waiting := apptest.JSON[[]client.Request](a, "inbox")
	if len(waiting) != 1 || !strings.Contains(waiting[0].Summary, "outside the sandbox") {
		t.Fatalf("the Inbox has %+v", waiting)
	}
	a.Must("quit")
	a.Must("bot", "edit", "Ada", "--share", "~/.codex")
	reply := a.Must("send", "Ada", "Again", "--thread", waiting[0].Thread, "--wait")
	if !strings.Contains(reply, "Again") || !strings.Contains(fmt.Sprint(a.Model.Requests()), "Hello") {
		t.Errorf("the reply is %q, after %+v", reply, a.Model.Requests())
	}
	if commands := a.Must("bot", "commands", "Ada"); !strings.Contains(commands, "/compact") {
		t.Errorf("the commands are %q", commands)
	}
	for want, args := range map[string][]string{
		"delete the Bot first": {"agent", "remove", "My Own"}, "is built in": {"agent", "add", "Codex", "--", "true"},
		"has no setting for trust": {"bot", "edit", "Ada", "--trust", "on"},
		"There is no program at":   {"agent", "path", "codex", "nowhere"},
	} {
		if result := a.Run(args...); result.Status != 1 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%q: %+v", args, result)
		}
	}
	broken := apptest.JSON[client.Agent](a, "agent", "add", "mute", "--", "sh", "-c", "echo no ACP here >&2")
	if broken.Ready || !strings.Contains(broken.Problem, "no ACP here") {
		t.Errorf("the Agent is %+v", broken)
	}
	a.Must("agent", "remove", "mute")
}

func TestGeminiGetsOurToolsInAFolderWithSettingsOnceThatIsTrusted(t *testing.T) {
	t.Parallel()
	r := newRig(t, gemini)
	r.WriteFile("project/.gemini/settings.json", "{}")
	r.Model.When("Hello", agenttest.Answer{agenttest.Say("Hello.")})
	hasTools := func() bool { return slices.Contains(r.Model.Last().Tools, "mcp_crew_computer") }
	r.send("Hello", "--folder", "project", "--also", filepath.Dir(r.WriteFile("library/book", "")))
	r.finish("done")
	r.expect("notice", "does not trust this folder")
	if hasTools() || !strings.Contains(r.shown(), "Sign as Marigold.") {
		t.Errorf(
			"untrusted, the model has the tools %q and the prompt %q",
			r.Model.Last().Tools,
			r.Model.Last().Prompt().Text,
		)
	}
	r.Must("thread", "select", r.thread, "--trust", "on")
	r.send("Hello again")
	r.finish("done")
	if !hasTools() || !strings.Contains(r.shown(), "/library") {
		t.Errorf(
			"trusted, the model has the tools %q, and knows the second folder: %v",
			r.Model.Last().Tools,
			strings.Contains(r.shown(), "/library"),
		)
	}
}
