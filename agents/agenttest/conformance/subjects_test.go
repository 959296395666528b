package conformance

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
)

// subject is how one Agent is put on the scripted model, and what that model has to say to it.
type subject struct {
	id string
	// standIn is the package of the program that plays the Agent, and program the name that it goes by.
	standIn, program string
	// signIn configures the Agent as a person would, so that it asks before it runs or writes anything.
	signIn func(*apptest.App)
	// flags go to "bot create".
	flags []string
	// shell and write are the Agent's own tools.
	shell func(command string) agenttest.Step
	write func(path, text string) agenttest.Step
	// keepsPictures means that a tool's pictures go to the model alone, and not to us.
	keepsPictures bool
	// sessions is the pattern, below HOME, of where it keeps Native Sessions.
	sessions string
	// model and effort are values for selectors, and modelSeen the name by which the server then knows the model.
	model, modelSeen, effort string
}

func tool(name, format string) func(string) agenttest.Step {
	return func(value string) agenttest.Step { return agenttest.Call(name, fmt.Sprintf(format, value)) }
}

func writer(name, format string) func(path, text string) agenttest.Step {
	return func(path, text string) agenttest.Step { return agenttest.Call(name, fmt.Sprintf(format, path, text)) }
}

var pi = subject{
	id: "pi",
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "PI_OFFLINE=1")
		a.WriteFile(".pi/agent/models.json", fmt.Sprintf(`{"providers": {"own": {"baseUrl": %q, "api": "openai-completions", "apiKey": "none",
			"models": [{"id": "scripted", "input": ["text", "image"]}, {"id": "second", "reasoning": true}]}}}`, a.Model.URL()))
		a.WriteFile(".pi/agent/settings.json", `{"defaultProvider": "own", "defaultModel": "scripted", "compaction": {"keepRecentTokens": 10}}`)
		// Pi asks only through an extension.
		a.WriteFile(".pi/agent/extensions/ask.js", `export default pi => pi.on("tool_call", async (call, {ui}) => {
			if (call.toolName == "bash" && !await ui.confirm("Run this?", call.input.command)) return {block: true, reason: "Rejected"}
		})`)
	},
	shell:    tool("bash", `{"command": %q}`),
	sessions: ".pi/agent/sessions",
	model:    "own/second", modelSeen: "second", effort: "high",
}

var claude = subject{
	id: "claude",
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "ANTHROPIC_BASE_URL="+a.Model.Origin(), "ANTHROPIC_API_KEY=none", "ENABLE_TOOL_SEARCH=false",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	},
	flags:    []string{"--mode", "default"},
	shell:    tool("Bash", `{"command": %q}`),
	write:    writer("Write", `{"file_path": %q, "content": %q}`),
	sessions: ".claude/projects",
	model:    "sonnet", modelSeen: "sonnet", effort: "low",
}

var codex = subject{
	id: "codex",
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "SCRIPTED_KEY=none")
		a.WriteFile(".codex/config.toml", fmt.Sprintf(`model = "scripted"
			model_provider = "own"
			check_for_update_on_startup = false
			model_providers.own = {name = "own", base_url = %q, wire_api = "responses", env_key = "SCRIPTED_KEY"}
			features = {plugins = false, apps = false}`, a.Model.URL()))
	},
	flags:    []string{"--mode", "read-only"},
	shell:    tool("exec_command", `{"cmd": %q, "sandbox_permissions": "require_escalated", "justification": "It writes."}`),
	sessions: ".codex/sessions",
}

var gemini = subject{
	id: "gemini",
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "GEMINI_API_KEY=none", "GOOGLE_GEMINI_BASE_URL="+a.Model.Origin())
		a.WriteFile(".gemini/settings.json", `{"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": false}}`)
	},
	flags:    []string{"--model", "gemini-2.5-pro"},
	shell:    tool("run_shell_command", `{"command": %q}`),
	write:    writer("write_file", `{"file_path": %q, "content": %q}`),
	sessions: ".gemini/tmp", keepsPictures: true,
	model: "gemini-2.5-flash-lite", modelSeen: "lite",
}

var opencode = subject{
	id: "opencode",
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1",
			fmt.Sprintf(`OPENCODE_CONFIG_CONTENT={"model": "own/scripted", "enabled_providers": ["own"], "permission": {"bash": "ask", "edit": "ask"},
				"provider": {"own": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": %q, "apiKey": "none"}, "models": {"second": {},
				"scripted": {"reasoning": true, "modalities": {"input": ["text", "image"], "output": ["text"]}, "limit": {"context": 100000, "output": 4096}}}}}}`,
				a.Model.URL()))
	},
	shell:    tool("bash", `{"command": %q, "description": "Makes a file"}`),
	write:    writer("write", `{"filePath": %q, "content": %q}`),
	sessions: ".local/share/opencode/opencode.db*",
	model:    "own/second", modelSeen: "second",
}

// install puts the subject on the app's PATH, signed out.
func (s subject) install(t *testing.T) *apptest.App {
	t.Helper()
	a := apptest.New(t)
	bin := testbed.ACPAgents()
	if s.standIn != "" {
		bin = testbed.Dir(t)
		if err := os.Symlink(testbed.Build(t, s.standIn), filepath.Join(bin, s.program)); err != nil {
			t.Fatal(err)
		}
	}
	a.Env = append(a.Env, "PATH="+bin+":"+os.Getenv("PATH"))
	return a
}
