package acp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"omacrew/agents/choices"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"omacrew/agents"
	"omacrew/agents/driver/program"
	"omacrew/computer/process"
	"omacrew/resources/i18n"
)

// HasTerminal implements [agents.Interactive].
func (d *driver) HasTerminal() bool { return d.terminal != nil }

// InTerminal implements [agents.Interactive].
func (d *driver) InTerminal(launch agents.Launch) (process.Spec, func(), error) {
	shown := &start{Launch: launch, inTerminal: true}
	shown.NativeSession, _ = splitNativeSession(launch.NativeSession)
	shown.Sandbox = launch.Sandbox.Clone()
	if !plainID.MatchString(shown.NativeSession) || shown.NativeSession[0] == '-' {
		return process.Spec{}, nil, agents.ErrSessionLost
	}
	spec, err := d.prepareProcess(d.find(), nil, shown)
	return spec, func() { _ = os.RemoveAll(shown.dir) }, err // the next start of the app clears leftovers
}

// addOption adds an option to the command line, unless its value is empty.
func (s *start) addOption(name, value string) {
	if value != "" {
		s.args = append(s.args, name+"="+value)
	}
}

// addMode adds the options that stand for the session's mode.
func (s *start) addMode(options map[string][]string) error {
	known, isKnown := options[s.Selection.Mode]
	if !isKnown {
		return &agents.Failure{Summary: i18n.Sprintf(
			"Omacrew cannot ask for the mode “%s” in a terminal. Choose another for this Thread.", s.Selection.Mode)}
	}
	s.args = append(s.args, known...)
	return nil
}

func claudeTerminal(s *start) error {
	s.args = append(s.args, "--cli", "--resume", s.NativeSession)
	s.addOption("--model", s.Selection.Model)
	if s.Selection.Effort != "default" {
		s.addOption("--effort", s.Selection.Effort)
	}
	for _, folder := range s.MoreFolders {
		s.addOption("--add-dir", folder)
	}
	instructions := filepath.Join(s.dir, "instructions.md")
	s.args = append(s.args, "--append-system-prompt-file", instructions, "--system-prompt-snapshot=off")
	if err := os.WriteFile(instructions, []byte(s.Instructions), 0o600); err != nil {
		return err
	}
	if err := skipClaudeWelcome(s); err != nil {
		return err
	}
	modes := map[string][]string{"default": {"--permission-mode=manual"}}
	for _, mode := range []string{"manual", "acceptEdits", "auto", "bypassPermissions", "dontAsk", "plan"} {
		modes[mode] = []string{"--permission-mode=" + mode}
	}
	return s.addMode(modes)
}

// skipClaudeWelcome is for a sandbox, where Claude Code forgets its state with each process and would welcome the person
// every time. In a Turn it does not ask whether to trust the folder or to use a key either.
func skipClaudeWelcome(s *start) error {
	if s.Sandbox == nil {
		return nil
	}
	path := filepath.Join(program.FolderOf(s.Env, "CLAUDE_CONFIG_DIR", ""), ".claude.json")
	state := map[string]json.RawMessage{}
	_ = json.Unmarshal(claudeFootprint(s.Env).Copies[path], &state) // the person may have none
	state["hasCompletedOnboarding"] = json.RawMessage("true")
	state["projects"], _ = json.Marshal(map[string]map[string]bool{s.Folder: {"hasTrustDialogAccepted": true}})
	if key := program.Variable(s.Env, "ANTHROPIC_API_KEY"); key != "" {
		const remembered = 20 // characters, from the end
		state["customApiKeyResponses"], _ = json.Marshal(
			map[string][]string{"approved": {key[max(0, len(key)-remembered):]}},
		)
	}
	encoded, err := json.Marshal(state)
	if err != nil {
		return err
	}
	return putInSandbox(s, path, encoded, 0o600)
}

