package main

import (
	"fmt"
	"math"
	"os"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) integrate() *cobra.Command {
	change := func(change client.Verb[client.PartNames, []client.Part]) func([]string) error {
		return func(names []string) error { return perform(c, change, client.PartNames{Names: names}, c.printParts) }
	}
	command := verb(
		"integrate [PART…]",
		i18n.T("List what Omacrew can add to your desktop, or add those parts"),
		0,
		math.MaxInt,
		func(names []string) error {
			if len(names) > 0 {
				return change(client.AddParts)(names)
			}
			return perform(c, client.ListParts, client.None{}, func(parts []client.Part) {
				c.printParts(parts)
				fmt.Fprintln(
					os.Stderr,
					i18n.Sprintf(
						"“%s” adds the suggested parts, and “%s” takes all away.",
						"omacrewctl integrate add",
						"omacrewctl integrate remove",
					),
				)
			})
		},
	)
	add := verb(
		"add [PART…]", i18n.T("Add parts, or those that suit this desktop"), 0, math.MaxInt, change(client.AddParts),
	)
	remove := verb("remove [PART…]", i18n.T("Remove parts, or all of them"), 0, math.MaxInt, change(client.RemoveParts))
	command.AddCommand(add, remove)
	for _, takesParts := range []*cobra.Command{command, add, remove} {
		takesParts.ValidArgs = []string{"keys", "walker", "entries", "bar", "login"}
	}
	return command
}

func (c *cli) printParts(parts []client.Part) {
	table(c, func(part client.Part) []string {
		state := i18n.T("off")
		switch {
		case part.On:
			state = i18n.T("on")
		case part.Suits:
			state = i18n.T("off, suggested")
		case !part.Available:
			state = i18n.T("off, not for this desktop")
		}
		return []string{part.Name, state, part.Summary}
	})(parts)
	for _, part := range parts {
		if part.Note != "" {
			fmt.Fprintln(os.Stderr, part.Note)
		}
	}
}

// offerLogin follows a Schedule that has been added, which a failure here must not seem to undo.
func offerLogin() {
	if offer, err := call(client.TakeLoginOffer, client.None{}); err == nil && offer.On {
		fmt.Fprintln(
			os.Stderr,
			i18n.Sprintf(
				"Schedules run only while Omacrew does. To start it at login, run “%s”.",
				"omacrewctl integrate add login",
			),
		)
	}
}
