// Command omacrewctl is Omacrew's command line, and the relay through which Agents reach its MCP tools.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	_ "omacrew/computer/process" // this program is also the supervisor of the app's children
	"omacrew/resources/i18n"
)

// failure is an error of a well-formed command. Any other error is one of usage.
type failure struct {
	error
	status int
}

func main() {
	c := &cli{in: os.Stdin, out: os.Stdout}
	var command *cobra.Command
	var err error
	switch links, linked := linkFolderOf(os.Args[0]); {
	case linked:
		err = asFailure(links.run(filepath.Base(os.Args[0]), os.Args[1:]))
	case optional(os.Args[1:]) == manualArgument:
		fmt.Print(manual(c.root()))
	default:
		command, err = c.root(os.Args[1:]...).ExecuteC()
	}

	var failed failure
	switch {
	case err == nil:
	case errors.As(err, &failed):
		if failed.error != nil {
			fmt.Fprintln(os.Stderr, "omacrewctl:", printable(failed.Error()))
		}
		os.Exit(failed.status)
	default:
		fmt.Fprintf(os.Stderr, "omacrewctl: %v\n%s\n", err, i18n.Sprintf("See “%s --help”.", command.CommandPath()))
		os.Exit(2)
	}
}

func asFailure(err error) error {
	switch {
	case err == nil || errors.As(err, new(failure)):
		return err
	case errors.Is(err, client.ErrHungUp):
		err = i18n.Errorf("Omacrew ended before it answered.")
	}
	return failure{err, 1}
}

// commands builds each command below the root, by its name.
func (c *cli) commands() map[string]func() *cobra.Command {
	return map[string]func() *cobra.Command{
		"status":    c.status,
		"doctor":    c.doctor,
		"resources": c.resources,
		"quit":      c.quit,
		"open":      c.open,
		"toggle":    c.toggle,
		"ask":       c.ask,
		"stop":      c.stop,
		"pause":     c.pause,
		"agent":     c.agent,
		"bot":       c.bot,
		"group":     c.botGroup,
		"send":      c.send,
		"thread":    c.thread,
		"changes":   c.changes,
		"queue":     c.queue,
		"native":    c.native,
		"team":      c.team,
		"chain":     c.chain,
		"usage":     c.usage,
		"memory":    c.memory,
		"news":      c.news,
		"search":    c.search,
		"folders":   c.folders,
		"settings":  c.settings,
		"backup":    c.backup,
		"restore":   c.restore,
		"disk":      c.disk,
		"schedule":  c.schedule,
		"inbox":     c.inbox,
		"approve":   c.approve,
		"reject":    c.reject,
		"answer":    c.answer,
		"screen":    c.screen,
		"host":      c.host,
		"plugin":    c.plugin,
		"skill":     c.skill,
		"account":   c.account,
		"slack":     c.slack,
		"password":  c.password,
		"mcp":       c.mcp,
		"integrate": c.integrate,
		"walker":    c.walker,
	}
}

// root has all commands, or only the one that the arguments begin with, since building the rest would slow each call.
func (c *cli) root(args ...string) *cobra.Command {
	root := group("omacrewctl", i18n.T("Work with Omacrew’s Bots from the command line"))
	commands := c.commands()
	if optional(args) == "--json" {
		args = args[1:]
	}
	_, isNamed := commands[optional(args)]
	for name, build := range commands {
		if !isNamed || name == args[0] {
			root.AddCommand(build())
		}
	}
	root.Long = root.Short + "\n\n" + i18n.T(
		"BOT is a name or an id, and for Messages, Threads and Schedules may be a Group. TEXT may be - for standard input. A verb that needs the app starts it.",
	)
	root.Version, root.SilenceErrors, root.SilenceUsage = client.Version, true, true
	root.PersistentFlags().BoolVar(&c.json, "json", false, i18n.T("print JSON"))
	translateHelp(root)
	return root
}

// group is a command that only holds verbs.
func group(name, summary string, verbs ...*cobra.Command) *cobra.Command {
	command := &cobra.Command{Use: name, Short: summary, RunE: func(command *cobra.Command, args []string) error {
		if len(args) > 0 {
			return i18n.Errorf("Unknown verb “%s”.", args[0])
		}
		fmt.Fprintln(os.Stderr, command.UsageString())
		return i18n.Errorf("A verb is missing.")
	}}
	command.AddCommand(verbs...)
	return command
}

// verb is a command that takes between least and most arguments.
func verb(usage, summary string, least, most int, run func(args []string) error) *cobra.Command {
	return &cobra.Command{
		Use: usage, Short: summary,
		Args: func(command *cobra.Command, args []string) error {
			if len(args) < least || len(args) > most {
				return i18n.Errorf("Usage: %s", command.UseLine())
			}
			if len(args) > 0 &&
				strings.TrimSpace(args[0]) == "" { // or it would count as left out, which can mean "all"
				return i18n.Errorf("The first argument is empty. Usage: %s", command.UseLine())
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error { return asFailure(run(args)) },
	}
}
