package acp

import (
	"encoding/json"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/resources/i18n"
)

func claude() profile {
	return profile{
		id: "claude", name: "Claude Code", programs: []string{"claude-agent-acp"}, adapts: "claude",
		pinned: pinned("claude", i18n.T("Claude Code’s ACP adapter"), 400), own: "node_modules/.bin/claude-agent-acp",
		howToGet:     i18n.Sprintf("To install it yourself, run: %s", "npm install -g @agentclientprotocol/claude-agent-acp"),
		signIn:       []string{"--cli", "auth", "login"},
		sessionMeta:  claudeMeta,
		compact:      "/compact",
		unaskedModes: []string{"auto", "bypassPermissions"},
	}
}

// claudeMeta has Instructions that are read again on resuming, unlike the protocol's own. It also turns off a
// model call after each Turn that would suggest the next Message, and the timers, which would end with the process.
func claudeMeta(instructions string) sdk.Meta {
	prompt, _ := json.Marshal(struct { // it holds only a string and a boolean
		Append   string `json:"append"`
		Snapshot bool   `json:"snapshot"`
	}{Append: instructions})
	return sdk.Meta{"systemPrompt": prompt, "claudeCode": json.RawMessage(`{"options": {"promptSuggestions": false,
		"disallowedTools": ["ScheduleWakeup", "CronCreate", "CronDelete", "CronList"]}}`)}
}
