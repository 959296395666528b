package main

import (
	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func reachFlags(command *cobra.Command, reach *client.Reach) {
	flags := command.Flags()
	flags.StringVar(&reach.Access, "access", "", i18n.T("“sandbox”, the default, or “full” for all that you can reach"))
	flags.StringArrayVar(
		&reach.Share,
		"share",
		nil,
		i18n.T("a further folder that it may read and change; can be repeated"),
	)
	flags.BoolVar(&reach.SSHAgent, "ssh-agent", false,
		i18n.T("let it act as you wherever your SSH agent’s keys log in, this computer included; =false undoes this"))
	flags.BoolVar(&reach.GitHub, "github", false, i18n.T("give it your login to GitHub, from gh; =false undoes this"))
	flags.StringSliceVar(&reach.Variables, "env", nil, i18n.T("the names of further variables of yours that it gets"))
	flags.StringVar(
		&reach.Logins,
		"logins",
		"",
		i18n.T("“shared”, the default, or “own” for a browser profile of its own"),
	)
	flags.StringVar(&reach.SignIn, "sign-in", "", i18n.T("the name of its Agent’s Sign-in, if not the default one"))
}

func givenReach(command *cobra.Command, reach client.Reach, unshare []string) client.ReachEdit {
	return client.ReachEdit{
		Access:    ifGiven(command, "access", &reach.Access),
		Logins:    ifGiven(command, "logins", &reach.Logins),
		Share:     allAbsolute(reach.Share),
		Unshare:   allAbsolute(unshare),
		Variables: ifGiven(command, "env", new(append([]string{}, reach.Variables...))),
		SSHAgent:  ifGiven(command, "ssh-agent", &reach.SSHAgent),
		GitHub:    ifGiven(command, "github", &reach.GitHub),
		SignIn:    ifGiven(command, "sign-in", &reach.SignIn),
	}
}

// warnOfSSHAgent speaks when the switch has just been turned on.
func warnOfSSHAgent(isOn bool) {
	if isOn {
		remark(i18n.T("The Bot can then act as you wherever your keys log in, this computer included."))
	}
}

// accessMark is what a list shows beside a Bot.
func accessMark(bot client.Bot) string {
	if bot.Access != "full" {
		return ""
	}
	return i18n.T("full access")
}
