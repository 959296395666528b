package review

import (
	"context"
	"omacrew/agents/grant"

	"omacrew/agents/workspace/changes"
	"omacrew/agents/workspace/diff"
	"omacrew/store"
	"omacrew/ui/decide"
)

// Services is what the views of this package need of the app.
type Services struct {
	Reviews interface {
		Scopes(ctx context.Context, thread string, turn int64) ([]changes.Scope, error)
		Review(ctx context.Context, scope changes.Scope) (changes.Review, error)
		Versions(ctx context.Context, base string, file store.ChangedFile) (before, after diff.Version, err error)
		Results(review changes.Review) []changes.File
	}
	Store interface {
		Thread(id string) (store.Thread, error)
	}
	Opinions interface {
		Reviewers(turn int64) ([]store.Bot, error)
		Ask(ctx context.Context, actor grant.Actor, work store.Work, reviewer string) (store.Message, error)
	}
	Decide decide.Services
}
