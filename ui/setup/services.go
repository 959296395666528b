package setup

import (
	"context"

	"omacrew/agents"
	"omacrew/agents/grant"
	"omacrew/agents/roster"
)

// Services is what the views need of the app.
type Services struct {
	Roster interface {
		Agents() []roster.Info
		ProbeAgents(ctx context.Context, ids ...string) []roster.Info
		InstallAgent(ctx context.Context, id string) error
		CancelInstall(id string) error
		InTerminal(command []string) ([]string, error)
		AddAgent(ctx context.Context, actor grant.Actor, name string, command []string) (roster.Info, error)
		RemoveAgent(id string) error
		RemoveSignIn(ctx context.Context, id, name string) (roster.Info, error)
		SetAgentPath(ctx context.Context, actor grant.Actor, id, path string) error
		SetEndpoint(ctx context.Context, actor grant.Actor, id string, endpoint agents.Endpoint) error
		EditEndpoint(ctx context.Context, actor grant.Actor, id string, edit func(*agents.Endpoint) error) error
	}
	App interface {
		// ControlCommand never waits.
		ControlCommand() []string
	}
}
