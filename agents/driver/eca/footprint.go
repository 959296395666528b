package eca

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/agents/driver/program"
)

// Footprint implements [agents.Agent]. ECA keeps its logins beside its chats, so each Bot has its own, from /login.
func (a *Agent) Footprint(env []string) agents.Footprint {
	base := baseFolders(env)
	config := filepath.Join(base.Config, "eca")
	return agents.Footprint{
		Variables:    program.ProviderVariables("", "ECA_*"),
		Folders:      []agents.StateFolder{{Path: base.Cache, Sessions: []string{"eca/"}}},
		Shown:        append(pathsNamedIn(config, env), config, program.SharedSkills(env)),
		LoginCommand: "/login",
		SessionFiles: func(folder fs.FS, chat string) []string {
			files, _ := fs.Glob(folder, "eca/*/chats/"+chat+".*") // an id that is no pattern has none
			return files
		},
	}
}

// pathsNamedIn lists the rules, commands and Skills that the person's configuration takes from elsewhere.
func pathsNamedIn(config string, env []string) (paths []string) {
	var named struct{ Rules, Commands, Skills []rule }
	content, _ := os.ReadFile(filepath.Join(config, "config.json"))      // the person may have none
	_ = json.Unmarshal([]byte(withoutComments(string(content))), &named) // ECA reports damage itself
	for _, entry := range slices.Concat(named.Rules, named.Commands, named.Skills) {
		if below, isInHome := strings.CutPrefix(entry.Path, "~/"); isInHome {
			entry.Path = program.InHome(env, below)
		}
		paths = append(paths, entry.Path)
	}
	return paths
}
