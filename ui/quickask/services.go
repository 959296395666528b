package quickask

import (
	"omacrew/store"
	"omacrew/ui/composer"
	"omacrew/ui/inbox"
	"omacrew/ui/prose/folders"
)

// Services is what a [Window] needs of the app.
type Services struct {
	Store interface {
		BotSummaries() ([]store.BotSummary, error)
		Draft(at store.Place) (store.Draft, error)
		Thread(id string) (store.Thread, error)
		Queue(thread string) ([]store.Message, error)
		RequestsIn(thread string) ([]store.Request, error)
		EntriesAfter(thread string, after int64, limit int) ([]store.Entry, error)
	}
	Crew interface {
		// Paused never waits.
		Paused() bool
		StopThread(id string) error
	}
	Threads interface {
		MarkRead(id string) error
	}
	Workspace interface {
		folders.Source
		// DefaultFolder never waits.
		DefaultFolder(bot store.Bot) string
	}

	Composer composer.Services
	Cards    inbox.Services
}
