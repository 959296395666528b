// Package help lets a Bot ask the person for help on its Screen, and wakes it when they have handed the Screen back.
package help

import (
	"context"
	"errors"
	"log/slog"
	"omacrew/computer"
	"sync"
	"time"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/agents/grant"
	"omacrew/agents/inbox"
	"omacrew/agents/transcript"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

const maxReasonLength = 2000

// Takeovers ends the person's control of a Screen.
type Takeovers interface {
	// HandBack ends any takeover for "", and leads to [Desk.HandedBack]. EndTakeover does not lead there.
	HandBack(actor grant.Actor, bot string) error
	EndTakeover(bot string)
	// State never waits.
	State(bot string) computer.State
}

// Desk keeps the calls for help. It is a [crew.Observer], and is safe for concurrent use.
type Desk struct {
	crew.Indifferent
	store Store
	crew  *crew.Crew
	inbox *inbox.Inbox
	// takeovers is nil until [Desk.HandleRequests].
	takeovers Takeovers

	mu sync.Mutex
	// waiting has a channel for the outcome of each Request whose tool call still waits.
	waiting map[int64]chan string
}

// New returns a Desk.
func New(database Store, engine *crew.Crew, in *inbox.Inbox) *Desk {
	return &Desk{store: database, crew: engine, inbox: in, waiting: map[int64]chan string{}}
}

// HandleRequests registers the Handlers for calls for help and for reminders.
func (d *Desk) HandleRequests(takeovers Takeovers) {
	d.takeovers = takeovers
	d.inbox.Handle(store.Help, func(request store.Request, response inbox.Response) error {
		takeovers.EndTakeover(request.Bot) // or the Bot would be refused its Screen
		return d.close(request, response.Accepted, response.Text)
	})
	d.inbox.Handle(store.Reminder, func(request store.Request, response inbox.Response) error {
		if response.Accepted {
			return takeovers.HandBack(response.Actor, "")
		}
		return d.inbox.Withdraw(request)
	})
}

// AskForHelp raises a Request, and returns what the person made of it. If they have not responded by the time that the
// timeout, the Turn or ctx ends, it returns "". The Request then stays open, across Turns and restarts, and a Message
// brings the outcome.
func (d *Desk) AskForHelp(
	ctx context.Context,
	caller agents.Caller,
	reason string,
	timeout time.Duration,
) (string, error) {
	request := store.Request{
		Thread: caller.Thread, Bot: caller.Bot, Kind: store.Help, Summary: plain.Excerpt(reason, maxReasonLength),
	}
	answered := make(chan string, 1)
	var turnEnded <-chan struct{}
	var resume func()
	err := d.crew.During(caller, func(r *crew.Runner, turn crew.Turn) (err error) {
		if err := d.withdraw(r); err != nil {
			return err
		}
		request, err = d.inbox.Raise(request)
		if err != nil {
			return err
		}
		d.mu.Lock()
		d.waiting[request.ID] = answered
		d.mu.Unlock()
		turnEnded, resume = turn.Ended, r.YieldToPerson()
		return nil
	})
	if err != nil {
		return "", err
	}
	defer resume()

	var outcome string
	select {
	case outcome = <-answered:
	case <-time.After(timeout):
	case <-turnEnded: // not every Agent cancels its calls
	case <-ctx.Done():
	}
	if outcome == "" && d.takeWaiting(request.ID) == nil {
		outcome = <-answered // the response came in the same instant
	}
	if outcome != "" && ctx.Err() != nil { // the Agent no longer listens
		d.Wake(caller.Thread, outcome)
	}
	return outcome, nil
}

// takeWaiting returns the channel of a Request's tool call to its first caller, and nil to any other.
func (d *Desk) takeWaiting(request int64) chan string {
	d.mu.Lock()
	defer d.mu.Unlock()
	answered := d.waiting[request]
	delete(d.waiting, request)
	return answered
}

// HandedBack ends a Bot's calls for help, as the person is done with its Screen.
func (d *Desk) HandedBack(bot string) {
	requests, err := d.callsForHelp(func(request store.Request) bool { return request.Bot == bot })
	for _, request := range requests {
		err = errors.Join(err, d.close(request, true, ""))
	}
	if err != nil {
		slog.Error("could not end a call for help", "bot", bot, "error", err)
	}
}

// close gives the outcome to the tool call if that still waits, and otherwise queues it as a Message.
func (d *Desk) close(request store.Request, helped bool, words string) error {
	outcome := i18n.T("The person has declined to help. Carry on without it, or say why you cannot.")
	verdict := i18n.Sprintf("Dismissed: %s", subjectOf(request))
	if helped {
		outcome = i18n.T("The person has helped and handed your Screen back. Look at it, and carry on.")
		verdict = i18n.Sprintf("Helped: %s", subjectOf(request))
	}
	if words != "" {
		outcome += "\n\n" + i18n.Sprintf("They say: %s", words)
	}
	return d.crew.Do(store.Thread{ID: request.Thread, Bot: request.Bot}, func(r *crew.Runner) error {
		open, err := d.callsForHelp(func(other store.Request) bool { return other.ID == request.ID })
		if err != nil {
			return err
		}
		if len(open) == 0 {
			return inbox.NotWaiting(request)
		}
		if answered := d.takeWaiting(request.ID); answered != nil {
			answered <- outcome
		} else if err := d.tell(request.Thread, outcome); err != nil {
			return err
		}
		r.Notice(store.Notice{Text: verdict})
		return d.inbox.Withdraw(request)
	})
}

// Replied ends a Thread's call for help, as the person has just queued a Message that answers it. While they have control of
// the Screen it stays open, because handing that back is what the Bot waits for.
func (d *Desk) Replied(thread store.Thread) {
	calls, err := d.callsOf(thread.ID)
	if len(calls) > 0 && (d.takeovers == nil || !d.takeovers.State(thread.Bot).Controlled) {
		err = d.crew.Do(thread, func(r *crew.Runner) error {
			if answered := d.takeWaiting(calls[0].ID); answered != nil {
				answered <- i18n.T("The person has answered in a message, which comes next. If you do not have it yet, end your turn.")
			}
			if err := d.inbox.Withdraw(calls[0]); err != nil {
				return err
			}
			r.Notice(store.Notice{Text: i18n.Sprintf("Answered: %s", subjectOf(calls[0]))})
			return nil
		})
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		slog.Error("could not end a call for help", "thread", thread.ID, "error", err)
	}
}

func subjectOf(request store.Request) string {
	return plain.Excerpt(request.Summary, transcript.SubjectLength)
}

func (d *Desk) callsForHelp(wanted func(store.Request) bool) ([]store.Request, error) {
	requests, err := d.inbox.Requests()
	var calls []store.Request
	for _, request := range requests {
		if request.Kind == store.Help && wanted(request) {
			calls = append(calls, request)
		}
	}
	return calls, err
}

func (d *Desk) callsOf(thread string) ([]store.Request, error) {
	return d.callsForHelp(func(request store.Request) bool { return request.Thread == thread })
}

// Stopping withdraws the Thread's call for help.
func (d *Desk) Stopping(r *crew.Runner, _ crew.Stop) error { return d.withdraw(r) }

func (d *Desk) withdraw(r *crew.Runner) error {
	calls, err := d.callsOf(r.Thread().ID)
	for _, request := range calls {
		r.Notice(store.Notice{Text: i18n.Sprintf("No longer waiting: %s", subjectOf(request))})
		err = errors.Join(err, d.inbox.Withdraw(request))
	}
	return err
}
