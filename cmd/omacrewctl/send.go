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
	command := verb("send BOT TEXT", i18n.T("Send a Message and print its Thread, or with --wait the reply"), 2, 2, func(args []string) (err error) {
		outgoing.Bot = args[0]
		if outgoing.Text, err = c.text(args[1], sentText); err != nil {
			return err
		}
		outgoing.Files, outgoing.Folder, outgoing.MoreFolders = allAbsolute(outgoing.Files), absolute(outgoing.Folder), allAbsolute(outgoing.MoreFolders)
		return c.showSent(call(client.Send, outgoing))
	})
	command.Flags().StringVar(&outgoing.Thread, "thread", "", i18n.T("continue this Thread instead of starting one"))
	command.Flags().StringArrayVar(&outgoing.Files, "attach", nil, i18n.T("attach a file; may be repeated"))
	command.Flags().StringVar(&outgoing.Folder, "folder", "", i18n.T("where the new Thread works, if not in the Bot’s folder"))
	command.Flags().BoolVar(&outgoing.Wait, "wait", false, i18n.T("wait until the Turn has ended"))
	command.Flags().StringArrayVar(&outgoing.MoreFolders, "also", nil, i18n.T("a further folder for the new Thread; may be repeated"))
	command.Flags().BoolVar(&outgoing.Continue, "continue", false, i18n.T("continue the Bot’s latest Thread, in --folder if that is given"))
	command.MarkFlagsMutuallyExclusive("thread", "continue")
	selectionFlags(command, &outgoing.Selection)
	return command
}

func allAbsolute(paths []string) (all []string) {
	for _, path := range paths {
		all = append(all, absolute(path))
	}
	return all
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
