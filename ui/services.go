package ui

import (
	"context"

	"omacrew/agents/grant"
	"omacrew/computer/host/integration"
	"omacrew/store"
	"omacrew/ui/desktop"
	"omacrew/ui/manage"
	"omacrew/ui/morning"
	"omacrew/ui/plugins"
	"omacrew/ui/preferences"
	"omacrew/ui/quickask"
	"omacrew/ui/schedules"
	"omacrew/ui/screen"
	"omacrew/ui/search"
	"omacrew/ui/setup"
	"omacrew/ui/sidebar"
	"omacrew/ui/team"
	"omacrew/ui/thread"
	"omacrew/ui/view"
)

// Services is what the windows need of the app, and then what each of their panes does. [LocalServices] fills it in.
type Services struct {
	Store interface {
		BotSummaries() ([]store.BotSummary, error)
		BotsAndGroups() ([]store.BotSummary, error)
		Thread(id string) (store.Thread, error)
		RecentThreads(bot string, limit int) ([]store.Thread, error)
		LatestThread(bot, folder string, running bool) (store.Thread, error)
		Settings() (store.Settings, error)
		News(limit int) ([]store.News, error)
		MissedRuns(limit int) ([]store.MissedRun, error)
		RunningTurns() ([]store.Turn, error)
	}
	Prefs interface {
		EditSettings(actor grant.Actor, edit func(*store.Settings)) (store.Settings, error)
	}
	Inbox interface {
		Requests() ([]store.Request, error)
	}
	Crew interface {
		// Paused never waits.
		Paused() bool
		SetPaused(actor grant.Actor, paused bool) error
	}
	Roster interface {
		DefaultAgent() string
		ProbeNeeded(ctx context.Context)
	}
	Host interface {
		// InputHolder never waits.
		InputHolder() string
	}
	Integration interface {
		Add(ctx context.Context, actor grant.Actor, names ...string) ([]integration.State, error)
		LoginOfferDue() (bool, error)
		TakeLoginOffer() (bool, error)
	}

	View        view.Services
	Sidebar     sidebar.Services
	Thread      thread.Services
	QuickAsk    quickask.Services
	Morning     morning.Services
	Team        team.Services
	Schedules   schedules.Services
	Wall        screen.WallServices
	Desktop     desktop.Services
	Search      search.Services
	Manage      manage.Services
	Setup       setup.Services
	Preferences preferences.Services
	Plugins     plugins.Services
}
