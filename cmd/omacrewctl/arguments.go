package main

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/resources/i18n"
)

// optional is the first argument, if there is one.
func optional(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return args[0]
}

// absolute makes a path mean the same to the app, which runs in another folder.
func absolute(path string) string {
	if path == "" {
		return ""
	}
	if link, err := url.Parse(path); err == nil && strings.HasPrefix(path, "file://") {
		path = link.Path
	} else if below, ok := strings.CutPrefix(path+"/", "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return path // the app knows it
		}
		path = filepath.Join(home, below)
	}
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}

func allAbsolute(paths []string) (all []string) {
	for _, path := range paths {
		all = append(all, absolute(path))
	}
	return all
}

// ifGiven is nil for a flag that is not on the command line.
func ifGiven[T any](command *cobra.Command, flag string, value *T) *T {
	if !command.Flags().Changed(flag) {
		return nil
	}
	return value
}

// confirmed makes a verb that cannot be undone insist on --yes.
func confirmed(command *cobra.Command) *cobra.Command {
	yes := command.Flags().Bool("yes", false, i18n.T("confirm, since this cannot be undone"))
	command.PreRunE = func(*cobra.Command, []string) error {
		if !*yes {
			return i18n.Errorf("This cannot be undone. Add --yes to go ahead.")
		}
		return nil
	}
	return command
}

func lowered(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

// choosing makes any other word in that place an error of usage.
func choosing(command *cobra.Command, place int, choices ...string) *cobra.Command {
	command.Args = cobra.MatchAll(command.Args, func(_ *cobra.Command, args []string) error {
		if place < len(args) && !slices.Contains(choices, lowered(args[place])) {
			return i18n.Errorf("“%s” is not one of the choices. Usage: %s", args[place], command.UseLine())
		}
		return nil
	})
	return command
}
