package preferences

import (
	"context"

	"omacrew/agents/backup"
	"omacrew/agents/disk"
	"omacrew/agents/grant"
	"omacrew/computer/host/integration"
	"omacrew/store"
	"omacrew/store/setting"
	"omacrew/ui/passwords"
)

// Services is what the dialog needs of the app.
type Services struct {
	Store interface {
		Settings() (store.Settings, error)
	}
	Prefs interface {
		Apply(actor grant.Actor, edit setting.Edit) (store.Settings, error)
	}
	Disk interface {
		Uses() []disk.Use
		Clear(name string) error
	}
	Backups interface {
		BackUp(ctx context.Context, path string, small bool) (backup.Made, error)
		Restore(ctx context.Context, actor grant.Actor, path string) (backup.Restored, error)
		// Progress never waits.
		Progress() (done, total int64)
	}
	Passwords   passwords.Services
	Integration interface {
		List() []integration.State
		Add(ctx context.Context, actor grant.Actor, names ...string) ([]integration.State, error)
		Remove(ctx context.Context, names ...string) ([]integration.State, error)
	}
}
