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
		howToGet:         i18n.Sprintf("To install it yourself, run: %s", "npm install -g opencode-ai"),
		signIn:           []string{"auth", "login"},
		prepare:          prepareOpencode,
		fork:             forkOpencode,
		terminal:         opencodeTerminal,
		takesStdio:       true,
		footprint:        opencodeFootprint,
		exportsSessions:  true,
		joinsPrompts:     true,
		compact:          "/compact",
		internalCommands: []string{"customize-opencode"},
		unasked:          true,
	}
}

// prepareOpencode adds a file of Instructions to whatever configuration the person has in the same variable.
func prepareOpencode(s *start) error {
	const variable = "OPENCODE_CONFIG_CONTENT"
	if err := renameOpencode(s); err != nil {
		return err
	}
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

// renameOpencode runs the program through a link of another name. When the theme changes, Omarchy sends SIGUSR2 to
// every process called “opencode”, which ends one that has no terminal to repaint.
func renameOpencode(s *start) error {
	// A launcher, such as a shim of mise, may go by the name that it is called by.
	if target, _ := filepath.EvalSymlinks(s.args[0]); !strings.HasSuffix(target, "/opencode") || isScript(target) {
		return nil
	}
	link := filepath.Join(s.dir, "crew-opencode")
	if err := os.Symlink(s.args[0], link); err != nil {
		return err
	}
	s.args[0] = link
	return nil
}

func isScript(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, 2)
	_, err = file.Read(start)
	return err == nil && string(start) == "#!"
}
