package acp

import (
	sdk "github.com/coder/acp-go-sdk"

	"omacrew/resources/i18n"
)

func codex() profile {
	return profile{
		id: "codex", name: "Codex", programs: []string{"codex-acp"}, adapts: "codex",
		pinned: pinned("codex", i18n.T("Codex’s ACP adapter"), 440), own: "node_modules/.bin/codex-acp",
		howToGet:     i18n.Sprintf("To install it yourself, run: %s", "npm install -g @agentclientprotocol/codex-acp"),
		signIn:       []string{"cli", "login"},
		failed:       codexFailed,
		compact:      "/compact",
		unaskedModes: []string{"agent", "agent-full-access"},
	}
}

// codexFailed is needed because Codex says the error as text, and then ends the Turn as usual.
func codexFailed(meta sdk.Meta) bool {
	var codex struct{ ThreadStatus struct{ Type string } }
	return meta.Get("codex", &codex) == nil && codex.ThreadStatus.Type == "systemError"
}
