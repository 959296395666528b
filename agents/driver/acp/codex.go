package acp

import (
	"encoding/json"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/driver/program"
	"omacrew/resources/i18n"
)

func codex() profile {
	return profile{
		id:       "codex",
		name:     "Codex",
		programs: []string{"codex-acp"},
		adapts:   "codex",
		pinned:   pinned("codex", i18n.T("Codex’s ACP adapter"), 440),
		own:      "node_modules/.bin/codex-acp",
		howToGet: i18n.Sprintf(
			"To install it yourself, run: %s",
			"npm install -g @agentclientprotocol/codex-acp",
		),
		signIn:           []string{"cli", "login"},
		prepare:          prepareCodex,
		fork:             forkAtMessage,
		terminal:         codexTerminal,
		takesStdio:       true,
		footprint:        codexFootprint,
		readInfo:         readCodexInfo,
		reviewPrefix:     "guardian_assessment:",
		compact:          "/compact",
		internalCommands: []string{"logout", "rename", "skills"},
		unaskedModes:     []string{"agent", "agent-full-access"},
	}
}

// prepareCodex lets the model call our tools directly. Its default models otherwise reach them only from a script,
// where a picture becomes base64 text.
func prepareCodex(s *start) error {
	const variable = "CODEX_CONFIG"
	var namespaces []string
	for _, server := range s.Servers {
		namespaces = append(namespaces, "mcp__"+server.Name)
	}
	if namespaces == nil {
		return nil
	}
	theirs := json.RawMessage(strings.TrimSpace(program.Variable(s.Env, variable)))
	config, err := addToList(theirs, []string{"features", "code_mode", "direct_only_tool_namespaces"}, namespaces)
	if err != nil {
		return i18n.Errorf("The variable %s is not a JSON object: %w", variable, err)
	}
	s.Env = append(s.Env, variable+"="+string(config))
	return nil
}

// addToList adds to the list at a path of keys in a JSON object, and makes what is missing on the way. Codex writes a
// feature that has no further settings as a boolean.
func addToList(encoded json.RawMessage, path, values []string) (json.RawMessage, error) {
	if len(path) == 0 {
		var list []string
		_ = json.Unmarshal(encoded, &list) // there is usually none
		return json.Marshal(append(list, values...))
	}
	object := map[string]json.RawMessage{}
	switch string(encoded) {
	case "", "null":
	case "true", "false":
		object["enabled"] = encoded
	default:
		if err := json.Unmarshal(encoded, &object); err != nil {
			return nil, err
		}
	}
	inner, err := addToList(object[path[0]], path[1:], values)
	if err != nil {
		return nil, err
	}
	object[path[0]] = inner
	return json.Marshal(object)
}

// readCodexInfo is needed because Codex says a final error as text and then ends the Turn as usual, and tells of its
// retries nowhere else.
func readCodexInfo(s *session, meta sdk.Meta) {
	var info struct {
		ThreadStatus struct{ Type string }
		Error        struct {
			Message, AdditionalDetails string
			WillRetry                  bool
		}
	}
	if meta.Get("codex", &info) != nil {
		return
	}
	if info.ThreadStatus.Type == "systemError" {
		s.turn.failed = true
	}
	if info.Error.WillRetry {
		s.retrying(
			agents.Retrying{Details: strings.TrimSpace(info.Error.Message + "\n" + info.Error.AdditionalDetails)},
		)
	}
}
