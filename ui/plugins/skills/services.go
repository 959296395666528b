package skills

import (
	"context"

	"omacrew/agents/grant"
	"omacrew/agents/plugins/skills"
	"omacrew/ui/plugins/recipients"
)

// Services is what the tab needs of the app.
type Services struct {
	Skills interface {
		Installed() ([]skills.Entry, error)
		Own() []skills.Entry
		Search(ctx context.Context, query string) (skills.Results, error)
		Inspect(ctx context.Context, from, choice string) (*skills.Preview, error)
		Has(name string) bool
		Install(actor grant.Actor, preview *skills.Preview) (skills.Entry, error)
		SetEnabled(actor grant.Actor, name string, enabled bool) error
		Update(ctx context.Context, actor grant.Actor, name string) (entry skills.Entry, changed bool, err error)
		Remove(name string) error
	}

	Recipients recipients.Services
}
