package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) send() *cobra.Command {
	var outgoing client.Outgoing
	command := verb(
		"send BOT TEXT",
		i18n.T("Send a Message and print its Thread, or with --wait the reply"),
		2,
		2,
		func(args []string) (err error) {
			outgoing.Bot = args[0]
			outgoing.Text, err = c.text(args[1], sentText)
			if err != nil {
				return err
			}
			outgoing.Files = allAbsolute(outgoing.Files)
			outgoing.Folder = absolute(outgoing.Folder)
			outgoing.MoreFolders = allAbsolute(outgoing.MoreFolders)
			return c.showSent(call(client.Send, outgoing))
		},
	)
	command.Flags().StringVar(&outgoing.Thread, "thread", "", i18n.T("continue this Thread instead of starting one"))
	command.Flags().StringArrayVar(&outgoing.Files, "attach", nil, i18n.T("attach a file; may be repeated"))
	command.Flags().StringVar(
		&outgoing.Folder, "folder", "", i18n.T("where the new Thread works, if not in the Bot’s folder"),
	)
	command.Flags().BoolVar(&outgoing.Wait, "wait", false, i18n.T("wait until the Turn has ended"))
	command.Flags().StringArrayVar(
		&outgoing.MoreFolders, "also", nil, i18n.T("a further folder for the new Thread; may be repeated"),
	)
	command.Flags().BoolVar(
		&outgoing.Continue,
		"continue",
		false,
		i18n.T("continue the Bot’s latest Thread, in --folder if that is given"),
	)
	command.Flags().BoolVar(
		&outgoing.Apart,
		"apart",
		false,
		i18n.T("give the new Thread a copy of the repository to itself"),
	)
	command.MarkFlagsMutuallyExclusive("thread", "continue", "apart")
	selectionFlags(command, &outgoing.Selection)
	return command
}

// showSent fails for a Turn that was waited for and did not finish.
func (c *cli) showSent(sent client.Sent, err error) error {
	if err := show(c, sent, err, c.printSent); err != nil || sent.Outcome == nil || sent.State == "done" {
		return err
	}
	return errors.New(cmp.Or(sent.Error, i18n.T("The Turn was stopped.")))
}

func (c *cli) printSent(sent client.Sent) {
	switch {
	case sent.Outcome == nil:
		c.println(sent.Thread)
	case sent.Text != "":
		c.println(sent.Text)
	}
}

func (c *cli) queue() *cobra.Command {
	edit := verb("edit ID TEXT", i18n.T("Replace the text of a queued Message"), 2, 2, func(args []string) error {
		text, err := c.text(args[1], queuedText)
		if err != nil {
			return err
		}
		return perform(c, client.EditMessage, client.MessageEdit{ID: args[0], Text: text}, nil)
	})
	remove := verb("remove ID", i18n.T("Take a Message out of the queue"), 1, 1, func(args []string) error {
		return perform(c, client.RemoveMessage, client.MessageEdit{ID: args[0]}, nil)
	})
	return group("queue", i18n.T("Change Messages that “thread show” lists as queued"), edit, remove)
}
