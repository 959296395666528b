package launch

import (
	"context"
	"io"

	"omacrew/agents"
	"omacrew/agents/mcpfit"
	"omacrew/store"
)

// Kit is a Bot's plugins as they were at one moment. An Agent's process keeps one for life, so a change takes effect at
// the next Turn, with a new process. Only what is taken from the Bot is refused at once. No method but Serve and Expand
// waits.
type Kit interface {
	// Revision differs between Kits that do, and is empty for one with nothing in it.
	Revision() string
	// Instructions are added to the Agent's system prompt.
	Instructions() string
	// Commands are its Skills, and Folders has their files.
	Commands() []agents.Command
	Folders() []string
	// Expand replaces a Message that begins with one of them by what that stands for.
	Expand(text string) (expanded string, ok bool)
	// Serve speaks MCP on conn until it closes or ctx ends.
	Serve(ctx context.Context, user KitUser, conn io.ReadWriteCloser) error
	Release()
}

// KitUser is the Thread that a Kit serves.
type KitUser struct {
	// Folder is where the servers work that the Kit starts.
	Folder  string
	Fitting mcpfit.Config
}

// HoldKit returns the plugins of a Bot with those tools off, or nil if it has none. The caller releases them.
func (l *Launcher) HoldKit(bot store.Bot, off store.ToolGroups) Kit {
	if l.config.Plugins == nil || off&store.PluginTools != 0 {
		return nil
	}
	kit := l.config.Plugins(bot)
	if kit.Revision() == "" {
		kit.Release()
		return nil
	}
	return kit
}
