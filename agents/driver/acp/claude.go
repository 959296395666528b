package acp

import (
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/resources/i18n"
)

func claude() profile {
	return profile{
		id:       "claude",
		name:     "Claude Code",
		programs: []string{"claude-agent-acp"},
		adapts:   "claude",
		pinned:   pinned("claude", i18n.T("Claude Code’s ACP adapter"), 400),
		own:      "node_modules/.bin/claude-agent-acp",
		howToGet: i18n.Sprintf(
			"To install it yourself, run: %s",
			"npm install -g @agentclientprotocol/claude-agent-acp",
		),
		signIn:      []string{"--cli", "auth", "login"},
		takesStdio:  true,
		footprint:   claudeFootprint,
		errorText:   regexp.MustCompile(`^(API Error: |Prompt is too long)`),
		extend:      followClaudeRetries,
		signInCheck: []string{"--cli", "auth", "status"},
		sessionMeta: claudeMeta,
		savedCost:   claudeSavedCost,
		fork:        forkAtMessage,
		terminal:    claudeTerminal,
		compact:     "/compact",
		internalCommands: []string{
			"agents", "autocompact", "config", "debug", "design", "design-consent", "design-revoke", "effort",
			"fast", "heapdump", "list-agents", "model", "output-style", "plugin-authoring", "reload-skills",
			"remote-control", "rename", "workflow-authoring", "workflow-launch-exec",
		},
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
	return sdk.Meta{
		"systemPrompt": prompt,
		"claudeCode": json.RawMessage(`{"emitRawSDKMessages": [{"type": "system", "subtype": "api_retry"}],
		"options": {"promptSuggestions": false,
		"disallowedTools": ["ScheduleWakeup", "CronCreate", "CronDelete", "CronList"]}}`),
	}
}

// followClaudeRetries takes the only raw messages that claudeMeta asks for. The adapter is otherwise silent for the
// minutes in which Claude Code tries a failed model call again.
func followClaudeRetries(s *session) {
	type retry struct {
		Error string
		// Status is nil when the provider could not be reached.
		Status *int  `json:"error_status"`
		Delay  int64 `json:"retry_delay_ms"`
	}
	jsonrpc.Handle(s.rpc, "_claude/sdkMessage", func(_ jsonrpc.ID, raw struct{ Message retry }) {
		details := "Connection error"
		if status := raw.Message.Status; status != nil {
			details = fmt.Sprint("HTTP ", *status, " ", raw.Message.Error)
		}
		s.retrying(
			agents.Retrying{Details: details, At: time.Now().Add(time.Duration(raw.Message.Delay) * time.Millisecond)},
		)
	})
}
