package app

import (
	"path/filepath"
	"slices"

	"omacrew/agents"
	"omacrew/agents/control/client"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/skills"
	"omacrew/store"
	"omacrew/store/bus"
)

// startPlugins comes before the Core, whose Turns need them.
func (a *App) startPlugins() (err error) {
	paths := a.config.Paths
	changed := func() { a.events.Announce(bus.Event{Kind: bus.PluginsChanged}) }
	a.vault = newVault(paths)
	a.Skills, err = skills.Open(skills.Config{
		Dir:      filepath.Join(paths.Data, store.SkillsName),
		Home:     a.variable("HOME"),
		Registry: a.variable("SKILLS_API_URL"),
		Env:      a.search.Env,
		Changed:  changed,
	})
	if err != nil {
		return err
	}
	a.onClose(a.Skills.Close)

	keeper, err := accounts.Open(accounts.Config{
		Store: a.database, Vault: a.vault, Bus: a.events, Browse: a.config.Browse,
	})
	if err != nil {
		return err
	}
	a.onClose(keeper.Close)

	a.Plugins, err = plugins.Start(plugins.Config{
		Store:       a.database,
		Vault:       a.vault,
		Skills:      a.Skills,
		Accounts:    keeper,
		Env:         a.search.Env,
		Workspace:   a.sharedWorkspace(),
		Files:       a.pluginFiles(),
		StartFolder: filepath.Join(paths.State, "plugin-start"),
		Changed:     changed,
		Version:     client.Version,
	})
	a.onClose(a.Plugins.Close)
	a.Accounts = accounts.Manager{Keeper: keeper, Servers: a.Plugins}
	return err
}

// sharePlugins ties them to the Bots, which the Core has.
func (a *App) sharePlugins() error {
	a.Sharing = &plugins.Sharing{Plugins: a.Plugins, Bots: a.Bots}
	a.Bots.OnRelease(a.Plugins.DropFiles)
	return nil
}

// ownSkills lists those that the Agent of that name reads by itself.
func (a *App) ownSkills(agent string) []agents.Command {
	var commands []agents.Command
	for _, skill := range a.Skills.Own() {
		if skill.Problem == "" && slices.Contains(skill.Agents, agent) {
			commands = append(commands, agents.Command{Name: skill.Name, Description: skill.Description})
		}
	}
	return commands
}
