package main

import (
	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func standInFlags(command *cobra.Command, bot *client.Bot) {
	flags, selection := command.Flags(), &bot.StandInSelection
	flags.StringVar(
		&bot.StandIn,
		"stand-in",
		"",
		i18n.T("the Agent that goes on at a usage limit or an outage, or “none”"),
	)
	flags.StringVar(
		&bot.StandInSignIn,
		"stand-in-sign-in",
		"",
		i18n.T("the stand-in’s Sign-in, if not the default one"),
	)
	flags.StringVar(&selection.Model, "stand-in-model", "", i18n.T("the stand-in’s model, if not the default"))
	flags.StringVar(
		&selection.Mode,
		"stand-in-mode",
		"",
		i18n.T("the stand-in’s mode, if not one as strict as the Thread’s"),
	)
	flags.StringVar(&selection.Effort, "stand-in-effort", "", i18n.T("how hard the stand-in’s model thinks"))
	flags.StringVar(&selection.Trust, "stand-in-trust", "", i18n.T("on or off, for a stand-in that has trust"))
}

func givenStandIn(command *cobra.Command, to client.Bot) client.StandInEdit {
	word := lowered(to.StandIn)
	if word == "none" || word == "off" {
		to.StandIn = ""
	}
	return client.StandInEdit{
		Agent:  ifGiven(command, "stand-in", &to.StandIn),
		SignIn: ifGiven(command, "stand-in-sign-in", &to.StandInSignIn),
		SelectionEdit: client.SelectionEdit{
			Model:  ifGiven(command, "stand-in-model", &to.StandInSelection.Model),
			Mode:   ifGiven(command, "stand-in-mode", &to.StandInSelection.Mode),
			Effort: ifGiven(command, "stand-in-effort", &to.StandInSelection.Effort),
			Trust:  ifGiven(command, "stand-in-trust", &to.StandInSelection.Trust),
		},
	}
}

func (c *cli) threadEndStandIn() *cobra.Command {
	summary := i18n.T("Give a Thread back to its Bot’s own Agent, once it rests")
	return verb("end-stand-in ID", summary, 1, 1, func(args []string) error {
		return perform(c, client.EndStandIn, client.Target{Thread: args[0]}, nil)
	})
}
