package team

import (
	"omacrew/agents/grant"
	"omacrew/agents/team"
	"omacrew/store"
	"omacrew/ui/receipt"
)

// Services is what a [Page] needs of the app.
type Services struct {
	Store interface {
		BotSummaries() ([]store.BotSummary, error)
		BotsWithIDs(ids []string) ([]store.Bot, error)
		Settings() (store.Settings, error)
		Workers(limit int) ([]store.Worker, error)
		Projects(lead string) ([]store.Project, error)
		Chains(limit int) ([]store.Chain, error)
		Actions(limit int) ([]store.Action, error)
		SpendingSince(day string) ([]store.Spending, error)
		UnattendedOn(day string) (store.Unattended, error)
	}
	Checkouts interface {
		Kept() ([]store.Checkout, error)
		Discard(path string) error
	}
	Crew interface {
		StopThread(id string) error
	}
	Chains interface {
		ResumeChain(actor grant.Actor, id int64) error
		StopChain(id int64) error
	}
	Workers interface {
		// HealthOf never waits.
		HealthOf(worker store.Worker) team.Health
	}
	Receipt receipt.Services
}
