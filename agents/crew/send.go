package crew

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// MaxMessageSize is the most text, in bytes, that a Message may hold. Anything longer should be attached.
const MaxMessageSize = 4 << 20

const titleLength = 60

// Outgoing is a Message that has yet to be sent.
type Outgoing struct {
	// Bot is a name or an id. Without a Thread, the Message starts a new one.
	Bot, Thread string
	Text        string
	// Files are the absolute paths of files to attach.
	Files []string
}

// Send queues a Message, which is safely on disk when Send returns. During a Turn it steers the Bot if the
// Agent can; otherwise it waits for the next.
func (c *Crew) Send(outgoing Outgoing) (store.Message, error) {
	if len(outgoing.Text) > MaxMessageSize {
		return store.Message{}, i18n.Errorf("A Message can hold at most %d MB of text. Attach it as a file instead.", MaxMessageSize>>20)
	}
	text := tidyText(outgoing.Text)
	if text == "" && len(outgoing.Files) == 0 {
		return store.Message{}, i18n.Errorf("The Message is empty.")
	}
	thread, err := c.destination(outgoing)
	if err != nil {
		return store.Message{}, err
	}
	attachments, err := c.attach(thread.ID, outgoing.Files)
	if err != nil {
		return store.Message{}, err
	}
	if thread.Title == "" {
		firstLine, _, _ := strings.Cut(text, "\n")
		if text == "" {
			firstLine = attachments[0].Name
		}
		thread.Title = excerpt(firstLine, titleLength)
	}

	message, err := c.config.Store.Enqueue(thread, text, attachments)
	if err != nil {
		store.DiscardAttachments(attachments...)
		return store.Message{}, i18n.Errorf("The Message could not be saved, so it was not sent: %w", err)
	}
	c.Announce(Change{Kind: ThreadChanged, Bot: thread.Bot, Thread: thread.ID})
	c.wake(thread)
	return message, nil
}

// destination returns the Thread that a Message goes to, which may not be stored yet.
func (c *Crew) destination(outgoing Outgoing) (store.Thread, error) {
	bot, err := c.FindBot(outgoing.Bot)
	if err != nil || outgoing.Thread == "" {
		return store.Thread{ID: store.NewThreadID(), Bot: bot.ID, Folder: c.config.Workspace}, err
	}
	thread, err := c.FindThread(outgoing.Thread)
	if err == nil && thread.Bot != bot.ID {
		err = i18n.Errorf("Thread %s does not belong to %s.", thread.ID, bot.Name)
	}
	return thread, err
}

// Continue asks the Bot to take up a Turn that was cut short.
func (c *Crew) Continue(threadID string) error {
	thread, err := c.FindThread(threadID)
	if err == nil {
		_, err = c.Send(Outgoing{Bot: thread.Bot, Thread: thread.ID, Text: i18n.T("Continue where you left off.")})
	}
	return err
}

// Outcome is how the Turn of a Message ended.
type Outcome struct {
	// State is done, failed or stopped.
	State store.TurnState
	// Text is all that the Bot said in the Turn.
	Text string
	// Fault is the notice that explains a failure, with its details.
	Fault string
}

// Wait waits until the Turn that takes a Message has ended, or until a Stop holds the Message back.
func (c *Crew) Wait(ctx context.Context, message store.Message) (Outcome, error) {
	changes := c.Subscribe()
	defer changes.Close()
	for look := true; ; {
		if look {
			if outcome, err := c.outcome(message.ID); err != nil || outcome.State != "" {
				return outcome, err
			}
		}
		select {
		case <-ctx.Done():
			return Outcome{}, context.Cause(ctx)
		case <-changes.Ready():
		}
		look = false
		for _, change := range changes.Take() {
			if change.Kind == StoreFailed && change.Thread == message.Thread {
				return Outcome{State: store.TurnFailed, Fault: change.Text}, nil
			}
			look = look || change.Kind == Lagged || change.Kind == BotChanged || change.Kind == ThreadChanged && change.Thread == message.Thread
		}
	}
}

// outcome has no State while there is still something to wait for.
func (c *Crew) outcome(messageID int64) (Outcome, error) {
	message, err := c.Message(messageID)
	if errors.Is(err, store.ErrNotFound) || message.Held {
		return Outcome{State: store.TurnStopped}, nil
	}
	if err != nil || message.Turn == 0 {
		return Outcome{}, err
	}
	turn, err := c.Turn(message.Turn)
	if err != nil || turn.State == store.TurnRunning {
		return Outcome{}, err
	}
	entries, err := c.TurnEntries(turn.ID)
	outcome := Outcome{State: turn.State}
	if turn.State == store.TurnInterrupted {
		outcome.State = store.TurnStopped
	}
	var said []string
	for _, entry := range entries {
		switch {
		case entry.Kind == store.TextEntry:
			said = append(said, entry.Text)
		case entry.Kind == store.NoticeEntry && turn.State == store.TurnFailed:
			body, failure := c.Body(entry.ID)
			outcome.Fault, err = strings.TrimSpace(entry.Text+"\n"+body.Details), cmp.Or(err, failure)
		}
	}
	outcome.Text = strings.Join(said, "\n\n")
	return outcome, err
}
