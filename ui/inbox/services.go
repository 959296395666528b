package inbox

import (
	"omacrew/agents/grant"
	"omacrew/computer"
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
	Computer interface {
		// State never waits.
		State(bot string) computer.State
	}

	Setup setup.Services
}
