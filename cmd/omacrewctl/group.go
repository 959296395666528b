package main

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) botGroup() *cobra.Command {
	list := verb("list", i18n.T("List the Groups and their Bots, the lead first"), 0, 0, func([]string) error {
		return perform(c, client.ListGroups, client.None{}, table(c, func(listed client.Group) []string {
			var names []string
			for _, member := range listed.Members {
				names = append(names, member.Name)
			}
			return []string{listed.ID, listed.Name, strings.Join(names, ", ")}
		}))
	})
	summary := i18n.T("Delete a Group with its Threads and Schedules, but not its Bots")
	remove := confirmed(verb("delete GROUP --yes", summary, 1, 1, func(args []string) error {
		return perform(
			c,
			client.DeleteGroup,
			client.GroupRef{Group: args[0]},
			func(client.Group) { remark(copiesLast()) },
		)
	}))
	return group("group", i18n.T("Let two to six Bots share Threads"), list, c.groupCreate(), c.groupEdit(), remove)
}

func (c *cli) groupCreate() *cobra.Command {
	var folder string
	summary := i18n.T("Create a Group and print its id. The first Bot answers unless @Name mentions another")
	command := verb("create NAME BOT…", summary, 1, math.MaxInt, func(args []string) error {
		wanted := client.NewGroup{Name: args[0], Members: args[1:], Folder: absolute(folder)}
		return perform(c, client.CreateGroup, wanted, func(created client.Group) { c.println(created.ID) })
	})
	command.Flags().StringVar(&folder, "folder", "", i18n.T("where its new Threads work"))
	return command
}

func (c *cli) groupEdit() *cobra.Command {
	var command *cobra.Command
	var edit client.GroupEdit
	var to client.Group
	command = verb("edit GROUP", i18n.T("Change a Group. What a Bot has said stays when it leaves"), 1, 1,
		func(args []string) error {
			to.Folder = absolute(to.Folder)
			edit.Group = args[0]
			edit.Name, edit.Folder = ifGiven(command, "name", &to.Name), ifGiven(command, "folder", &to.Folder)
			edit.Pinned, edit.Silent = ifGiven(command, "pin", &to.Pinned), ifGiven(command, "silent", &to.Silent)
			edit.HideThinking = ifGiven(command, "hide-thinking", &to.HideThinking)
			edit.HideTools = ifGiven(command, "hide-tools", &to.HideTools)
			return perform(c, client.EditGroup, edit, nil)
		})
	flags := command.Flags()
	flags.StringVar(&to.Name, "name", "", i18n.T("a new name"))
	flags.StringVar(&to.Folder, "folder", "", i18n.T("where its new Threads work"))
	flags.StringArrayVar(&edit.Add, "add", nil, i18n.T("add a Bot; may be repeated"))
	flags.StringArrayVar(&edit.Remove, "remove", nil, i18n.T("take a Bot out; may be repeated"))
	flags.StringVar(&edit.Lead, "lead", "", i18n.T("the Bot that answers when none is mentioned"))
	flags.BoolVar(&to.Pinned, "pin", false, i18n.T("keep it at the top of the sidebar; =false undoes this"))
	flags.BoolVar(&to.Silent, "silent", false, i18n.T("show no notifications of it; =false undoes this"))
	flags.BoolVar(
		&to.HideThinking,
		"hide-thinking",
		false,
		i18n.T("hide its thinking in the window; =false undoes this"),
	)
	flags.BoolVar(&to.HideTools, "hide-tools", false, i18n.T("hide its tool calls in the window; =false undoes this"))
	return command
}

func (c *cli) secondOpinion() *cobra.Command {
	var opinion client.Opinion
	summary := i18n.T("Have another Bot review a Turn’s changes in a Group of the two, and print that Thread")
	command := verb("opinion THREAD [BOT]", summary, 1, 2, func(args []string) error {
		opinion.Thread, opinion.Bot = args[0], optional(args[1:])
		return c.showSent(call(client.AskOpinion, opinion))
	})
	command.Flags().StringVar(&opinion.Turn, "turn", "", i18n.T("the Turn with this id, instead of the latest"))
	command.Flags().BoolVar(&opinion.Wait, "wait", false, i18n.T("wait until the Turn has ended"))
	return command
}
