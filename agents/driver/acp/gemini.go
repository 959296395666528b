package acp

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/driver/program"
	"omacrew/resources/i18n"
)

func gemini() profile {
	return profile{
		id: "gemini", name: "Gemini", programs: []string{"gemini"}, args: []string{"--acp"},
		pinned: pinned("gemini", "Gemini", 100), own: "node_modules/.bin/gemini",
		howToGet:         i18n.Sprintf("To install it yourself, run: %s", "npm install -g @google/gemini-cli"),
		signIn:           []string{},
		howToSignIn:      i18n.T("Opens Gemini in a terminal. Choose a way to sign in there, then come back."),
		prepare:          prepareGemini,
		terminal:         geminiTerminal,
		takesStdio:       true,
		footprint:        geminiFootprint,
		personsWords:     withoutGeminiOpening,
		lostMessage:      geminiLostMessage,
		readText:         readGeminiText,
		nameInID:         regexp.MustCompile(`^(\w+?)(?:__|-\d)`),
		wholeThoughts:    true,
		ignoresEOF:       true,
		moreFolders:      true,
		unaskedModes:     []string{"yolo"},
		internalCommands: []string{"about", "extensions", "help", "restore"},
	}
}

var (
	geminiModeUpdate = regexp.MustCompile(`^\[MODE_UPDATE\] \w+$`)
	geminiRetry      = regexp.MustCompile(`^\[Retry \d+/\d+\] `)
)

// readGeminiText takes out what Gemini says of itself among the model's words. A change of mode is only dropped, and
// not kept for the Thread, because the model could write the same.
func readGeminiText(s *session, words string, thinking bool) bool {
	if thinking && geminiRetry.MatchString(words) {
		s.retrying(agents.Retrying{Details: words})
		return true
	}
	return !thinking && geminiModeUpdate.MatchString(words)
}

// geminiLostMessage finds a Thread's first Message. Once a few pictures have made the history large, Gemini joins that
// to its own opening words, and at the next resume replaces the whole with new opening words.
func geminiLostMessage(retold string) string {
	if !strings.HasPrefix(retold, "<session_context>") {
		return ""
	}
	_, message, _ := strings.Cut(retold, "</session_context>")
	return strings.TrimSpace(message)
}

func withoutGeminiOpening(retold string) string {
	if strings.HasPrefix(retold, "<session_context>") {
		return geminiLostMessage(retold)
	}
	return retold
}

// prepareGemini settles trust. In a folder that it does not trust, Gemini drops our MCP server without a word, and
// trusting a folder also runs what its own settings name.
func prepareGemini(s *start) error {
	s.Env = append(s.Env, "GEMINI_CLI_NO_RELAUNCH=true") // which saves a second Node
	s.trust = &agents.Selector{
		Kind:    choices.Trust,
		Current: cmp.Or(s.Selection.Trust, geminiTrust(s.Env, s.Folder)),
		Choices: []agents.Choice{
			{
				Value:       choices.Trusted,
				Name:        i18n.T("Trusted Folder"),
				Description: i18n.T("Omacrew’s tools load, as do the folder’s own settings and hooks"),
			},
			{
				Value:       choices.Untrusted,
				Name:        i18n.T("Untrusted Folder"),
				Description: i18n.T("The Bot has no Screen and none of Omacrew’s tools"),
			},
		},
	}
	for _, folder := range s.MoreFolders {
		s.args = append(s.args, "--include-directories", folder)
	}
	if s.trust.Current != choices.Trusted {
		s.Env = append(s.Env, "GEMINI_CLI_TRUST_WORKSPACE=false")
		s.warning = i18n.T(
			"Gemini does not trust this folder, so the Bot lacks Omacrew’s tools. Trusting it also loads the folder’s own settings.",
		)
		return nil
	}
	s.args, s.instructed = append(s.args, "--skip-trust", "--include-directories", s.dir), true
	return os.WriteFile(filepath.Join(s.dir, "GEMINI.md"), []byte(s.Instructions), 0o600)
}

// geminiTrust follows what the person has told Gemini. Failing that, a folder is trusted if there is nothing in it
// for trust to switch on.
func geminiTrust(env []string, folder string) string {
	var rules map[string]string
	home := cmp.Or(program.Variable(env, "GEMINI_CLI_HOME"), program.Variable(env, "HOME"))
	encoded, _ := os.ReadFile(filepath.Join(home, ".gemini", "trustedFolders.json"))
	_ = json.Unmarshal(encoded, &rules) // there may be none
	for path, rule := range rules {
		if parent := filepath.Dir(path); rule == "TRUST_PARENT" && rules[parent] == "" {
			rules[parent] = "TRUST_FOLDER"
		}
	}
	for dir := folder; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		switch rules[dir] {
		case "DO_NOT_TRUST":
			return choices.Untrusted
		case "TRUST_FOLDER", "TRUST_PARENT":
			return choices.Trusted
		}
	}
	if folder != home && slices.ContainsFunc([]string{".gemini", ".env"}, func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return err == nil
	}) {
		return choices.Untrusted
	}
	return choices.Trusted
}
