package acp

import (
	"regexp"

	"omacrew/agents"
)

// copilot is the profile of GitHub's Copilot, which is not built in but can be added.
func copilot() profile {
	return profile{
		programs: []string{"copilot"}, readText: readCopilotText, tokensAreTotals: true,
		errorText: regexp.MustCompile(`^Error: \S+ \S`), endsErrorsAsUsual: true,
		footprint: copilotFootprint,
		internalCommands: []string{
			"add-dir", "allow-all", "cwd", "env", "list-dirs", "model", "permissions", "plugin", "remote",
			"rename", "reset-allowed-tools", "sandbox", "session",
		},
	}
}

var (
	copilotRetry = regexp.MustCompile(`^Info: (.+) Retrying\.\.\.$`)
	copilotInfo  = regexp.MustCompile(`^Info: (\S+ \S.*)$`)
)

// readCopilotText takes Copilot's own remarks, which come as the model's text does, but each in one piece.
func readCopilotText(s *session, words string, _ bool) bool {
	if found := copilotRetry.FindStringSubmatch(words); found != nil {
		s.retrying(agents.Retrying{Details: found[1]})
		return true
	}
	found := copilotInfo.FindStringSubmatch(words)
	if found == nil || s.turn == nil || s.turn.speaking {
		return false
	}
	s.Emit(agents.Notice{Text: found[1]})
	return true
}
