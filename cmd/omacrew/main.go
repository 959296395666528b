// Command omacrew is the app. It wires the parts together and owns their lifetime.
package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/pflag"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/ui"
)

type options struct {
	background, headless bool
	target               client.Target
}

func main() {
	o, err := parse(os.Args[1:])
	if err != nil {
		fmt.Fprintf(os.Stderr, "omacrew: %v\n%s\n", err, i18n.Sprintf("See “%s --help”.", "omacrew"))
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	if err = launch(ctx, o); err != nil {
		fmt.Fprintln(os.Stderr, "omacrew:", err)
		if o.wantsWindow() {
			ui.ShowFailure(ctx, err) // a launcher has no terminal to show it in
		}
		stop()
		os.Exit(1)
	}
	stop()
}

func (o options) wantsWindow() bool { return !o.background && !o.headless }

func parse(args []string) (o options, err error) {
	flags := pflag.NewFlagSet("omacrew", pflag.ContinueOnError)
	flags.BoolVar(&o.background, "background", false, i18n.T("start without showing the window"))
	flags.BoolVar(&o.headless, "headless", false, i18n.T("run with no window at all, needing no display or session bus"))
	version := flags.Bool("version", false, i18n.T("print the version"))
	flags.Usage = func() {
		fmt.Printf("%s\n\n%s", i18n.Sprintf("Usage: %s", "omacrew [--background | --headless] [omacrew://bot/BOT | omacrew://thread/ID]"), flags.FlagUsages())
	}
	switch err := flags.Parse(args); {
	case errors.Is(err, pflag.ErrHelp):
		os.Exit(0)
	case err != nil:
		return o, err
	case *version:
		fmt.Println("omacrew version", client.Version)
		os.Exit(0)
	case o.background && o.headless:
		return o, i18n.Errorf("--background and --headless do not go together.")
	case flags.NArg() > 1:
		return o, i18n.Errorf("Only one link can be opened.")
	case flags.NArg() == 1:
		o.target, err = parseLink(flags.Arg(0))
		return o, err
	}
	return o, nil
}

func parseLink(link string) (client.Target, error) {
	if parsed, err := url.Parse(link); err == nil && parsed.Scheme == "omacrew" {
		switch name := strings.Trim(parsed.Path, "/"); strings.ToLower(parsed.Host) {
		case "":
			return client.Target{}, nil
		case "bot":
			return client.Target{Bot: name}, nil
		case "thread":
			return client.Target{Thread: name}, nil
		}
	}
	return client.Target{}, i18n.Errorf("“%s” is not a link that Omacrew knows.", link)
}
