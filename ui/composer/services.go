package composer

import (
	"context"
	"io"
	"omacrew/agents/workspace/paths"

	"omacrew/agents"
	"omacrew/agents/bots"
	"omacrew/agents/grant"
	"omacrew/store"
)

// Services is what a [Composer] needs of the app.
type Services struct {
	Store interface {
		Settings() (store.Settings, error)
		Draft(at store.Place) (store.Draft, error)
		SentTexts(bot, thread string, limit int) ([]string, error)
	}
	Workspace interface {
		Origin(folder string) string
		UnknownMention(group store.Bot, folder, text string) string
		Paths(ctx context.Context, folders ...string) paths.Index
	}
	Drafts interface {
		OpenDraft(at store.Place) (store.Draft, error)
		SaveDraft(at store.Place, text string, cursor int) error
		SetDraftFolder(actor grant.Actor, at store.Place, typed string) error
		AttachFile(at store.Place, path string) error
		Attach(at store.Place, name string, content io.Reader) error
		Detach(attachment store.Attachment) error
		Commands(ctx context.Context, bot, folder string) ([]agents.Command, error)
	}
	Messages interface {
		Send(actor grant.Actor, outgoing bots.Outgoing) (store.Message, error)
		EditMessage(id int64, typed string) error
		RemoveMessage(id int64) error
		ReleaseQueue(thread string) error
	}
}
