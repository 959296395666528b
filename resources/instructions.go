// Package resources holds the prompts that are compiled into the app.
package resources

import (
	"embed"
	"os"
	"strings"
)

// prompts are filled in by [os.Expand]. text/template would keep every method of gotk4 linked.
//
//go:embed prompts
var prompts embed.FS

// Identity is what a Bot is told about itself.
type Identity struct {
	Name, Instructions, Memory string
	// Parent is the name of the Bot that spawned a Worker, and Branch that of its copy of the repository.
	Parent, Branch string
	// EmptySubmodules lists those that the copy lacks.
	EmptySubmodules string
	// Workspace is the path of the Shared Workspace.
	Workspace string
	// Plugins tells of its Skills, and has the instructions of its MCP servers.
	Plugins string
	// Screen, Schedules and Host say whether it has those tools.
	Screen, Schedules, Host bool
	// Sandbox is nil for a Bot with full access.
	Sandbox *Sandbox
}

// Sandbox is what a Bot is told of its own.
type Sandbox struct {
	// Folders are those that it can write to, and Lent names what it has of the person's.
	Folders, Lent []string
}

// Prompt is the text that is added to the Agent's system prompt.
func (i Identity) Prompt() string {
	values := map[string]string{
		"name": i.Name, "parent": i.Parent, "branch": i.Branch, "instructions": i.Instructions, "memory": i.Memory,
		"workspace": i.Workspace, "submodules": i.EmptySubmodules, "unless": "never",
	}
	if i.Host {
		values["unless"] = "unless they name"
	}
	if i.Sandbox != nil {
		values["folders"], values["lent"] = strings.Join(i.Sandbox.Folders, ", "), strings.Join(i.Sandbox.Lent, ", ")
	}
	var paragraphs []string
	add := func(wanted bool, name string) {
		if wanted {
			text, _ := prompts.ReadFile("prompts/" + name + ".md") // it is compiled in
			paragraphs = append(paragraphs, os.Expand(strings.TrimSpace(string(text)), func(key string) string {
				return values[key]
			}))
		}
	}
	add(i.Parent == "", "bot")
	add(i.Parent != "", "worker")
	add(i.Branch != "", "checkout")
	add(i.EmptySubmodules != "", "submodules")
	add(i.Workspace != "", "workspace")
	add(i.Sandbox != nil, "sandbox")
	add(values["lent"] != "", "lent")
	add(i.Screen, "screen")
	add(i.Host, "host")
	add(i.Schedules, "schedules")
	if i.Plugins != "" {
		paragraphs = append(paragraphs, i.Plugins)
	}
	add(i.Instructions != "", "instructions")
	add(i.Memory != "", "memory")
	return strings.Join(paragraphs, "\n\n") + "\n"
}
