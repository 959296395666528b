package acp

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"omacrew/agents"
	"omacrew/agents/driver/program"
	"omacrew/resources/xdg"
)

// Footprint implements [agents.Agent].
func (d *driver) Footprint(env []string) agents.Footprint {
	if d.footprint != nil {
		return d.footprint(env)
	}
	// Of any other program we know only its name, and what is usual.
	name := filepath.Base(d.programs[0])
	prefix := strings.ToUpper(notInVariable.ReplaceAllString(name, "_"))
	return agents.Footprint{
		Variables: program.ProviderVariables("", prefix+"_*"),
		Shown:     []string{filepath.Join(baseFolders(env).Config, name), program.SharedSkills(env)},
	}
}

var notInVariable = regexp.MustCompile(`\W`)

func baseFolders(env []string) xdg.Folders { return xdg.Resolve(env, program.InHome(env, "")) }

func readText(path string) string {
	content, _ := os.ReadFile(path) // the person may have none
	return string(content)
}

// movedBy is for an Agent whose folder a variable names.
func movedBy(variable string) func(string) ([]string, string) {
	return func(folder string) ([]string, string) { return []string{variable + "=" + folder}, folder }
}

var plainID = regexp.MustCompile(`^[\w-]{8,}$`)

// filesNamed lists the files that match patterns, in which ID stands for a Native Session's id and SHORT for the first
// eight characters of that.
func filesNamed(patterns ...string) func(fs.FS, string) []string {
	return func(folder fs.FS, nativeSession string) (files []string) {
		id, _ := splitNativeSession(nativeSession)
		if !plainID.MatchString(id) {
			return nil
		}
		for _, pattern := range patterns {
			found, _ := fs.Glob(folder, strings.NewReplacer("ID", id, "SHORT", id[:8]).Replace(pattern)) // it is valid
			files = append(files, found...)
		}
		return files
	}
}

// claudeKeys are the ways in which Claude Code works without a subscription's token.
var claudeKeys = []string{
	"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_BEDROCK",
	"CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY", "apiKeyHelper",
}

func claudeFootprint(env []string) agents.Footprint {
	const variable, credentials = "CLAUDE_CONFIG_DIR", ".credentials.json"
	folder := program.FolderOf(env, variable, ".claude")
	var chosen []string
	settings := readText(filepath.Join(folder, "settings.json"))
	for _, key := range claudeKeys {
		if program.HasAny(env, key) || strings.Contains(settings, `"`+key+`"`) {
			chosen = append(chosen, key)
		}
	}
	// The rest of this file is the history of the person's own projects.
	stateFile := filepath.Join(program.FolderOf(env, variable, ""), ".claude.json")
	state := program.ReadJSON[map[string]json.RawMessage](stateFile)
	maps.DeleteFunc(state, func(key string, _ json.RawMessage) bool {
		return !slices.Contains([]string{"mcpServers", "primaryApiKey", "customApiKeyResponses"}, key)
	})
	copies := map[string][]byte{}
	if len(state) > 0 {
		copies[stateFile], _ = json.Marshal(state) // it came from JSON
	}
	token := program.ReadJSON[struct{ ClaudeAiOauth json.RawMessage }](filepath.Join(folder, credentials))
	return agents.Footprint{
		Variables: append(
			program.CloudVariables(strings.Join(chosen, " ")),
			"ANTHROPIC_*",
			"CLAUDE_*",
			"DISABLE_*",
			"MAX_THINKING_TOKENS",
			"MAX_MCP_OUTPUT_TOKENS",
			"MCP_*TIMEOUT",
			"BASH_*_MS",
			"API_TIMEOUT_MS",
			"IS_SANDBOX",
		),
		Folders: []agents.StateFolder{{
			Path: folder,
			Settings: []string{
				"settings.json",
				"settings.local.json",
				"CLAUDE.md",
				"agents/",
				"commands/",
				"skills/",
				"hooks/",
				"plugins/",
				"rules/",
				"output-styles/",
			},
			Blanks:   map[string]string{"settings.json": "{}", "settings.local.json": "{}"},
			Sessions: []string{"projects/"},
			// The files in "sessions" are named by process ids, which repeat from one sandbox to the next.
			Private: []string{
				"sessions/",
				"shell-snapshots/",
				"session-env/",
				"todos/",
				"tasks/",
				"plans/",
				"teams/",
				"file-history/",
				"agent-memory/",
				"debug/",
				"backups/",
				"cache/",
				"paste-cache/",
				"telemetry/",
				"history.jsonl",
			},
		}},
		Shown:  []string{program.SharedSkills(env)},
		Copies: copies,
		SignIn: &agents.SignInFootprint{
			Files: []string{
				credentials,
			},
			Needed:    token.ClaudeAiOauth != nil && len(chosen) == 0,
			Elsewhere: movedBy(variable),
		},
		SessionFiles: filesNamed("projects/*/ID.jsonl", "projects/*/ID/*/*"),
	}
}

