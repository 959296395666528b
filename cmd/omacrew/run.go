package main

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"sync"

	"omacrew/agents/app"
	"omacrew/agents/control/client"
	"omacrew/data"
	"omacrew/resources/i18n"
	"omacrew/ui"
	"omacrew/ui/avatar"
	"omacrew/ui/launcher"
	"omacrew/ui/tray"
)

// run is the life of the app, which holds the lock.
func run(ctx context.Context, paths client.Paths, o options) error {
	ctx, end := context.WithCancelCause(ctx)
	quit := func() { end(nil) }
	defer quit()
	if err := startLog(paths); err != nil {
		return err
	}
	crashReport, err := catchCrashes(paths)
	if err != nil {
		slog.Warn("a crash would leave no report", "error", err)
	}
	findSession := joinSession(o.headless)
	relay, err := client.Sibling("omacrewctl")
	if err != nil {
		return i18n.Errorf("The program omacrewctl is neither beside omacrew nor on PATH. Install Omacrew again.")
	}

	window := ui.New(o.headless)
	running, err := app.Start(app.Config{
		Paths:      paths,
		Env:        os.Environ(),
		Relay:      relay,
		Session:    findSession,
		Show:       window.Show,
		Quit:       quit,
		Restart:    func() { end(errRestart) },
		Browse:     launcher.Open,
		DrawAvatar: avatar.Draw,
	})
	if err != nil {
		return err
	}
	defer running.Close()
	defer window.Close() // so that no part waits for a window that will not come

	icons, err := data.UnpackIcons(paths.Runtime)
	if err != nil {
		return err
	}
	trayIcon := tray.New(tray.Config{
		Store: running.Store, Bus: running.Bus, Crew: running.Crew, Desktop: running.Host, App: running.Control,
		Session: findSession, IconDir: icons,
		Quit: func() { window.AskToQuit(running.Store.RunningTurns, quit) },
	})
	if !o.headless {
		onDesktop := presence{
			app: running, tray: trayIcon, session: findSession, inView: window.InView, crashReport: crashReport,
		}
		defer onDesktop.start(ctx, o)()
	}

	var resting sync.WaitGroup
	resting.Go(func() { returnMemoryAtRest(ctx, running) })
	defer resting.Wait()
	defer quit()

	opened := make(chan error, 1)
	go func() { opened <- openFirstWindow(running, o, quit) }()
	window.Run(ctx, ui.Config{
		Services: ui.LocalServices(running, paths.Runtime),
		Version:  client.Version,
		Banner:   os.Getenv("OMACREW_BANNER"),
		IconDir:  icons,
		HasTray:  trayIcon.Hosted,
		Quit:     quit,
	})
	if err := <-opened; err != nil || !errors.Is(context.Cause(ctx), errRestart) {
		return err
	}
	return errRestart
}

// openFirstWindow ends the app if it cannot show what it was started for.
func openFirstWindow(running *app.App, o options, quit func()) error {
	if !o.wantsWindow() {
		return nil
	}
	if err := running.Control.Open(o.to); err != nil {
		quit()
		return openError{err}
	}
	return nil
}
