package pi

import (
	"encoding/json"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/agents/driver/program"
)

const folderVariable = "PI_CODING_AGENT_DIR"

func stateFolder(env []string) string { return program.FolderOf(env, folderVariable, ".pi/agent") }

// Footprint implements [agents.Agent].
func (a *Agent) Footprint(env []string) agents.Footprint {
	folder := stateFolder(env)
	settings := program.ReadJSON[struct {
		DefaultProvider                       string
		Extensions, Skills, Prompts, Packages []settingsPath
	}](filepath.Join(folder, "settings.json"))
	keys, withTokens := program.SplitCredentials(filepath.Join(folder, "auth.json"))
	endpoint, _ := a.Endpoint() // one that cannot be read fails the start

	shown := []string{program.SharedSkills(env)}
	for _, named := range slices.Concat(settings.Extensions, settings.Skills, settings.Prompts, settings.Packages) {
		shown = append(shown, named.path(env, folder))
	}
	return agents.Footprint{
		Variables: program.ProviderVariables(settings.DefaultProvider, "PI_*"),
		Folders: []agents.StateFolder{{
			Path: folder,
			Settings: []string{
				"settings.json", "models.json", "mcp.json", "AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "SYSTEM.md",
				"APPEND_SYSTEM.md", "extensions/", "skills/", "prompts/", "npm/", "git/",
			},
			Blanks:   map[string]string{"settings.json": "{}", "models.json": `{"providers": {}}`, "mcp.json": "{}"},
			Sessions: []string{"sessions/"},
			Private:  []string{"bin/", "tools/", "tmp/", "mcp.log"},
		}},
		Shown: shown,
		SignIn: &agents.SignInFootprint{
			Files:     []string{"auth.json"},
			Keys:      keys,
			Providers: withTokens,
			Needed:    program.UsesToken(withTokens, settings.DefaultProvider) && endpoint.URL == "",
			Elsewhere: func(folder string) ([]string, string) { return []string{folderVariable + "=" + folder}, folder },
		},
		SessionFiles: func(_ fs.FS, sessionFile string) []string {
			return []string{strings.TrimPrefix(sessionFile, folder+"/")}
		},
	}
}

// settingsPath is a path in Pi's settings. A package may also be an object there, which is left out.
type settingsPath string

func (t *settingsPath) UnmarshalJSON(encoded []byte) error {
	_ = json.Unmarshal(encoded, (*string)(t))
	return nil
}

// path resolves it as Pi does. A package from a registry gives one that does not exist.
func (t settingsPath) path(env []string, folder string) string {
	named := string(t)
	if below, isInHome := strings.CutPrefix(named, "~/"); isInHome {
		return program.InHome(env, below)
	}
	if filepath.IsAbs(named) || named == "" {
		return named
	}
	return filepath.Join(folder, named)
}