// codexProvider reads the provider that Codex's settings choose, which is empty for OpenAI.
func codexProvider(path string) string {
	type choice struct {
		Provider string `toml:"model_provider"`
	}
	var settings struct {
		choice
		Profile  string
		Profiles map[string]choice
	}
	_, _ = toml.Decode(readText(path), &settings) // Codex reports damage itself
	return strings.TrimSuffix(cmp.Or(settings.Profiles[settings.Profile].Provider, settings.Provider), "openai")
}

func codexFootprint(env []string) agents.Footprint {
	const variable = "CODEX_HOME"
	folder := program.FolderOf(env, variable, ".codex")
	provider := codexProvider(filepath.Join(folder, "config.toml"))
	signIn := &agents.SignInFootprint{Files: []string{"auth.json"}, Elsewhere: movedBy(variable)}
	type key struct {
		Key string `json:"OPENAI_API_KEY"`
	}
	credentials := program.ReadJSON[struct {
		key
		Tokens *struct{}
	}](filepath.Join(folder, "auth.json"))
	switch {
	case credentials.Tokens != nil:
		signIn.Needed = provider == "" && !program.HasAny(env, "CODEX_API_KEY")
	case credentials.Key != "":
		signIn.Keys, _ = json.Marshal(credentials.key) // it is one string
	}
	return agents.Footprint{
		Variables: append(program.CloudVariables(provider), "CODEX_*", "OPENAI_*", "AZURE_OPENAI_*"),
		Env:       []string{"CODEX_SQLITE_HOME=" + filepath.Join(folder, "databases")},
		Folders: []agents.StateFolder{{
			Path: folder,
			Settings: []string{
				"config.toml", "hooks.json", ".env", "AGENTS.md", "AGENTS.override.md", "hooks/", "rules/", "prompts/",
				"skills/", "agents/", "plugins/",
			},
			Blanks:   map[string]string{"config.toml": "", "hooks.json": `{"hooks": {}}`, ".env": ""},
			Sessions: []string{"sessions/", "databases/"},
			Private: []string{
				"archived_sessions/", "log/", "shell_snapshots/", "memories/", "tmp/", ".tmp/", "history.jsonl",
				"session_index.jsonl",
			},
		}},
		Shown:        []string{program.SharedSkills(env)},
		SignIn:       signIn,
		SessionFiles: filesNamed("sessions/*/*/*/rollout-*-ID.jsonl*"),
	}
}

func geminiFootprint(env []string) agents.Footprint {
	const variable = "GEMINI_CLI_HOME"
	folder := filepath.Join(program.FolderOf(env, variable, ""), ".gemini")
	settings := readText(filepath.Join(folder, "settings.json"))
	usesAccount := strings.Contains(settings, `"oauth-personal"`) || program.HasAny(env, "GOOGLE_GENAI_USE_GCA")
	var provider string
	if program.HasAny(env, "GOOGLE_GENAI_USE_VERTEXAI") || strings.Contains(settings, `"vertex-ai"`) {
		provider = "vertex"
	}
	chats := filesNamed("tmp/*/chats/session-*SHORT.json*")
	return agents.Footprint{
		Variables: append(
			program.CloudVariables(provider),
			"GEMINI_*",
			"GOOGLE_API_KEY",
			"GOOGLE_GEMINI_*",
			"GOOGLE_GENAI_*",
			"GOOGLE_VERTEX_*",
			"GOOGLE_CLOUD_PROJECT*",
			"GOOGLE_CLOUD_LOCATION",
		),
		Folders: []agents.StateFolder{
			{
				Path: folder,
				Settings: []string{
					"settings.json",
					"trustedFolders.json",
					"trusted_hooks.json",
					".env",
					"GEMINI.md",
					"extensions/",
					"commands/",
					"policies/",
					"skills/",
					"agents/",
				},
				Blanks: map[string]string{
					"settings.json":       "{}",
					"trustedFolders.json": "{}",
					"trusted_hooks.json":  "{}",
					".env":                "",
				},
				Sessions: []string{"tmp/"},
				Private:  []string{"history/"},
			},
		},
		Shown: []string{program.SharedSkills(env)},
		SignIn: &agents.SignInFootprint{
			Files: []string{"oauth_creds.json", "google_accounts.json"}, Needed: usesAccount,
			Env: []string{"GOOGLE_GENAI_USE_GCA=true"},
			Elsewhere: func(folder string) ([]string, string) {
				return []string{variable + "=" + folder}, filepath.Join(folder, ".gemini")
			},
		},
		// The mark beside the chats says which working folder they belong to.
		SessionFiles: func(folder fs.FS, nativeSession string) []string {
			files := chats(folder, nativeSession)
			for _, chat := range files {
				files = append(files, path.Join(chat, "../../.project_root"))
			}
			return files
		},
	}
}

var opencodeModel = regexp.MustCompile(`"model"\s*:\s*"([^"/]+)/`)

