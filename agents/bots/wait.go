package bots

import (
	"context"
	"errors"
	"slices"
	"strings"

	"omacrew/store"
	"omacrew/store/bus"
)

// Outcome is how a Turn ended.
type Outcome struct {
	// State is done, failed or stopped.
	State store.TurnState
	// Text is all that the Bot said in the Turn.
	Text string
	// Fault is the notice that explains a failure, with its details.
	Fault string
}

// Wait waits until the Turn that takes a Message has ended, or until a Stop holds the Message back.
func (m *Messages) Wait(ctx context.Context, message store.Message) (Outcome, error) {
	events := m.config.Bus.Subscribe(bus.BotChanged, bus.ThreadChanged, bus.StoreFailed)
	defer events.Close()
	changed := true
	for {
		if changed {
			outcome, over, err := m.outcomeSoFar(message.ID)
			if err != nil || over {
				return outcome, err
			}
		}
		select {
		case <-ctx.Done():
			return Outcome{}, context.Cause(ctx)
		case <-events.Ready():
		}
		changed = false
		for _, event := range events.Take() {
			if event.Kind == bus.StoreFailed && store.ShownThread(event.Thread) == store.ShownThread(message.Thread) {
				return Outcome{State: store.TurnFailed, Fault: event.Text}, nil
			}
			if event.Concerns(bus.BotChanged) || event.Thread == message.Thread {
				changed = true
			}
		}
	}
}

func (m *Messages) outcomeSoFar(messageID int64) (outcome Outcome, over bool, err error) {
	message, err := m.config.Store.Message(messageID)
	if errors.Is(err, store.ErrNotFound) || message.Held {
		return Outcome{State: store.TurnStopped}, true, nil
	}
	if err != nil || message.Turn == 0 {
		return Outcome{}, false, err
	}
	turn, err := m.config.Store.Turn(message.Turn)
	if errors.Is(err, store.ErrNotFound) { // the Thread has just been deleted
		return Outcome{State: store.TurnStopped}, true, nil
	}
	if err != nil || turn.State == store.TurnRunning {
		return Outcome{}, false, err
	}
	if turn.GaveWay { // so the answer is that of the Turn which has all its Workers' results
		var pending bool
		turn, pending, err = m.config.Store.FollowUp(turn.ID)
		if err != nil || pending || turn.State == store.TurnRunning {
			return Outcome{}, false, err
		}
		if turn.GaveWay { // they were stopped
			turn.State = store.TurnStopped
		}
	}
	outcome, err = m.OutcomeOf(turn)
	return outcome, true, err
}

// OutcomeOf sums up a Turn that has ended.
func (m *Messages) OutcomeOf(turn store.Turn) (Outcome, error) {
	entries, err := m.config.Store.TurnEntries(turn.ID)
	if err != nil {
		return Outcome{}, err
	}
	outcome := Outcome{State: turn.State}
	if turn.State == store.TurnInterrupted {
		outcome.State = store.TurnStopped
	}
	var said []store.Entry
	for _, entry := range entries {
		if entry.Kind == store.TextEntry {
			said = append(said, entry)
		}
		// In a round, others may have gone on after the member that failed.
		isFault := entry.Kind == store.NoticeEntry && (entry.Member == "" || entry.State == store.EntryFailed)
		if isFault && turn.State == store.TurnFailed {
			body, err := m.config.Store.Body(entry.ID)
			if err != nil {
				return Outcome{}, err
			}
			outcome.Fault = strings.TrimSpace(underName(entry) + "\n" + body.Details)
		}
	}
	outcome.Text = joinTexts(said)
	return outcome, nil
}

// joinTexts names the members of a Group only if several have spoken.
func joinTexts(said []store.Entry) string {
	hasSeveral := slices.ContainsFunc(said, func(entry store.Entry) bool { return entry.Thread != said[0].Thread })
	var texts []string
	for i, entry := range said {
		if hasSeveral && (i == 0 || entry.Thread != said[i-1].Thread) {
			entry.Text = underName(entry)
		}
		texts = append(texts, entry.Text)
	}
	return strings.Join(texts, "\n\n")
}

func underName(entry store.Entry) string {
	if entry.Member == "" {
		return entry.Text
	}
	return entry.Member + ": " + entry.Text
}
