package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

// gitStep is a verb on a Thread that runs the person's own git.
func gitStep(usage, summary string, run func(client.GitStep) error) *cobra.Command {
	var step client.GitStep
	command := verb(usage, summary, 1, 1, func(args []string) error {
		step.Thread = args[0]
		return run(step)
	})
	command.Flags().StringVar(
		&step.Accept,
		"accept",
		"",
		i18n.T("the token for changed hooks that you have been shown"),
	)
	return command
}

func (c *cli) printCommitted(committed client.Committed) {
	c.println(fmt.Sprintf("%.10s %s", committed.Commit, committed.Branch))
}

func (c *cli) commit() *cobra.Command {
	var request client.CommitRequest
	summary := i18n.T("Commit the Thread’s files with your own git, hooks and signing")
	command := gitStep("commit THREAD --message TEXT", summary, func(step client.GitStep) (err error) {
		request.GitStep = step
		request.Message, err = c.text(request.Message, sentText)
		if err != nil {
			return err
		}
		return perform(c, client.Commit, request, c.printCommitted)
	})
	command.Flags().StringVarP(&request.Message, "message", "m", "", i18n.T("the commit’s message"))
	command.Flags().StringArrayVar(&request.Files, "file", nil, i18n.T("only this file or folder; may be repeated"))
	return command
}

func (c *cli) push() *cobra.Command {
	return gitStep(
		"push THREAD",
		i18n.T("Push the branch of the Thread’s repository"),
		func(step client.GitStep) error {
			return perform(c, client.Push, step, c.printCommitted)
		},
	)
}

func (c *cli) pullRequest() *cobra.Command {
	return gitStep(
		"pull-request THREAD",
		i18n.T("Open a pull request for that branch with gh"),
		func(step client.GitStep) error {
			return perform(c, client.Propose, step, func(opened client.PullRequest) { c.println(opened.URL) })
		},
	)
}

func (c *cli) merge() *cobra.Command {
	summary := i18n.T("Merge the work of a Worker’s Thread, or of one that works apart, into your branch")
	return gitStep("merge THREAD", summary, func(step client.GitStep) error {
		return perform(c, client.Merge, step, c.printCommitted)
	})
}

func (c *cli) handOver() *cobra.Command {
	return verb(
		"hand-over THREAD",
		i18n.T("Ask its Bot to resolve the conflicts of that merge"),
		1,
		1,
		func(args []string) error {
			return perform(c, client.HandOverMerge, client.Target{Thread: args[0]}, nil)
		},
	)
}

func (c *cli) discard() *cobra.Command {
	summary := i18n.T("Delete its copy of the repository with everything in it. Only its branch stays")
	return confirmed(verb("discard THREAD --yes", summary, 1, 1, func(args []string) error {
		return perform(c, client.DiscardApart, client.Target{Thread: args[0]}, nil)
	}))
}
