package app

import (
	"context"
	"path/filepath"

	"omacrew/agents/alarm"
	"omacrew/agents/backup"
	"omacrew/agents/control/client"
	"omacrew/agents/disk"
	"omacrew/agents/inbox"
	"omacrew/agents/plugins/secrets"
	"omacrew/store"
	"omacrew/store/bus"
)

func newVault(paths client.Paths) *secrets.Vault {
	return secrets.New(filepath.Join(paths.Data, "secrets.json"))
}

func (a *App) startBackups() error {
	paths := a.config.Paths
	a.Backups = backup.New(backup.Config{
		DataDir: paths.Data, Home: a.variable("HOME"), Vault: a.vault, Bus: a.Bus, Restart: a.config.Restart,
	})
	a.Disk = disk.New(
		disk.Config{Store: a.database, Snapshots: a.Changes.Keeper, Bus: a.Bus, Data: paths.Data, State: paths.State},
	)
	a.Inbox.Handle(
		store.Restored,
		func(request store.Request, _ inbox.Response) error { return a.Inbox.Withdraw(request) },
	)
	clock, err := alarm.New()
	if err != nil {
		return err
	}
	a.onClose(backup.StartDaily(a.Store, clock).Close)
	return nil
}

// Restore restores a backup without starting the app, which a damaged database would not allow. The caller holds the
// lock on the data folder.
func Restore(ctx context.Context, paths client.Paths, home, file string) (backup.Restored, error) {
	backups := backup.New(backup.Config{DataDir: paths.Data, Home: home, Vault: newVault(paths), Bus: &bus.Bus{}})
	restored, err := backups.Stage(ctx, file)
	if err != nil {
		return restored, err
	}
	database, err := store.Open(paths.Data)
	if err != nil {
		return restored, err
	}
	return restored, database.Close()
}
