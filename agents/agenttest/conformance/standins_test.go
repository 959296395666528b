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
		"second": {"variants": {"low": {"reasoning_effort": "low"}, "high": {"reasoning_effort": "high"}}}}}}}`, whole,
		provider, a.Model.URL()))
}

const ecaKey = `"key": "none",`

var eca = subject{
	id: "eca", standIn: "agents/agenttest/ecastandin", program: "eca",
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "OWN_PROVIDER=none")
		ecaConfig(a, `"key": "${env:OWN_PROVIDER}",`, "")
	},
	shell: tool("eca__shell_command", `{"command": %q}`),
	write: writer("eca__write_file", `{"path": %q, "content": %q}`),
	model: "own/second", modelSeen: "second", effort: "high",
}

var cursor = subject{
	id: "cursor", standIn: "agents/agenttest/cursorstandin", program: "cursor-agent",
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "CURSOR_API_KEY=none", "CURSOR_STANDIN_URL="+a.Model.URL())
	},
	shell: tool("shell", `{"command": %q}`),
	write: writer("write", `{"path": %q, "content": %q}`),
}

// withReal lists the stand-in, and the real program too where that is installed.
func (s subject) withReal() map[string]subject {
	subjects := map[string]subject{"stand-in": s}
	if _, err := exec.LookPath(s.program); err == nil {
		s.standIn = ""
		subjects["real"] = s
	}
	return subjects
}

func TestECA(t *testing.T) {
	t.Parallel()
	for name, s := range eca.withReal() {
		t.Run(name, func(t *testing.T) { conform(t, s) })
	}
}

func TestCursor(t *testing.T) { conform(t, cursor) }

// The real Cursor takes no scripted model, so this is all that can run on it.
func TestCursorIsSignedOut(t *testing.T) {
	t.Parallel()
	for name, s := range cursor.withReal() {
		agent := apptest.JSON[client.Agent](s.install(t), "agent", "show", s.id)
		if agent.State != "signed_out" || agent.Tested != "" {
			t.Errorf("the %s Cursor is %+v", name, agent)
		}
	}
}
