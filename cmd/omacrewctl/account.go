package main

import (
	"github.com/spf13/cobra"

	"omacrew/resources/i18n"
)

func (c *cli) account() *cobra.Command {
	return group("account", i18n.T("Connect your accounts at other services"))
}
