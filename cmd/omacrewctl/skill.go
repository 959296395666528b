package main

import (
	"github.com/spf13/cobra"

	"omacrew/resources/i18n"
)

func (c *cli) skill() *cobra.Command {
	return group("skill", i18n.T("Find, install and switch Skills"))
}
