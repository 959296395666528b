package main

import (
	"omacrew/agents/roles"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) bot() *cobra.Command {
	list := verb("list", i18n.T("List the Bots"), 0, 0, func([]string) error {
		return perform(c, client.ListBots, client.None{}, table(c, func(bot client.Bot) []string {
			return []string{bot.ID, bot.Name, bot.Agent, bot.Model, accessMark(bot)}
		}))
	})
	commands := verb(
		"commands BOT",
		i18n.T("List the commands and Skills that a Message can begin with"),
		1,
		1,
		func(args []string) error {
			return perform(
				c,
				client.ListCommands,
				client.Target{Bot: args[0]},
				table(c, func(command client.AgentCommand) []string {
					return []string{"/" + command.Name, command.Description}
				}),
			)
		},
	)
	return group(
		"bot",
		i18n.T("Create, change and delete Bots"),
		list,
		commands,
		c.botRoles(),
		c.botCreate(),
		c.botEdit(),
		c.botDuplicate(),
		c.botDelete(),
	)
}

func (c *cli) botRoles() *cobra.Command {
	return verb("roles", i18n.T("List the roles that a new Bot can start from"), 0, 0, func([]string) error {
		return show(c, roles.All(), nil, table(c, func(role roles.Role) []string {
			return []string{role.ID, role.Name, role.Summary}
		}))
	})
}

// withRole puts the Instructions of a role before the person's own. The role may be empty.
func withRole(role, own string) (string, error) {
	if role == "" {
		return own, nil
	}
	found, err := roles.Find(role)
	return strings.TrimSpace(found.Instructions + "\n\n" + own), err
}

func (c *cli) botCreate() *cobra.Command {
	var bot client.NewBot
	var role string
	command := verb(
		"create NAME --agent ID",
		i18n.T("Create a Bot and print its id"),
		1,
		1,
		func(args []string) (err error) {
			bot.Name, bot.Folder = args[0], absolute(bot.Folder)
			bot.Share = allAbsolute(bot.Share)
			warnOfSSHAgent(bot.SSHAgent)
			bot.Instructions, err = c.text(bot.Instructions, instructionsText)
			if err != nil {
				return err
			}
			bot.Instructions, err = withRole(role, bot.Instructions)
			if err != nil {
				return err
			}
			return perform(c, client.CreateBot, bot, func(bot client.Bot) { c.println(bot.ID) })
		},
	)
	command.Flags().StringVar(&bot.Agent, "agent", "", i18n.T("the Agent that runs the Bot"))
	command.Flags().StringVar(
		&role, "role", "", i18n.T("begin its Instructions with those of a role, as “bot roles” lists them"),
	)
	botFlags(command, &bot)
	cobra.CheckErr(command.MarkFlagRequired("agent"))
	return command
}