func opencodeFootprint(env []string) agents.Footprint {
	base := baseFolders(env)
	data, config := filepath.Join(base.Data, "opencode"), filepath.Join(base.Config, "opencode")
	settings := program.Variable(env, "OPENCODE_CONFIG_CONTENT") +
		readText(filepath.Join(config, "opencode.jsonc")) + readText(filepath.Join(config, "opencode.json"))
	var provider string
	if found := opencodeModel.FindStringSubmatch(settings); found != nil {
		provider = found[1]
	}
	keys, withTokens := program.SplitCredentials(filepath.Join(data, "auth.json"))
	copies, recentModels := map[string][]byte{}, filepath.Join(base.State, "opencode", "model.json")
	if content := readText(recentModels); content != "" {
		copies[recentModels] = []byte(content)
	}
	return agents.Footprint{
		Variables: program.ProviderVariables(provider, "OPENCODE_*"),
		Env:       []string{"OPENCODE_DB=" + filepath.Join(data, "sessions", "opencode.db")},
		Folders: []agents.StateFolder{{
			Path: data, Sessions: []string{"sessions/"},
			Private: []string{"storage/", "snapshot/", "tool-output/", "plans/", "worktree/", "repos/", "bin/", "log/"},
		}, {
			Path: config,
			Settings: []string{
				"opencode.json",
				"opencode.jsonc",
				"config.json",
				"AGENTS.md",
				"agent/",
				"agents/",
				"command/",
				"commands/",
				"plugin/",
				"plugins/",
				"tool/",
				"tools/",
				"skill/",
				"skills/",
			},
			Blanks: map[string]string{"opencode.json": "{}", "opencode.jsonc": "{}", "config.json": "{}"},
		}},
		Shown: []string{
			program.SharedSkills(env), program.InHome(env, ".claude/skills"), program.InHome(env, ".claude/CLAUDE.md"),
			program.Variable(env, "OPENCODE_CONFIG_DIR"),
		},
		Copies: copies,
		SignIn: &agents.SignInFootprint{
			Files: []string{
				"auth.json",
			},
			Keys:      keys,
			Providers: withTokens,
			Needed:    program.UsesToken(withTokens, provider),
			Elsewhere: func(folder string) ([]string, string) {
				// The person's browser and their mise are still to be found.
				return []string{
					"XDG_DATA_HOME=" + folder,
					"XDG_DATA_DIRS=" + strings.Join(append([]string{base.Data}, base.SharedData...), ":"),
					"MISE_DATA_DIR=" + cmp.Or(program.Variable(env, "MISE_DATA_DIR"), filepath.Join(base.Data, "mise")),
				}, filepath.Join(folder, "opencode")
			},
		},
	}
}

func cursorFootprint(env []string) agents.Footprint {
	folder := filepath.Join(baseFolders(env).Config, "cursor")
	return agents.Footprint{
		Variables: []string{"CURSOR_*"},
		Folders: []agents.StateFolder{{Path: folder}, {
			Path:     program.InHome(env, ".cursor"),
			Settings: []string{"mcp.json", "hooks.json", "rules/", "commands/", "skills/", "hooks/"},
			Blanks:   map[string]string{"mcp.json": "{}", "hooks.json": `{"version": 1, "hooks": {}}`},
			Sessions: []string{"acp-sessions/"},
		}},
		SessionFiles: filesNamed("acp-sessions/ID/*"),
		SignIn: &agents.SignInFootprint{
			Files:  []string{"auth.json"},
			Needed: readText(filepath.Join(folder, "auth.json")) != "" && !program.HasAny(env, "CURSOR_API_KEY"),
			// A browser that it opened would start on an empty profile, so it prints the address instead.
			Elsewhere: func(folder string) ([]string, string) {
				return []string{"XDG_CONFIG_HOME=" + folder, "NO_OPEN_BROWSER=1"}, filepath.Join(folder, "cursor")
			},
		},
	}
}

func qwenFootprint(env []string) agents.Footprint {
	return agents.Footprint{
		Variables: program.ProviderVariables("", "QWEN_*"),
		Folders: []agents.StateFolder{{
			Path:     program.InHome(env, ".qwen"),
			Settings: []string{"settings.json", ".env", "QWEN.md", "extensions/", "commands/", "skills/", "agents/"},
			Blanks:   map[string]string{".env": ""},
			Sessions: []string{"projects/"},
		}},
		Shown:        []string{program.SharedSkills(env)},
		SessionFiles: filesNamed("projects/*/chats/ID.*"),
	}
}

func copilotFootprint(env []string) agents.Footprint {
	return agents.Footprint{
		Variables: []string{"COPILOT_*"},
		Folders: []agents.StateFolder{{
			Path: program.FolderOf(env, "COPILOT_HOME", ".copilot"),
			Settings: []string{
				"settings.json", "mcp-config.json", "copilot-instructions.md", "agents/", "skills/", "hooks/",
			},
			Sessions: []string{"session-state/"},
		}},
		Shown:        []string{program.SharedSkills(env)},
		SessionFiles: filesNamed("session-state/ID/*", "session-state/ID/*/*"),
	}
}
