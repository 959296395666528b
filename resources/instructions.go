package resources

import (
	_ "embed"
	"strings"
	"text/template"
)

//go:embed prompts/bot.md
var botPrompt string

var botTemplate = template.Must(template.New("bot").Parse(botPrompt))

// Identity is what a Bot is told about itself.
type Identity struct {
	Name, Instructions, Memory string
	// Parent is the name of the Bot that spawned a Worker, and Branch that of its worktree.
	Parent, Branch string
	// Plugins tells of its Skills.
	Plugins string
	// Screen, Schedules and Host say whether it has those tools.
	Screen, Schedules, Host bool
}

// Prompt is the text that is added to the Agent's system prompt.
func (i Identity) Prompt() string {
	var prompt strings.Builder
	_ = botTemplate.Execute(&prompt, i) // the fields exist and a Builder cannot fail
	return prompt.String()
}
