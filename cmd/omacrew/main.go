// Command omacrew is the app. It wires the parts together and owns their lifetime.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/pflag"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/ui/activation"
)

type options struct {
	background, headless bool
	// service means that the session bus has started the app, and is about to call it.
	service bool
	restore string
	to      client.Destination
}

func main() {
	o, err := parse(os.Args[1:])
	if err != nil {
		fmt.Fprintf(os.Stderr, "omacrew: %v\n%s\n", err, i18n.Sprintf("See “%s --help”.", "omacrew"))
		os.Exit(2)
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP)
	if o.restore != "" {
		err = restoreAndReport(ctx, o.restore)
	} else {
		err = launch(ctx, o)
	}
	if errors.Is(err, errRestart) {
		err = restart(o)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "omacrew:", err)
		if o.wantsWindow() {
			showFailure(ctx, o, err)
		}
		stop()
		os.Exit(1)
	}
	stop()
}

func (o options) wantsWindow() bool { return !o.background && !o.headless && o.restore == "" }

func parse(args []string) (o options, err error) {
	flags := pflag.NewFlagSet("omacrew", pflag.ContinueOnError)
	flags.BoolVar(&o.background, "background", false, i18n.T("start without showing the window"))
	flags.BoolVar(
		&o.headless, "headless", false, i18n.T("run with no window at all, needing no display or session bus"),
	)
	flags.BoolVar(
		&o.service, "gapplication-service", false, i18n.T("start for the session bus, as its service file does"),
	)
	flags.StringVar(&o.restore, "restore", "", i18n.T("go back to this backup and end, as “omacrewctl restore” does"))
	version := flags.Bool("version", false, i18n.T("print the version"))
	flags.Usage = func() {
		fmt.Printf(
			"%s\n\n%s",
			i18n.Sprintf("Usage: %s", "omacrew [--background | --headless] [omacrew://…] [FOLDER] [FILE…]"),
			flags.FlagUsages(),
		)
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
	}
	o.background = o.background || o.service
	o.to, err = activation.Parse(flags.Args())
	o.to.Token = os.Getenv("XDG_ACTIVATION_TOKEN")
	return o, err
}
