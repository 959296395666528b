package conformance

import (
	"encoding/json"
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
	// added is the command of an Agent that is not built in.
	added []string
	// signIn gives the Agent the provider's address and a key, and changes nothing else.
	signIn func(*apptest.App)
	// flags go to "bot create".
	flags []string
	// askFirst and askingFlags make it ask before it runs or writes anything.
	askFirst    func(*apptest.App)
	askingFlags []string
	// shell and write are the Agent's own tools.
	shell func(command string) agenttest.Step
	write func(path, text string) agenttest.Step
	// keepsPictures means that a tool's pictures go to the model alone, and not to us.
	keepsPictures bool
	// dropsPictures means that they never reach the model. Copilot has that fault with any provider but GitHub
	// (github/copilot-cli#4600).
	dropsPictures bool
	// hasPrices means that it reports a cost, and countsLastCall that a Turn's tokens are only those of its last call.
	hasPrices, countsLastCall bool
	// endsLoops means that it ends a Turn that repeats itself before we would.
	endsLoops bool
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
		a.Env = append(a.Env, "ANTHROPIC_API_KEY=none")
		a.WriteFile(
			".pi/agent/models.json",
			fmt.Sprintf(`{"providers": {"anthropic": {"baseUrl": %q}}}`, a.Model.Origin()),
		)
	},
	askFirst: func(a *apptest.App) {
		// Pi asks only through an extension.
		a.WriteFile(".pi/agent/extensions/ask.js", `export default pi => pi.on("tool_call", async (call, {ui}) => {
			if (call.toolName == "bash" && !await ui.confirm("Run this?", call.input.command)) return {block: true, reason: "Rejected"}
		})`)
	},
	shell:     tool("bash", `{"command": %q}`),
	hasPrices: true,
	model:     "anthropic/claude-sonnet-4-6", modelSeen: "sonnet", effort: "high",
}

var claude = subject{
	id: "claude",
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "ANTHROPIC_BASE_URL="+a.Model.Origin(), "ANTHROPIC_API_KEY=none")
	},
	askingFlags: []string{"--mode", "default"},
	shell:       tool("Bash", `{"command": %q}`),
	write:       writer("Write", `{"file_path": %q, "content": %q}`),
	hasPrices:   true,
	model:       "sonnet", modelSeen: "sonnet", effort: "low",
}

var codex = subject{
	id: "codex",
	signIn: func(a *apptest.App) {
		a.WriteFile(".codex/config.toml", fmt.Sprintf("openai_base_url = %q\n", a.Model.URL()))
		a.WriteFile(".codex/auth.json", `{"OPENAI_API_KEY": "none"}`)
	},
	askingFlags: []string{"--mode", "read-only"},
	// Its default model runs commands from a script.
	shell: func(command string) agenttest.Step {
		arguments, _ := json.Marshal(
			map[string]string{
				"cmd":                 command,
				"sandbox_permissions": "require_escalated",
				"justification":       "It writes.",
			},
		)
		return agenttest.Call("functions__exec", fmt.Sprintf("text(await tools.exec_command(%s))", arguments))
	},
}

var gemini = subject{
	id: "gemini",
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "GEMINI_API_KEY=none", "GOOGLE_GEMINI_BASE_URL="+a.Model.Origin())
	},
	shell:         tool("run_shell_command", `{"command": %q}`),
	write:         writer("write_file", `{"file_path": %q, "content": %q}`),
	keepsPictures: true, endsLoops: true,
	model: "gemini-2.5-flash-lite", modelSeen: "lite",
}

var opencode = subject{
	id: "opencode",
	// Without the choice of a provider it would take its makers' free model, which cannot see pictures.
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "ANTHROPIC_API_KEY=none")
		a.WriteFile(
			".config/opencode/opencode.json",
			fmt.Sprintf(
				`{"enabled_providers": ["anthropic"], "provider": {"anthropic": {"options": {"baseURL": %q}}}}`,
				a.Model.URL(),
			),
		)
	},
	askFirst: func(a *apptest.App) {
		a.Env = append(a.Env, `OPENCODE_CONFIG_CONTENT={"permission": {"bash": "ask", "edit": "ask"}}`)
	},
	shell:     tool("bash", `{"command": %q, "description": "Makes a file"}`),
	write:     writer("write", `{"filePath": %q, "content": %q}`),
	hasPrices: true, countsLastCall: true,
	model: "anthropic/claude-haiku-4-5", modelSeen: "haiku",
}

// Neither of these has a default model with a provider of one's own.

var qwen = subject{
	id: "qwen", added: []string{"qwen", "--acp"},
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "OPENAI_API_KEY=none", "OPENAI_BASE_URL="+a.Model.URL(), "OPENAI_MODEL=qwen3-vl-plus")
	},
	askingFlags:   []string{"--mode", "default"},
	shell:         tool("run_shell_command", `{"command": %q}`),
	write:         writer("write_file", `{"file_path": %q, "content": %q}`),
	keepsPictures: true,
}

var copilot = subject{
	id: "copilot", added: []string{"copilot", "--acp"},
	signIn: func(a *apptest.App) {
		a.Env = append(a.Env, "COPILOT_PROVIDER_TYPE=anthropic", "COPILOT_PROVIDER_API_KEY=none",
			"COPILOT_PROVIDER_BASE_URL="+a.Model.Origin(), "COPILOT_MODEL=claude-sonnet-4.6")
	},
	shell:         tool("bash", `{"command": %q, "description": "Makes a file"}`),
	write:         writer("create", `{"path": %q, "file_text": %q}`),
	keepsPictures: true, dropsPictures: true,
}

// realAgents are those that run here.
var realAgents = []subject{pi, claude, codex, gemini, opencode, qwen, copilot}

// onEach runs a test on each subject, side by side.
func onEach(t *testing.T, subjects []subject, test func(*testing.T, subject)) {
	t.Helper()
	t.Parallel()
	for _, s := range subjects {
		t.Run(s.id, func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}

// asking is the subject as a person has it who wants to be asked.
func (s subject) asking() subject {
	signIn := s.signIn
	s.signIn = func(a *apptest.App) {
		signIn(a)
		if s.askFirst != nil {
			s.askFirst(a)
		}
	}
	s.flags = s.askingFlags
	return s
}

// install puts the subject on the app's PATH, signed out. Every Agent but Pi is left to the slow tier.
func (s subject) install(t *testing.T) *apptest.App {
	t.Helper()
	if s.id != pi.id {
		testbed.Slow(t)
	}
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
