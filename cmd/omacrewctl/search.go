package main

import (
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) search() *cobra.Command {
	var query client.Query
	command := verb("search QUERY", i18n.T("Search all Threads, the latest hit first"), 1, 1, func(args []string) error {
		query.Text = strings.Join(args, " ")
		return perform(c, client.Search, query, table(c, func(hit client.Hit) []string { return []string{hit.Thread, hit.Bot, hit.Snippet} }))
	})
	command.Args = cobra.MinimumNArgs(1) // any text is a valid query, quoted or not, and even an empty one
	command.Flags().IntVar(&query.Limit, "limit", 50, i18n.T("the most hits to list"))
	return command
}
