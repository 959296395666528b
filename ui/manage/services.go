package manage

import (
	"context"

	"omacrew/agents/bots"
	"omacrew/agents/grant"
	"omacrew/agents/plugins"
	"omacrew/agents/roster"
	"omacrew/agents/workspace"
	"omacrew/store"
	"omacrew/ui/setup"
)

// Services is what the dialogs and [Actions] need of the app.
type Services struct {
	Store interface {
		Memory(bot string) (string, error)
		BotSummaries() ([]store.BotSummary, error)
	}
	Bots interface {
		CreateBot(actor grant.Actor, bot store.Bot) (store.Bot, error)
		EditBot(actor grant.Actor, nameOrID string, edit func(*store.Bot)) (store.Bot, error)
		EditBotWith(actor grant.Actor, nameOrID string, consent bots.Consent, edit func(*store.Bot)) (store.Bot, error)
		DuplicateBot(actor grant.Actor, nameOrID string, edit func(*store.Bot)) (store.Bot, error)
		SetAvatar(nameOrID string, png []byte) (store.Bot, error)
		DeleteBot(nameOrID string) (store.Bot, error)
		DeleteThreads(ids ...string) (int, error)
		DeleteThread(id string) error
	}
	Groups interface {
		CreateGroup(actor grant.Actor, group store.Bot) (store.Bot, error)
		EditGroup(actor grant.Actor, nameOrID string, edit func(*store.Bot)) (store.Bot, error)
		DeleteGroup(nameOrID string) (store.Bot, error)
	}
	Threads interface {
		Export(thread string) (string, error)
		SetMark(mark store.Mark, on bool, ids ...string) error
		RenameThread(id, typed string) error
	}
	History interface {
		NativeSessions(ctx context.Context, bot, folder string) ([]bots.NativeSession, error)
		ResumeNativeSession(ctx context.Context, actor grant.Actor, bot, folder, id string) (store.Thread, error)
		DeleteNativeSession(ctx context.Context, bot, folder, id string) error
	}
	Memories interface {
		SaveMemory(bot, base, edited string) (string, error)
	}
	Plugins interface {
		// Offerings never waits.
		Offerings() plugins.Offerings
	}
	Roster interface {
		Agents() []roster.Info
		DefaultAgent() string
		ProbeAgents(ctx context.Context, ids ...string) []roster.Info
	}
	Workspace interface {
		// Shared never waits.
		Shared() string
		// DefaultFolder never waits.
		DefaultFolder(bot store.Bot) string
		Folders(ctx context.Context) (workspace.Folders, error)
	}

	Setup setup.Services
}
