package morning

import (
	"omacrew/agents/bots"
	"omacrew/agents/grant"
	"omacrew/agents/news"
	"omacrew/store"
	"omacrew/ui/inbox"
	"omacrew/ui/prose/folders"
)

// Services is what a [Page] needs of the app.
type Services struct {
	Store interface {
		news.Store
		Bot(nameOrID string) (store.Bot, error)
		Reply(turn int64) (string, error)
	}
	Inbox interface {
		Requests() ([]store.Request, error)
	}
	Crew interface {
		// Paused never waits.
		Paused() bool
	}
	Threads interface {
		SetMark(mark store.Mark, on bool, ids ...string) error
		ForgetMissedRuns(schedules ...int64) error
	}
	Messages interface {
		Send(actor grant.Actor, outgoing bots.Outgoing) (store.Message, error)
		TakeOffer(thread string, offer store.Offer) error
	}

	Workspace folders.Source

	Cards inbox.Services
}
