package eca

import (
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"omacrew/agents"
	"omacrew/agents/driver/program"
	"omacrew/resources/i18n"
)

const (
	configVariable = "ECA_CONFIG"
	// toolTimeout, in seconds, replaces ECA's 60, which a batch of actions or a wait for the Screen can outlast.
	toolTimeout = 600
)

var (
	// expanded matches what ECA would not take literally: "${cmd:…}" runs a command, and rules are templates.
	expanded = regexp.MustCompile(`\$\{|\{[{%#]`)
	// stringOrComment finds the comments that ECA allows in JSON, by matching the strings that could hide one.
	stringOrComment = regexp.MustCompile(`(?s)"(?:\\.|[^"\\])*"|//[^\n]*|/\*.*?\*/`)
	replacesRules   = regexp.MustCompile(`"(rules|extraConfigs)"\s*:`)
)

// setup is how a Launch reaches one process, without a change to the person's files.
type setup struct {
	env []string
	// dir is a private folder for its files.
	dir string
	// ruled means that the Instructions are among ECA's rules. Otherwise they have to go with each prompt.
	ruled bool
	// servers are the names of the MCP servers that it was given, and withheld those that it could not be.
	servers, withheld []string
}

// object is a part of the configuration, whose other members are the person's.
type object map[string]json.RawMessage

// child leaves out a member that is no object, which ECA could not have used.
func (o object) child(key string) object {
	var child object
	_ = json.Unmarshal(o[key], &child)
	if child == nil {
		return object{}
	}
	return child
}

func set[T any](o object, key string, value T) {
	o[key], _ = json.Marshal(value) // the values are plain, or were decoded from JSON
}

type mcpServer struct {
	Command string            `json:"command"`
	Args    []string          `json:"args,omitempty"`
	Env     map[string]string `json:"env,omitempty"`
}

type rule struct {
	Path string `json:"path"`
}

// configure adds to whatever the person has in ECA_CONFIG.
func configure(launch agents.Launch, dir string) (setup, error) {
	var config object
	if theirs := withoutComments(program.Variable(launch.Env, configVariable)); strings.TrimSpace(theirs) != "" {
		if err := json.Unmarshal([]byte(theirs), &config); err != nil {
			return setup{}, &agents.Failure{
				Summary: i18n.Sprintf("The variable %s does not hold a JSON object.", configVariable),
				Details: err.Error(),
			}
		}
	}
	if config == nil {
		config = object{}
	}
	result, servers := setup{dir: dir}, config.child("mcpServers")
	for _, server := range launch.Servers {
		values := slices.Concat([]string{server.Command}, server.Args, slices.Collect(maps.Values(server.Env)))
		if slices.ContainsFunc(values, func(value string) bool { return strings.Contains(value, "${") }) {
			result.withheld = append(result.withheld, server.Name)
			continue
		}
		set(servers, server.Name, mcpServer{server.Command, server.Args, server.Env})
		result.servers = append(result.servers, server.Name)
	}
	set(config, "mcpServers", servers)
	if config["mcpTimeoutSeconds"] == nil {
		set(config, "mcpTimeoutSeconds", toolTimeout)
	}
	chat := config.child("chat")
	set(chat, "autoSyncSystemPrompt", true) // or a resumed chat would keep its old Instructions
	set(config, "chat", chat)

	file := filepath.Join(dir, "instructions.md")
	result.ruled = config["extraConfigs"] == nil && !expanded.MatchString(file+"\n"+launch.Instructions) &&
		!hasOwnRules(launch)
	if result.ruled {
		var rules []json.RawMessage
		_ = json.Unmarshal(config["rules"], &rules) // there are usually none
		ours, _ := json.Marshal(rule{file})
		set(config, "rules", append(rules, ours))
		if err := os.WriteFile(file, []byte(launch.Instructions), 0o600); err != nil {
			return setup{}, err
		}
	}
	encoded, err := json.Marshal(config)
	result.env = slices.DeleteFunc(slices.Clone(launch.Env), func(variable string) bool {
		return strings.HasPrefix(variable, configVariable+"=")
	})
	result.env = append(result.env, configVariable+"="+string(encoded))
	return result, err
}

// hasOwnRules reports whether a file that ECA reads after the variable may replace our array of rules.
func hasOwnRules(launch agents.Launch) bool {
	files := []string{filepath.Join(baseFolders(launch.Env).Config, "eca", "config.json")}
	for _, folder := range append([]string{launch.Folder}, launch.MoreFolders...) {
		files = append(files, filepath.Join(folder, ".eca", "config.json"))
	}
	return slices.ContainsFunc(files, func(file string) bool {
		opened, err := launch.Sandbox.Open(file)
		if err != nil { // most are not there
			return false
		}
		defer opened.Close()
		const maxConfig = 1 << 20
		_ = opened.SetReadDeadline(time.Now()) // which only a pipe takes
		content, _ := io.ReadAll(io.LimitReader(opened, maxConfig))
		return replacesRules.MatchString(withoutComments(string(content)))
	})
}

func withoutComments(config string) string {
	return stringOrComment.ReplaceAllStringFunc(config, func(found string) string {
		if found[0] == '"' {
			return found
		}
		return " "
	})
}
