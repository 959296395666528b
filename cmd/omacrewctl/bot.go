package main

import (
	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) bot() *cobra.Command {
	list := verb("list", i18n.T("List the Bots"), 0, 0, func([]string) error {
		return perform(c, client.ListBots, client.None{}, table(c, func(bot client.Bot) []string {
			return []string{bot.ID, bot.Name, bot.Agent, bot.Model}
		}))
	})
	return group("bot", i18n.T("Create, change and delete Bots"), list, c.botCreate(), c.botEdit(), c.botDelete())
}

func (c *cli) botCreate() *cobra.Command {
	var bot client.NewBot
	command := verb("create NAME --agent ID", i18n.T("Create a Bot and print its id"), 1, 1, func(args []string) (err error) {
		bot.Name = args[0]
		if bot.Instructions, err = c.text(bot.Instructions); err != nil {
			return err
		}
		return perform(c, client.CreateBot, bot, func(bot client.Bot) { c.println(bot.ID) })
	})
	command.Flags().StringVar(&bot.Agent, "agent", "", i18n.T("the Agent that runs the Bot, for life"))
	command.Flags().StringVar(&bot.Instructions, "instructions", "", i18n.T("what the Bot is for and how it should work"))
	command.Flags().StringVar(&bot.Model, "model", "", i18n.T("the model, if not the Agent’s default"))
	cobra.CheckErr(command.MarkFlagRequired("agent"))
	return command
}

func (c *cli) botEdit() *cobra.Command {
	var command *cobra.Command
	var name, instructions, model string
	command = verb("edit BOT", i18n.T("Change a Bot, from its next Turn"), 1, 1, func(args []string) (err error) {
		if instructions, err = c.text(instructions); err != nil {
			return err
		}
		return perform(c, client.EditBot, client.BotEdit{
			Bot:          args[0],
			Name:         ifGiven(command, "name", &name),
			Instructions: ifGiven(command, "instructions", &instructions),
			Model:        ifGiven(command, "model", &model),
		}, nil)
	})
	command.Flags().StringVar(&name, "name", "", i18n.T("a new name"))
	command.Flags().StringVar(&instructions, "instructions", "", i18n.T("what the Bot is for and how it should work"))
	command.Flags().StringVar(&model, "model", "", i18n.T("the model, if not the Agent’s default"))
	return command
}

// ifGiven is nil for a flag that is not on the command line.
func ifGiven[T any](command *cobra.Command, flag string, value *T) *T {
	if !command.Flags().Changed(flag) {
		return nil
	}
	return value
}

func (c *cli) botDelete() *cobra.Command {
	return confirmed(verb("delete BOT --yes", i18n.T("Stop a Bot and delete it with its Threads"), 1, 1, func(args []string) error {
		return perform(c, client.DeleteBot, client.Target{Bot: args[0]}, func(bot client.Bot) {
			c.println(i18n.Sprintf("Deleted %s. The Shared Workspace, its Native Sessions and the browser profile remain.", bot.Name))
		})
	}))
}

// confirmed makes a verb that cannot be undone insist on --yes.
func confirmed(command *cobra.Command) *cobra.Command {
	yes := command.Flags().Bool("yes", false, i18n.T("confirm, since this cannot be undone"))
	command.PreRunE = func(*cobra.Command, []string) error {
		if !*yes {
			return i18n.Errorf("This cannot be undone. Add --yes to go ahead.")
		}
		return nil
	}
	return command
}
