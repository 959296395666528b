package app

import (
	"context"
	"log/slog"
	"sync"

	"omacrew/computer/host/awake"
	"omacrew/computer/host/scope"
	"omacrew/computer/process"
	"omacrew/store"
)

// enterScope comes before any child is started. Without systemd, all runs where the app was started.
func (a *App) enterScope() error {
	manager, err := scope.Connect(context.Background(), a.config.Session())
	if err != nil {
		slog.Info("Bots have no limits on memory or the processor", "error", err)
		return nil
	}
	a.onClose(manager.Close)
	if err := manager.MoveApp(); err != nil {
		slog.Warn("could not move into a scope of our own", "error", err)
	}
	a.onClose(process.UseScopes(manager))
	a.scopes = manager
	return nil
}

// limitBots keeps the ceiling on the Bots' memory in step with its setting.
func (a *App) limitBots() error {
	if a.scopes == nil {
		return nil
	}
	return a.Prefs.Follow(func(settings store.Settings) error {
		if err := a.scopes.Limit(settings.BotMemoryBytes()); err != nil {
			slog.Warn("could not limit the Bots' memory", "error", err)
		}
		return nil
	})
}

func (a *App) stayAwake() error {
	ctx, cancel := context.WithCancel(context.Background())
	var following sync.WaitGroup
	following.Go(func() { awake.Run(ctx, a.database, a.events, a.config.Session) })
	a.onClose(func() {
		cancel()
		following.Wait()
	})
	return nil
}
