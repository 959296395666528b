package inbox

import (
	"omacrew/agents/grant"
	"omacrew/store"
	"omacrew/ui/setup"
)

// Services is what [Cards] and a [Strip] need of the app.
type Services struct {
	Inbox interface {
		Approve(actor grant.Actor, request store.Request) error
		ApproveAs(actor grant.Actor, request store.Request, option string) error
		Choose(actor grant.Actor, request store.Request, chosen []string, typed string) error
		Reject(request store.Request) error
	}

	Setup setup.Services
}

// PageServices is what a [Page] needs of the app.
type PageServices struct {
	Store interface {
		News(limit int) ([]store.News, error)
		MissedRuns(limit int) ([]store.MissedRun, error)
	}
	Inbox interface {
		Requests() ([]store.Request, error)
	}
	Crew interface {
		// Paused never waits.
		Paused() bool
	}
	Threads interface {
		MarkAllRead() error
	}
	Messages interface {
		TakeOffer(thread string, offer store.Offer) error
	}

	Cards Services
}
