package conformance

import (
	"fmt"
	"os/exec"
	"testing"

	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
)

// ecaConfig gives ECA the scripted model, with further members for the provider and for the whole.
func ecaConfig(a *apptest.App, provider, whole string) {
	a.WriteFile(".config/eca/config.json", fmt.Sprintf(`{%s "defaultModel": "own/scripted", "chat": {"title": false},
		"providers": {"own": {%s "api": "openai-chat", "url": %q, "fetchModels": false, "models": {"scripted": {"imageInput": true},
		"second": {"variants": {"low": {"reasoning_effort": "low"}, "high": {"reasoning_effort": "high"}}}}}}}`, whole, provider, a.Model.URL()))
}

const ecaKey = `"key": "none",`

var eca = subject{
	id: "eca", standIn: "agents/agenttest/ecastandin", program: "eca",
	signIn:   func(a *apptest.App) { ecaConfig(a, ecaKey, "") },
	shell:    tool("eca__shell_command", `{"command": %q}`),
	write:    writer("eca__write_file", `{"path": %q, "content": %q}`),
	sessions: ".cache/eca/*_*",
	model:    "own/second", modelSeen: "second", effort: "high",
}

var cursor = subject{
	id: "cursor", standIn: "agents/agenttest/cursorstandin", program: "cursor-agent",
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "CURSOR_API_KEY=none", "CURSOR_STANDIN_URL="+a.Model.URL())
	},
	shell:    tool("shell", `{"command": %q}`),
	write:    writer("write", `{"path": %q, "content": %q}`),
	sessions: ".cursor/chats",
}

func TestECA(t *testing.T)    { conform(t, eca) }
func TestCursor(t *testing.T) { conform(t, cursor) }

// installed returns the subject as the real program, and skips the test without one.
func (s subject) installed(t *testing.T) subject {
	t.Helper()
	if _, err := exec.LookPath(s.program); err != nil {
		t.Skipf("%s is not installed", s.program)
	}
	s.standIn = ""
	return s
}

func TestRealECA(t *testing.T) { conform(t, eca.installed(t)) }

// The real Cursor takes no scripted model, so this is all that can run on it.
func TestRealCursorIsSignedOut(t *testing.T) { expectSignedOut(t, cursor.installed(t)) }
func TestCursorIsSignedOut(t *testing.T)     { expectSignedOut(t, cursor) }

func expectSignedOut(t *testing.T, s subject) {
	t.Helper()
	t.Parallel()
	if agent := apptest.JSON[client.Agent](s.install(t), "agent", "show", s.id); agent.State != "signed_out" || agent.Tested != "" {
		t.Errorf("the Agent is %+v", agent)
	}
}
