package main

import (
	"github.com/spf13/cobra"
	"os"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) threadFork() *cobra.Command {
	var request client.ForkRequest
	summary := i18n.T("Begin a new Thread that knows this one up to an Entry")
	command := verb("fork ID", summary, 1, 1, func(args []string) error {
		request.Thread = args[0]
		return c.fork(client.ForkThread, request)
	})
	command.Flags().StringVar(
		&request.Entry,
		"at",
		"",
		i18n.T("the last Entry to keep, by its id in “thread show --json”"),
	)
	return withForkOptions(command, &request)
}

func (c *cli) threadRetry() *cobra.Command {
	var request client.ForkRequest
	summary := i18n.T("Send the last Message again, in a new Thread that knows all before it")
	command := verb("retry ID", summary, 1, 1, func(args []string) error {
		request.Thread = args[0]
		return c.fork(client.RetryThread, request)
	})
	command.Flags().StringVar(&request.Entry, "at", "", i18n.T("the Message that led to this Entry instead"))
	return withForkOptions(command, &request)
}

func (c *cli) threadEdit() *cobra.Command {
	var request client.ForkRequest
	summary := i18n.T("Send other words in place of a Message, in a new Thread that knows all before it")
	command := verb("edit ID ENTRY TEXT", summary, 3, 3, func(args []string) error {
		text, err := c.text(args[2], queuedText)
		if err != nil {
			return err
		}
		request.Thread, request.Entry, request.Text = args[0], args[1], text
		return c.fork(client.EditThread, request)
	})
	return withForkOptions(command, &request)
}

func withForkOptions(command *cobra.Command, request *client.ForkRequest) *cobra.Command {
	flags := command.Flags()
	flags.BoolVar(&request.Undo, "undo", false, i18n.T("first undo what the Thread has changed in files since then"))
	flags.StringArrayVar(&request.Files, "file", nil, i18n.T("undo only this file or folder; may be repeated"))
	command.PreRunE = func(*cobra.Command, []string) error {
		if flags.Changed("at") && request.Entry == "" { // as from a script that has found none
			return i18n.Errorf("The Entry after --at is empty.")
		}
		if len(request.Files) > 0 && !request.Undo {
			return i18n.Errorf("--file needs --undo.")
		}
		return nil
	}
	return command
}

// fork prints the id of the new Thread, and says the rest on the side.
func (c *cli) fork(verb client.Verb[client.ForkRequest, client.Forked], request client.ForkRequest) error {
	return perform(c, verb, request, func(forked client.Forked) {
		c.println(forked.ID)
		if forked.Undone != nil {
			aside := cli{out: os.Stderr}
			aside.printUndone(*forked.Undone, false)
		}
		remark(map[string]string{
			"native":           i18n.T("The Agent has forked its own Native Session."),
			"native_and_recap": i18n.T("The Agent has forked its own Native Session, and gets a recap of the rest."),
			"recap":            i18n.T("The Bot goes on from a recap."),
		}[forked.Method])
		if forked.ChangedFiles > 0 {
			remark(i18n.Plural(
				"%d file has changed since that point, and stays as it is. To see what an undo would do, run:",
				"%d files have changed since that point, and stay as they are. To see what an undo would do, run:",
				forked.ChangedFiles))
			remark("  omacrewctl changes undo " + forked.ForkedFrom + " --since " + forked.Since + " --plan")
		}
	})
}
