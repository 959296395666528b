package services

import (
	"context"

	"omacrew/agents/grant"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/ui/plugins/recipients"
)

// Services is what the tab and its dialog need of the app.
type Services struct {
	Accounts interface {
		// Providers never waits.
		Providers() []providers.Provider
		// Accounts never waits.
		Accounts() []accounts.Account
		Where(ctx context.Context) string
		SignIn(ctx context.Context, actor grant.Actor, wish accounts.SignIn) (accounts.Account, error)
		Remove(id int64, services ...string) (accounts.Revocation, error)
	}

	Recipients recipients.Services
}
