package main

import (
	"errors"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
)

func (c *cli) status() *cobra.Command {
	return verb("status", i18n.T("Say whether the app is running, without starting it"), 0, 0, func([]string) error {
		paths, err := client.Locate()
		if err != nil {
			return err
		}
		status, err := callAt(paths.Socket(), client.GetStatus, client.None{})
		if errors.Is(err, client.ErrNotRunning) || errors.Is(err, client.ErrHungUp) {
			_, absent := os.Stat(paths.PauseFile())
			status, err = client.Status{Paused: absent == nil}, nil
		}
		return show(c, status, err, func(status client.Status) {
			switch {
			case !status.Running:
				c.println(i18n.T("Omacrew is not running."))
			case status.Paused:
				c.println(i18n.T("Omacrew is paused."))
			default:
				c.println(i18n.Sprintf("Omacrew is running. Turns: %d. Requests waiting: %d.", status.Working, status.Waiting))
			}
		})
	})
}

func (c *cli) doctor() *cobra.Command {
	return verb("doctor", i18n.T("Check what Omacrew needs, and say what is missing"), 0, 0, func([]string) error {
		checks, err := call(client.Doctor, client.None{})
		if err != nil {
			checks = []client.Check{{Name: "app", Required: true, Detail: err.Error()}}
		}
		err = show(c, checks, nil, table(c, checkRow))
		if slices.ContainsFunc(checks, func(check client.Check) bool { return check.Required && !check.OK }) {
			return failure{err, 1}
		}
		return err
	})
}

func checkRow(check client.Check) []string {
	if check.OK {
		return []string{i18n.T("ok"), check.Name, check.Detail}
	}
	return []string{i18n.T("problem"), check.Name, check.Detail}
}

func (c *cli) quit() *cobra.Command {
	return verb("quit", i18n.T("End the app, and wait until it has gone"), 0, 0, func([]string) error {
		paths, err := client.Locate()
		if err != nil {
			return err
		}
		switch _, err = callAt(paths.Socket(), client.Quit, client.None{}); {
		case errors.Is(err, client.ErrNotRunning):
			err = nil
		case err == nil || errors.Is(err, client.ErrHungUp):
			err = client.AwaitExit(paths)
		}
		return show(c, client.None{}, err, nil)
	})
}

func (c *cli) open() *cobra.Command {
	var page string
	command := verb("open [BOT]", i18n.T("Show the window"), 0, 1, func(args []string) error {
		return perform(c, client.Open, client.Target{Bot: optional(args), Page: page}, nil)
	})
	command.Flags().StringVar(&page, "page", "", i18n.T("show inbox, team, schedules, screens or desktop"))
	return command
}

func (c *cli) stop() *cobra.Command {
	return verb("stop [BOT]", i18n.T("Stop a Bot’s Turns, or everyone’s, and hold their queued Messages"), 0, 1, func(args []string) error {
		return perform(c, client.Stop, client.Target{Bot: optional(args)}, nil)
	})
}

func (c *cli) pause() *cobra.Command {
	command := verb("pause on|off", i18n.T("Stop all Bots and block the Host tools until it is switched off"), 1, 1, func(args []string) error {
		return perform(c, client.SetPaused, client.Switch{On: args[0] == "on"}, nil)
	})
	command.ValidArgs, command.Args = []string{"on", "off"}, cobra.MatchAll(command.Args, cobra.OnlyValidArgs)
	return command
}
