package course

import (
	"context"

	"omacrew/agents/fork"
	"omacrew/agents/grant"
)

// Services is what [Dialogs] and a [Terminal] need of the app.
type Services struct {
	Forks interface {
		Preview(ctx context.Context, request fork.Request) (fork.Preview, error)
		Fork(ctx context.Context, actor grant.Actor, request fork.Request) (fork.Result, error)
	}
	Crew interface {
		StopThread(id string) error
	}
	Terminals interface {
		Check(thread string) error
		TakeBack(thread string) error
	}
}
