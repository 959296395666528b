package main

import (
	"github.com/spf13/cobra"

	"omacrew/resources/i18n"
)

func (c *cli) slack() *cobra.Command {
	return group("slack", i18n.T("Reach a Bot from Slack"))
}
