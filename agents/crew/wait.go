package crew

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"omacrew/store"
)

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
	if errors.Is(err, store.ErrNotFound) { // the Thread has just been deleted
		return Outcome{State: store.TurnStopped}, nil
	}
	if err != nil || turn.State == store.TurnRunning {
		return Outcome{}, err
	}
	return c.outcomeOf(turn)
}

func (c *Crew) outcomeOf(turn store.Turn) (Outcome, error) {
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