func (c *cli) botEdit() *cobra.Command {
	var command *cobra.Command
	var to client.Bot
	var picture string
	var shuffle, yes bool
	var unshare []string
	command = verb("edit BOT", i18n.T("Change a Bot, from its next Turn"), 1, 1, func(args []string) (err error) {
		to.Instructions, err = c.text(to.Instructions, instructionsText)
		if err != nil {
			return err
		}
		warnOfSSHAgent(to.SSHAgent)
		return perform(c, client.EditBot, client.BotEdit{
			Bot:           args[0],
			Name:          ifGiven(command, "name", &to.Name),
			Agent:         ifGiven(command, "agent", &to.Agent),
			StandIn:       givenStandIn(command, to),
			Looser:        yes,
			Instructions:  ifGiven(command, "instructions", &to.Instructions),
			SelectionEdit: givenSelection(command, to.Selection),
			ReachEdit:     givenReach(command, to.Reach, unshare),
			Folder:        ifGiven(command, "folder", new(absolute(to.Folder))),
			ToolsOff:      ifGiven(command, "tools-off", new(append([]string{}, to.ToolsOff...))),
			Plugins:       to.Plugins,
			HostTools:     ifGiven(command, "host-tools", &to.HostTools),
			Pinned:        ifGiven(command, "pin", &to.Pinned),
			HideThinking:  ifGiven(command, "hide-thinking", &to.HideThinking),
			HideTools:     ifGiven(command, "hide-tools", &to.HideTools),
			Silent:        ifGiven(command, "silent", &to.Silent),
			Picture:       absolute(picture),
			Shuffle:       shuffle,
		}, nil)
	})
	botFlags(command, &to.NewBot)
	flags := command.Flags()
	standInFlags(command, &to)
	flags.StringVar(
		&to.Agent,
		"agent",
		"",
		i18n.T("another Agent; its Threads go on from a recap, and ask as much as before"),
	)
	flags.BoolVar(&yes, "yes", false, i18n.T("go ahead even if that Agent or stand-in asks less than the Bot does now"))
	flags.StringVar(&to.Name, "name", "", i18n.T("a new name"))
	flags.StringVar(&picture, "avatar", "", i18n.T("an image file for its avatar"))
	flags.StringArrayVar(&unshare, "unshare", nil, i18n.T("a shared folder to take back; can be repeated"))
	flags.BoolVar(&shuffle, "shuffle", false, i18n.T("draw a new avatar"))
	flags.BoolVar(&to.Pinned, "pin", false, i18n.T("keep it at the top of the sidebar; =false undoes this"))
	flags.BoolVar(
		&to.HideThinking, "hide-thinking", false, i18n.T("hide its thinking in the window; =false undoes this"),
	)
	flags.BoolVar(&to.HideTools, "hide-tools", false, i18n.T("hide its tool calls in the window; =false undoes this"))
	flags.BoolVar(&to.Silent, "silent", false, i18n.T("show no notifications of it or its Workers; =false undoes this"))
	command.MarkFlagsMutuallyExclusive("avatar", "shuffle")
	return command
}

func botFlags(command *cobra.Command, bot *client.NewBot) {
	command.Flags().StringVar(
		&bot.Instructions, "instructions", "", i18n.T("what the Bot is for and how it should work"),
	)
	selectionFlags(command, &bot.Selection)
	reachFlags(command, &bot.Reach)
	command.Flags().StringSliceVar(
		&bot.ToolsOff,
		"tools-off",
		nil,
		i18n.T("the tools that it is not offered: computer, browser, mail, delegation, schedules, plugins"),
	)
	command.Flags().StringSliceVar(
		&bot.Plugins,
		"plugins",
		nil,
		i18n.T("its Plugins, Services and Skills: all, none, or their names, with PLUGIN/TOOL for one tool"),
	)
	command.Flags().BoolVar(
		&bot.HostTools, "host-tools", false, i18n.T("offer it the tools for your own desktop; =false undoes this"),
	)
	command.Flags().StringVar(
		&bot.Folder, "folder", "", i18n.T("where its new Threads work, if not in the Shared Workspace"),
	)
}

func (c *cli) botDuplicate() *cobra.Command {
	var agent string
	command := verb(
		"duplicate BOT NAME",
		i18n.T("Create a Bot like another, without its Threads, and print its id"),
		2,
		2,
		func(args []string) error {
			return perform(
				c,
				client.DuplicateBot,
				client.BotCopy{Bot: args[0], Name: args[1], Agent: agent},
				func(bot client.Bot) { c.println(bot.ID) },
			)
		},
	)
	command.Flags().StringVar(&agent, "agent", "", i18n.T("the Agent that runs the Bot"))
	return command
}

func (c *cli) botDelete() *cobra.Command {
	return confirmed(
		verb("delete BOT --yes", i18n.T("Stop a Bot and delete it with its Threads"), 1, 1, func(args []string) error {
			return perform(c, client.DeleteBot, client.Target{Bot: args[0]}, func(bot client.Bot) {
				c.println(
					i18n.Sprintf(
						"Deleted %s with its home. The Shared Workspace and the shared browser profile remain.",
						bot.Name,
					),
				)
				remark(copiesLast())
			})
		}),
	)
}
