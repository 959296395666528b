package app

import (
	"context"
	"log/slog"
	"path/filepath"
	"slices"

	"omacrew/agents/control/client"
	"omacrew/agents/crew"
	"omacrew/agents/passwords"
	"omacrew/computer"
	"omacrew/computer/host"
	"omacrew/computer/host/desktop"
	"omacrew/computer/host/input"
	"omacrew/computer/host/verb"
	"omacrew/store"
	"omacrew/store/bus"
)

// screensConfig says where the Bot Computer lives, which is known before it exists.
func (a *App) screensConfig() computer.Config {
	return computer.Config{
		RuntimeDir: filepath.Join(a.config.Paths.Runtime, "screens"),
		ProfileDir: filepath.Join(a.config.Paths.Data, "computer"),
		Workspace:  a.sharedWorkspace(),
		Path:       a.variable("PATH"),
		Limits:     a.config.ScreenLimits,
	}
}

func (a *App) startScreens() error {
	a.Passwords = &passwords.Service{Store: a.database, Vault: a.vault, Bus: a.Bus}
	config := a.screensConfig()
	config.Changed = func(bot string) { a.Bus.Announce(bus.Event{Kind: bus.ScreenChanged, Bot: bot}) }
	config.StateChanged = func(bot string) { a.Bus.Announce(bus.Event{Kind: bus.SeatChanged, Bot: bot}) }
	config.Bots = a.Launcher
	config.Passwords = passwords.ForBrowser{Store: &a.database.Reader, Vault: a.vault}
	config.Wake = a.Help.Wake
	config.HandedBack = a.Help.HandedBack
	config.Remind = a.Help.Remind
	a.Computer = computer.New(config)
	a.onClose(a.Computer.Close)
	a.Help.HandleRequests(a.Computer)
	a.Bots.OnRelease(a.Computer.Release)
	a.Bots.OnDeletion(a.Computer.Dismiss)
	err := a.Prefs.Follow(func(settings store.Settings) error {
		a.Computer.Configure(computer.SettingsOf(settings.Values))
		return nil
	})
	if err != nil {
		return err
	}
	return a.Computer.ServeDisplay()
}

func (a *App) startGate() (err error) {
	arranging := desktop.Desktop{Session: a.config.Session}
	pointing := &input.Input{Session: a.config.Session}
	var relayEnv map[string]string
	if home := a.ownHome(); home != "" {
		relayEnv = map[string]string{"OMACREW_HOME": home}
	}
	a.Host, err = host.Start(host.Config{
		Store:   a.database,
		Pause:   a.Crew,
		Person:  a.Inbox,
		Session: a.config.Session,
		Tools:   slices.Concat(arranging.Tools(), pointing.Tools()),
		Prompts: arranging.Prompts(),
		Checks: func(ctx context.Context) []verb.Check {
			return slices.Concat(arranging.Checks(ctx), pointing.Checks(ctx))
		},
		ReleaseInput: pointing.Release,
		Changed:      func() { a.Bus.Announce(bus.Event{Kind: bus.HostChanged}) },
		ShowRequests: func() { a.showPage(client.InboxPage) },
		ShowActivity: func() { a.showPage(client.DesktopPage) },
		Relay:        a.config.Relay,
		RelayEnv:     relayEnv,
		Version:      client.Version,
	})
	if err != nil {
		return err
	}
	a.onClose(a.Host.Close)
	a.Crew.Observe(desktops{screens: a.Computer, gate: a.Host})
	return nil
}

func (a *App) showPage(page string) {
	if err := a.config.Show(client.Destination{Page: page}); err != nil {
		slog.Warn("could not open the window", "error", err)
	}
}

// desktops is the [crew.Observer] that ends a Thread's calls on its Screen and on the Host.
type desktops struct {
	crew.Indifferent
	screens *computer.Computer
	gate    *host.Gate
}

func (d desktops) Stopped(thread store.Thread) {
	d.screens.Forget(thread.Bot, thread.ID)
	d.gate.Stop(thread.ID)
}

func (d desktops) Pausing() { d.gate.Interrupt() }
