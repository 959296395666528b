package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/resources/i18n"
)

// translateHelp replaces the English that cobra brings. A template would do too, but would link text/template.
func translateHelp(root *cobra.Command) {
	root.PersistentFlags().BoolP("help", "h", false, i18n.T("show this help"))
	root.Flags().BoolP("version", "v", false, i18n.T("print the version"))
	root.SetUsageFunc(printUsage)
}

func printUsage(command *cobra.Command) error {
	out := command.OutOrStderr()
	section := func(heading, lines string) {
		if lines != "" {
			fmt.Fprintf(out, "\n%s\n%s", heading, lines)
		}
	}
	var verbs strings.Builder
	for _, verb := range command.Commands() {
		if verb.IsAvailableCommand() {
			fmt.Fprintf(&verbs, "  %-*s %s\n", verb.NamePadding(), verb.Name(), summaryOf(verb))
		}
	}
	usage := command.UseLine()
	if verbs.Len() > 0 {
		usage = command.CommandPath() + " VERB"
	}
	fmt.Fprintln(out, i18n.Sprintf("Usage: %s", usage))
	section(i18n.T("Verbs:"), verbs.String())
	section(i18n.T("Options:"), command.LocalFlags().FlagUsages())
	section(i18n.T("Options of every verb:"), command.InheritedFlags().FlagUsages())
	if verbs.Len() > 0 {
		fmt.Fprintf(out, "\n%s\n", i18n.Sprintf("See “%s --help”.", usage))
	}
	return nil
}

// summaryOf also covers the verb that cobra adds.
func summaryOf(verb *cobra.Command) string {
	if verb.Name() == "completion" {
		return i18n.T("Print the completion script for a shell")
	}
	return verb.Short
}
