package crew

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"omacrew/agents"
)

// Commands lists our Skills, and then the commands and Skills that a Bot's Agent has in a folder. Ours come even
// with an error.
func (c *Crew) Commands(ctx context.Context, nameOrID, folder string) ([]agents.Command, error) {
	bot, m, err := c.agentOf(nameOrID)
	if err != nil {
		return nil, err
	}
	ours := c.skillCommands(bot.ID)
	lister, ok := m.Agent.(agents.CommandLister)
	if !ok {
		return ours, nil
	}
	folder = cmp.Or(folder, c.DefaultFolder(bot))
	if err := c.ensureFolder(folder); err != nil {
		return ours, err
	}
	own, err := lister.Commands(ctx, folder)
	for _, command := range c.withOwnSkills(m.Name(), own) {
		if !slices.ContainsFunc(ours, func(skill agents.Command) bool { return strings.EqualFold(skill.Name, command.Name) }) {
			ours = append(ours, command)
		}
	}
	return ours, err
}

// skillCommands lists those that a Bot has from us.
func (c *Crew) skillCommands(botID string) []agents.Command {
	off, _ := c.ToolsOff(botID) // the caller has just found the Bot
	kit := c.holdKit(off)
	if kit == nil {
		return nil
	}
	defer kit.Release()
	return kit.Commands()
}

// withOwnSkills adds an Agent's Skills to its commands if those have none of them, as with Gemini. Its model knows
// them by name.
func (c *Crew) withOwnSkills(agent string, commands []agents.Command) []agents.Command {
	if c.config.OwnSkills == nil {
		return commands
	}
	skills := c.config.OwnSkills(agent)
	for _, skill := range skills {
		if slices.ContainsFunc(commands, func(command agents.Command) bool { return strings.HasSuffix(command.Name, skill.Name) }) {
			return commands
		}
	}
	return slices.Concat(commands, skills)
}
