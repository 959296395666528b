package main

import (
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) inbox() *cobra.Command {
	return verb("inbox", i18n.T("List the Requests that wait for you"), 0, 0, func([]string) error {
		return perform(c, client.ListRequests, client.None{}, func(requests []client.Request) {
			for _, request := range requests {
				c.printRequest(request)
			}
		})
	})
}

// printRequest indents all but the first line, so that a command cannot pass for another Request.
func (c *cli) printRequest(request client.Request) {
	table(
		c,
		func(r client.Request) []string { return []string{r.ID, r.Kind, r.Bot, r.Summary} },
	)([]client.Request{request})
	parts := []string{request.Details, request.Command, request.Diff, strings.Join(request.Options, " | ")}
	for i, note := range request.OptionNotes {
		if note != "" {
			parts = append(parts, request.Options[i]+": "+note)
		}
	}
	for _, part := range parts {
		for line := range strings.Lines(part) {
			c.println("    " + strings.TrimSuffix(line, "\n"))
		}
	}
}

func (c *cli) approve() *cobra.Command {
	var option string
	command := verb(
		"approve [ID]",
		i18n.T("Approve a Request; ID is needed when several wait"),
		0,
		1,
		func(args []string) error {
			return perform(
				c,
				client.Approve,
				client.Response{ID: optional(args), Text: option},
				func(r client.Request) {
					c.println(i18n.Sprintf("Approved: %s", r.Summary))
				},
			)
		},
	)
	command.Flags().StringVar(
		&option, "option", "", i18n.T("one of its further ways to approve, such as for the session"),
	)
	return command
}

func (c *cli) reject() *cobra.Command {
	return verb("reject [ID]", i18n.T("Reject an approval or dismiss a question"), 0, 1, func(args []string) error {
		return perform(c, client.Reject, client.Response{ID: optional(args)}, func(r client.Request) {
			c.println(i18n.Sprintf("Rejected: %s", r.Summary))
		})
	})
}

func (c *cli) answer() *cobra.Command {
	return verb("answer ID TEXT", i18n.T("Answer a question"), 2, 2, func(args []string) error {
		text, err := c.text(args[1], answerText)
		if err != nil {
			return err
		}
		return perform(c, client.Answer, client.Response{ID: args[0], Text: text}, func(r client.Request) {
			c.println(i18n.Sprintf("Answered: %s", r.Summary))
		})
	})
}

func (c *cli) news() *cobra.Command {
	var read client.Switch
	var summary bool
	command := verb("news", i18n.T("List what happened while you were away"), 0, 0, func([]string) error {
		if summary {
			return perform(c, client.SumUpNews, client.None{}, func(digest client.Digest) {
				c.println(cmp.Or(digest.Text, i18n.T("All Caught Up")))
			})
		}
		return perform(c, client.ListNews, read, table(c, func(n client.News) []string {
			return []string{n.Time.Format(minutes), n.Kind, n.Bot, n.Thread, n.Title, n.Text}
		}))
	})
	command.Flags().BoolVar(&read.On, "read", false, i18n.T("mark it all as read"))
	command.Flags().BoolVar(
		&summary,
		"summary",
		false,
		i18n.T("say in one line what ran, what needs you, what failed and what it cost"),
	)
	command.MarkFlagsMutuallyExclusive("read", "summary")
	return command
}
