package main

import (
	"os"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) showWindow(to client.Destination) error {
	to.Token = os.Getenv("XDG_ACTIVATION_TOKEN")
	return perform(c, client.Open, to, nil)
}

func (c *cli) open() *cobra.Command {
	var page, folder string
	var files []string
	command := verb("open [BOT | LINK]", i18n.T("Show the window"), 0, 1, func(args []string) error {
		to := client.Destination{Bot: optional(args)}
		if client.IsLink(to.Bot) {
			var known bool
			to, known = client.ParseLink(to.Bot)
			if !known {
				return i18n.Errorf("“%s” is not a link that Omacrew knows.", args[0])
			}
		}
		if page != "" {
			to.Page = page
		}
		to.Folder, to.Files = absolute(folder), allAbsolute(files)
		return c.showWindow(to)
	})
	command.Flags().StringVar(&page, "page", "", i18n.T("show inbox, team, schedules, screens or desktop"))
	command.Flags().StringVar(
		&folder, "folder", "", i18n.T("show the latest Thread that works in this folder, or a new one there"),
	)
	command.Flags().StringArrayVar(&files, "attach", nil, i18n.T("attach a file to the draft; may be repeated"))
	command.MarkFlagsMutuallyExclusive("page", "folder")
	command.MarkFlagsMutuallyExclusive("page", "attach")
	return command
}

func (c *cli) toggle() *cobra.Command {
	return verb("toggle", i18n.T("Show the window, or hide it if it has the focus"), 0, 0, func([]string) error {
		return c.showWindow(client.Destination{Toggle: true})
	})
}

func (c *cli) ask() *cobra.Command {
	var ask client.Ask
	command := verb(
		"ask [BOT]",
		i18n.T("Show Quick Ask, a small window for a question and its answer"),
		0,
		1,
		func(args []string) error {
			return c.showWindow(client.Destination{Bot: optional(args), Ask: &ask})
		},
	)
	command.Flags().BoolVar(&ask.Clipboard, "clipboard", false, i18n.T("attach what is on the clipboard"))
	command.Flags().BoolVar(&ask.Region, "region", false, i18n.T("first choose a part of the screen to attach"))
	return command
}
