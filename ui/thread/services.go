package thread

import (
	"context"
	"omacrew/ui/course"
	"omacrew/ui/prose/folders"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/crew"
	"omacrew/agents/grant"
	"omacrew/agents/roster"
	"omacrew/agents/workspace"
	"omacrew/agents/workspace/changes"
	"omacrew/computer"
	"omacrew/store"
	"omacrew/ui/composer"
	"omacrew/ui/inbox"
	"omacrew/ui/manage"
	"omacrew/ui/receipt"
	"omacrew/ui/review"
	"omacrew/ui/screen"
	"omacrew/ui/setup"
)

// Services is what a [Pane] needs of the app.
type Services struct {
	Store interface {
		Bot(nameOrID string) (store.Bot, error)
		Thread(id string) (store.Thread, error)
		MemberThreads(thread string) ([]store.Thread, error)
		Queue(thread string) ([]store.Message, error)
		Leading(thread string) (int, error)
		AsWorker(bot string) (worker store.Worker, isWorker bool, err error)
	}
	Inbox interface {
		Requests() ([]store.Request, error)
	}
	Crew interface {
		// Paused never waits.
		Paused() bool
		Live(thread string) crew.Live
		StopThread(id string) error
	}
	Budget interface {
		CarryOnAtReset(thread string, on bool) error
		EndStandIn(thread string) error
	}
	Bots interface {
		EditBot(actor grant.Actor, nameOrID string, edit func(*store.Bot)) (store.Bot, error)
	}
	Threads interface {
		Selectors(bot store.Bot, thread store.Thread) []agents.Selector
		Select(actor grant.Actor, thread string, edit func(*choices.Selection)) error
		MarkRead(id string) error
		MoveThread(actor grant.Actor, id, typed string) error
		SetMoreFolders(actor grant.Actor, thread string, typed []string) error
	}
	Messages interface {
		Compact(thread string) (store.Message, error)
		TakeOffer(thread string, offer store.Offer) error
	}
	Roster interface {
		Agent(id string) (roster.Info, error)
	}
	Workspace interface {
		folders.Source
		// Shared never waits.
		Shared() string
		// DefaultFolder never waits.
		DefaultFolder(bot store.Bot) string
		Branch(ctx context.Context, folder string) workspace.Branch
	}
	Reviews interface {
		Files(ctx context.Context, thread string) ([]changes.File, error)
	}
	Computer interface {
		// HasScreen never waits.
		HasScreen(bot string) bool
		// State never waits.
		State(bot string) computer.State
	}
	Entries Entries

	Composer composer.Services
	Course   course.Services
	Cards    inbox.Services
	Screen   screen.Services
	Replay   screen.ReplayServices
	Review   review.Services
	Receipt  receipt.Services
	Manage   manage.Services
	Setup    setup.Services
}

// Entries is what the transcript reads.
type Entries interface {
	Entry(id int64) (store.Entry, error)
	EntriesBefore(thread string, before int64, limit int) ([]store.Entry, error)
	EntriesAfter(thread string, after int64, limit int) ([]store.Entry, error)
	TextsBefore(thread string, from, before int64, limit int) ([]store.Entry, error)
	Body(entry int64) (store.Body, error)
	OutputEnd(entry int64, bytes int) (string, error)
	LastFrame(entry int64) (string, error)
}
