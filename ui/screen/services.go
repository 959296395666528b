package screen

import (
	"context"
	"image"
	"net"

	"omacrew/agents/grant"
	"omacrew/computer"
	"omacrew/store"
)

// Services is what a [Pane] needs of the app.
type Services struct {
	Computer interface {
		// HasScreen never waits.
		HasScreen(bot string) bool
		// State never waits.
		State(bot string) computer.State
		Missing() (packages []string)
		View(ctx context.Context, bot string) (net.Conn, error)
		TakeControl(ctx context.Context, bot string, copied func(text string)) (*computer.Control, error)
		HandBack(actor grant.Actor, bot string) error
		OpenBrowser(ctx context.Context, bot, thread, address string) error
		Release(bot string)
	}
}

// WallServices is what a [Wall] needs of the app.
type WallServices struct {
	Store interface {
		BotSummaries() ([]store.BotSummary, error)
	}
	Computer interface {
		Screens() []computer.State
		Thumbnails(ctx context.Context, bot string, width int, show func(*image.RGBA)) error
	}
}

// ReplayServices is what a [Replay] and the recent frames of a [Pane] need of the app.
type ReplayServices struct {
	Store interface {
		Entry(id int64) (store.Entry, error)
		Frames(turn int64) ([]store.Frame, error)
		RecentFrames(thread string, limit int) ([]store.Frame, error)
	}
}
