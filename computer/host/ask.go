package host

import (
	"context"
	"log/slog"
	"time"

	"omacrew/computer/host/notification"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// ask returns nil only if the person approves. Their time includes the wait for another client's Request.
func (c *call) ask(ctx context.Context, details string) error {
	g := c.gate
	if err := c.note(store.CallWaiting); err != nil {
		return err
	}
	c.client.asking.Add(1)
	defer c.client.asking.Add(-1)
	g.input.yield(c.client) // or the person could not approve
	ctx, cancel := context.WithTimeoutCause(ctx, g.config.AskTimeout, unanswered())
	defer cancel()
	select {
	case g.asking <- struct{}{}:
		defer func() { <-g.asking }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	g.notify(
		ctx,
		notification.Note{Title: i18n.Sprintf("%s wants to use your desktop", c.line.Client), Body: c.line.Summary},
		g.config.ShowRequests,
	)
	deadline, _ := ctx.Deadline() // it has one
	approved, err := g.config.Person.AskAboutHost(ctx, store.Request{
		Bot: c.client.Bot, Thread: c.client.Thread, BotName: c.line.Client, Summary: c.line.Summary, Details: details,
		About: deadline.UnixMilli(),
	})
	if err == nil && !approved {
		return rejected()
	}
	return err
}

// noteLife bounds a notification on a server that lets none expire.
const noteLife = 5 * time.Minute

// notify shows a Note for as long as ctx lasts. Its urgency is normal, so Do Not Disturb holds it back, and it has
// no button: a click only opens the window.
func (g *Gate) notify(ctx context.Context, note notification.Note, open func()) {
	note.Urgency, note.Open = notification.Normal, i18n.T("Open")
	g.notices.Go(func() {
		shown, err := notification.Show(g.life, g.config.Session(), note)
		if err != nil {
			slog.Info("could not show a notification", "error", err)
			return
		}
		ctx, cancel := context.WithTimeout(ctx, noteLife)
		defer cancel()
		defer shown.Close()
		defer shown.Withdraw()
		if choice, _ := shown.Choice(ctx); choice == notification.Clicked {
			open()
		}
	})
}
