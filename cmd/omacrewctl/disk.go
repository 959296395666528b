package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

// size writes bytes in the units that the window uses.
func size(bytes int64) string {
	switch {
	case bytes >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(bytes)/1e9)
	case bytes >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(bytes)/1e6)
	default:
		return fmt.Sprintf("%.1f kB", float64(bytes)/1e3)
	}
}

func (c *cli) disk() *cobra.Command {
	list := verb("list", i18n.T("List what takes space"), 0, 0, func([]string) error {
		return perform(c, client.ListDisk, client.None{}, table(c, func(use client.DiskUse) []string {
			return []string{use.Name, size(use.Size), use.Title}
		}))
	})
	usage := "clear replays|copies|plugin-files --yes"
	remove := confirmed(verb(usage, i18n.T("Delete all files of that kind"), 1, 1, func(args []string) error {
		return perform(c, client.ClearDisk, client.DiskUse{Name: args[0]}, nil)
	}))
	return group("disk", i18n.T("See and free the space that Omacrew takes"), list, remove)
}
