package main

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) settings() *cobra.Command {
	var command *cobra.Command
	var to client.Settings
	command = verb("settings", i18n.T("Print the settings, after changing those that are given"), 0, 0, func([]string) error {
		to.ProjectRoots = slices.DeleteFunc(to.ProjectRoots, func(root string) bool { return root == "" })
		for i, root := range to.ProjectRoots {
			to.ProjectRoots[i] = absolute(root)
		}
		return perform(c, client.EditSettings, client.SettingsEdit{
			ProjectRoots:  ifGiven(command, "project-root", &to.ProjectRoots),
			SendDictation: ifGiven(command, "send-dictation", &to.SendDictation),
		}, func(settings client.Settings) {
			c.println("project-root    " + strings.Join(settings.ProjectRoots, ", "))
			c.println("send-dictation  " + strconv.FormatBool(settings.SendDictation))
		})
	})
	command.Flags().StringArrayVar(&to.ProjectRoots, "project-root", nil, i18n.T("a folder to look for git repositories in; may be repeated, and replaces the list"))
	command.Flags().BoolVar(&to.SendDictation, "send-dictation", false, i18n.T("send dictation at once; =false undoes this"))
	return command
}

func (c *cli) folders() *cobra.Command {
	return verb("folders", i18n.T("List recent folders and the git repositories under the project roots"), 0, 0, func([]string) error {
		return perform(c, client.ListFolders, client.None{}, table(c, func(folder client.Folder) []string { return []string{folder.Kind, folder.Path} }))
	})
}