// codexTerminal trusts the folder for one process, as Codex's adapter does. It keeps clear of the shared server, which
// would go on with the session outside our supervisor.
func codexTerminal(s *start) error {
	s.args = append(s.args, "cli", "resume", s.NativeSession, "--no-daemon", "--cd", s.Folder)
	s.addOption("--config", "projects={"+strconv.Quote(s.Folder)+`={trust_level="trusted"}}`)
	s.addOption("--model", s.Selection.Model)
	if s.Selection.Effort != "" {
		s.addOption("--config", "model_reasoning_effort="+strconv.Quote(s.Selection.Effort))
	}
	if s.Selection.Mode != "read-only" { // in which Codex refuses further folders
		for _, folder := range s.MoreFolders {
			s.addOption("--add-dir", folder)
		}
	}
	const onRequest, byThePerson = "--ask-for-approval=on-request", `--config=approvals_reviewer="user"`
	return s.addMode(map[string][]string{
		"read-only":         {"--sandbox=read-only", onRequest, byThePerson},
		"workspace-write":   {"--sandbox=workspace-write", onRequest, byThePerson},
		"agent":             {"--approve-for-me"},
		"agent-full-access": {"--sandbox=danger-full-access", "--ask-for-approval=never"},
	})
}

func geminiTerminal(s *start) error {
	s.args = append(s.args, "--resume", s.NativeSession)
	s.addOption("--model", s.Selection.Model)
	if err := skipGeminiWelcome(s); err != nil {
		return err
	}
	if s.trust.Current == choices.Trusted {
		if err := trustGeminiFolders(s); err != nil {
			return err
		}
	}
	return s.addMode(map[string][]string{
		"default":  {"--approval-mode=default"},
		"autoEdit": {"--approval-mode=auto_edit"},
		"plan":     {"--approval-mode=plan"},
		"yolo":     {"--approval-mode=yolo"},
	})
}

// skipGeminiWelcome names the way to sign in that a Turn takes from the variables, unless the settings have one. Gemini's
// interface would ask, and in a sandbox could not save the answer.
func skipGeminiWelcome(s *start) error {
	var way string
	switch {
	case program.Variable(s.Env, "GOOGLE_GENAI_USE_GCA") == "true":
		way = "oauth-personal"
	case program.Variable(s.Env, "GOOGLE_GENAI_USE_VERTEXAI") == "true":
		way = "vertex-ai"
	case program.HasAny(s.Env, "GEMINI_API_KEY"):
		way = "gemini-api-key"
	}
	path := filepath.Join(geminiFootprint(s.Env).Folders[0].Path, "settings.json")
	theirs := cmp.Or(readText(path), "{}")
	if s.Sandbox == nil || way == "" || strings.Contains(theirs, `"selectedType"`) {
		return nil
	}
	settings, err := hujson.Parse([]byte(theirs))
	for _, step := range [][2]string{
		{"/security", "{}"}, {"/security/auth", "{}"}, {"/security/auth/selectedType", strconv.Quote(way)},
	} {
		if err == nil && settings.Find(step[0]) == nil {
			err = settings.Patch(fmt.Appendf(nil, `[{"op": "add", "path": %q, "value": %s}]`, step[0], step[1]))
		}
	}
	if err != nil {
		return nil //nolint:nilerr // Gemini reports damaged settings itself
	}
	return putInSandbox(s, path, settings.Pack(), 0o400)
}

// putInSandbox gives one process a file in place of the one that it would have.
func putInSandbox(s *start, path string, content []byte, mode fs.FileMode) error {
	dir, err := s.Sandbox.Place(filepath.Dir(path))
	if err == nil {
		s.Sandbox.File(filepath.Join(dir, filepath.Base(path)), content, mode)
	}
	return err
}

// trustGeminiFolders trusts for one process the folders that a Turn has. Gemini would otherwise ask each time, even about
// the one with our Instructions.
func trustGeminiFolders(s *start) error {
	rules := map[string]string{}
	for _, folder := range append([]string{s.Folder, s.dir}, s.MoreFolders...) {
		rules[folder] = "TRUST_FOLDER"
	}
	encoded, _ := json.Marshal(rules) // it holds only strings
	path := filepath.Join(s.dir, "trusted.json")
	s.Env = append(s.Env, "GEMINI_CLI_TRUSTED_FOLDERS_PATH="+path)
	return os.WriteFile(path, encoded, 0o600)
}

// opencodeTerminal passes on the mode as an agent, which is opencode's word for it.
func opencodeTerminal(s *start) error {
	s.args = append(s.args, "--session", s.NativeSession)
	s.addOption("--model", s.Selection.Model)
	s.addOption("--agent", s.Selection.Mode)
	return nil
}
