package sidebar

import (
	"omacrew/computer"
	"omacrew/store"
	"omacrew/ui/manage"
)

// Services is what a [Sidebar] needs of the app.
type Services struct {
	Store interface {
		BotsAndGroups() ([]store.BotSummary, error)
		RecentThreads(bot string, limit int) ([]store.Thread, error)
		PinnedThreads(bot string) ([]store.Thread, error)
		ArchivedThreads(bot string, limit int) ([]store.Thread, error)
		Failures() (int, error)
		AsWorker(bot string) (worker store.Worker, isWorker bool, err error)
		Workers(limit int) ([]store.Worker, error)
	}
	Inbox interface {
		Requests() ([]store.Request, error)
	}
	Workspace interface {
		ProjectName(folder string) string
	}
	Computer interface {
		Screens() []computer.State
	}

	Manage manage.Services
}
