package host

import (
	"encoding/json"
	"regexp"
	"strings"

	"omacrew/resources/i18n"
)

// SetUp is text to paste, which gives one kind of client the Host tools.
type SetUp struct {
	// ID is claude, codex or json. Name and Help are translated.
	ID, Name, Help, Text string
}

type serverEntry struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
}

// SetUps never waits.
func (g *Gate) SetUps() []SetUp {
	add := func(program string) string {
		words := []string{program, "mcp", "add"}
		if program == "claude" {
			words = append(words, "--scope", "user")
		}
		words = append(words, ServerName)
		for name, value := range g.config.RelayEnv {
			words = append(words, "--env", quoted(name+"="+value))
		}
		return strings.Join(append(words, "--", quoted(g.config.Relay), "mcp"), " ")
	}
	entry, _ := json.MarshalIndent(struct { // strings always encode
		Servers map[string]serverEntry `json:"mcpServers"`
	}{map[string]serverEntry{ServerName: {g.config.Relay, []string{"mcp"}, g.config.RelayEnv}}}, "", "  ")
	return []SetUp{
		{"claude", "Claude Code", i18n.T("Run this in a terminal"), add("claude")},
		{"codex", "Codex", i18n.T("Run this in a terminal"), add("codex")},
		{"json", i18n.T("Other Clients"), i18n.T("Add this to the client’s MCP settings"), string(entry)},
	}
}

var plainWord = regexp.MustCompile(`^[\w./=-]+$`)

// quoted is one word to a shell.
func quoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
