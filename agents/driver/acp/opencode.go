package acp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"omacrew/agents/driver/program"
	"omacrew/resources/i18n"
)

func opencode() profile {
	return profile{
		id:       "opencode",
		name:     "opencode",
		programs: []string{"opencode"},
		args:     []string{"acp"},
		// The package's own launcher works only after its install script has run.
		pinned: pinned("opencode", "opencode", 400),
		own: "node_modules/opencode-linux-" + strings.Replace(
			runtime.GOARCH, "amd64", "x64", 1,
		) + "/bin/opencode",
		howToGet:        i18n.Sprintf("To install it yourself, run: %s", "npm install -g opencode-ai"),
		signIn:          []string{"auth", "login"},
		prepare:         prepareOpencode,
		takesStdio:      true,
		footprint:       opencodeFootprint,
		exportsSessions: true,
		joinsPrompts:    true,
		compact:         "/compact",
		unasked:         true,
	}
}

// prepareOpencode adds a file of Instructions to whatever configuration the person has in the same variable.
func prepareOpencode(s *start) error {
	const variable = "OPENCODE_CONFIG_CONTENT"
	if s.throwaway {
		s.Env = append(s.Env, "OPENCODE_DB=:memory:") // or its session would stay in the person's list
		return nil
	}
	if err := followOpencodeRetries(s); err != nil {
		return err
	}
	config, files := map[string]json.RawMessage{}, []string{}
	theirs := program.Variable(s.Env, variable)
	if theirs != "" && (json.Unmarshal([]byte(theirs), &config) != nil || config == nil) {
		return nil //nolint:nilerr // opencode allows comments there; the Instructions then go with the first prompt
	}
	_ = json.Unmarshal(config["instructions"], &files) // there are usually none
	file := filepath.Join(s.dir, "instructions.md")
	config["instructions"], _ = json.Marshal(append(files, file))
	encoded, err := json.Marshal(config)
	if err != nil {
		return err
	}
	s.Env, s.instructed = append(s.Env, variable+"="+string(encoded)), true
	return os.WriteFile(file, []byte(s.Instructions), 0o600)
}
