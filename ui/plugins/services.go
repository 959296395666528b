package plugins

import (
	"context"

	"omacrew/agents/grant"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/mcpconfig"
	"omacrew/ui/plugins/recipients"
	servicetab "omacrew/ui/plugins/services"
	"omacrew/ui/plugins/skills"
	"omacrew/ui/plugins/slack"
)

// Services is what a [Dialog] needs of the app.
type Services struct {
	Plugins interface {
		// Servers never waits.
		Servers() []plugins.Server
		Where(ctx context.Context) string
		Vet(server mcpconfig.Server) error
		Add(ctx context.Context, actor grant.Actor, server mcpconfig.Server) (id string, err error)
		Edit(ctx context.Context, actor grant.Actor, id string, edit func(*mcpconfig.Server)) error
		Import(ctx context.Context, actor grant.Actor, text string) ([]plugins.Imported, error)
		NewIn(text string) (names []string, err error)
		SetEnabled(actor grant.Actor, id string, enabled bool) error
		Check(id string) error
		Remove(ctx context.Context, id string) (accounts.Revocation, error)
	}

	Recipients recipients.Services
	Skills     skills.Services
	Accounts   servicetab.Services
	Slack      slack.Services
}
