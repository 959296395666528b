package crew

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strconv"
	"strings"
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// Takeovers is how the crew ends the person's control of a Screen.
type Takeovers interface {
	// HandBack ends any takeover for "", and leads to [Crew.HandedBack]. EndTakeover does not lead there.
	HandBack(bot string) error
	EndTakeover(bot string)
}

const maxReasonLength = 2000

// Wake queues a Message from Omacrew itself, unless the person has stopped the Thread, or it has a call for help
// open, whose outcome is what it waits for.
func (c *Crew) Wake(threadID, text string) {
	thread, err := c.Thread(threadID)
	if err == nil {
		// On the runner, so that it comes wholly before or after a Stop or the end of a call for help.
		c.post(thread, func(r *runner) {
			stopped, err := c.stopped(thread)
			if r.transcript.check(err) && !stopped && len(r.callsForHelp()) == 0 {
				if err := c.tell(thread, text); !errors.Is(err, store.ErrNotFound) { // it may have been deleted since
					r.transcript.check(err)
				}
			}
		})
	} else if !errors.Is(err, store.ErrNotFound) {
		slog.Error("could not wake a Thread", "thread", threadID, "error", err)
	}
}

func (c *Crew) tell(thread store.Thread, text string) error {
	if err := c.config.Store.EnqueueFrom(store.Omacrew, thread.ID, text); err != nil {
		return err
	}
	c.queued(thread)
	return nil
}

// AskForHelp raises a Request, and returns what the person made of it. If they have not by the time that patience,
// the Turn or ctx ends, it returns "", and the Request stays open: across Turns and restarts, until a Message brings
// the outcome.
func (c *Crew) AskForHelp(ctx context.Context, caller Caller, reason string, patience time.Duration) (outcome string, err error) {
	var id int64
	var asking *turn
	answered := make(chan string, 1)
	if err := c.ask(caller.thread(), func(r *runner) (err error) {
		if r.turn == nil || r.turn.deadline != nil {
			return errTurnOver
		}
		asking = r.turn
		r.withdrawHelp()
		if id, err = c.config.Store.OpenRequest(store.Request{Thread: caller.Thread, Kind: store.Help, Summary: excerpt(reason, maxReasonLength)}); err == nil {
			c.helpCalls.Store(id, answered)
			asking.waitsForHelp = true
			r.announce(RequestsChanged)
		}
		return err
	}); err != nil {
		return "", err
	}
	defer c.post(caller.thread(), func(*runner) { asking.waitsForHelp = false })
	select {
	case outcome = <-answered:
	case <-time.After(patience):
	case <-asking.ended: // not every Agent cancels its calls
	case <-ctx.Done():
	}
	if _, unanswered := c.helpCalls.LoadAndDelete(id); !unanswered && outcome == "" {
		outcome = <-answered
	}
	if outcome != "" && ctx.Err() != nil { // the Agent no longer listens
		c.Wake(caller.Thread, outcome)
	}
	return outcome, nil
}

// HandedBack ends a Bot's calls for help, as the person is done with its Screen.
func (c *Crew) HandedBack(bot string) {
	requests, err := c.Requests()
	for _, request := range requests {
		if request.Kind == store.Help && request.Bot == bot {
			err = errors.Join(err, c.closeHelp(request, true, ""))
		}
	}
	if err != nil {
		slog.Error("could not end a call for help", "bot", bot, "error", err)
	}
}

// answerHelp also ends a takeover, or the Bot would be refused its Screen.
func (c *Crew) answerHelp(request store.Request, helped bool, words string) error {
	c.config.Takeovers.EndTakeover(request.Bot)
	return c.closeHelp(request, helped, words)
}

func (c *Crew) closeHelp(request store.Request, helped bool, words string) error {
	outcome, verdict := i18n.T("The person has helped and handed your Screen back. Look at it, and carry on."), i18n.T("Helped: %s")
	if !helped {
		outcome, verdict = i18n.T("The person has declined to help. Carry on without it, or say why you cannot."), i18n.T("Dismissed: %s")
	}
	if words != "" {
		outcome += "\n\n" + i18n.Sprintf("They say: %s", words)
	}
	thread := store.Thread{ID: request.Thread, Bot: request.Bot}
	return c.ask(thread, func(r *runner) error {
		if _, err := c.FindRequest(strconv.FormatInt(request.ID, 10)); err != nil {
			return err
		}
		if call, waiting := c.helpCalls.LoadAndDelete(request.ID); waiting {
			call.(chan string) <- outcome
		} else if err := c.tell(thread, outcome); err != nil {
			return err
		}
		r.closeRequest(request.ID, store.Notice{Text: strings.Replace(verdict, "%s", excerpt(request.Summary, subjectLength), 1)})
		return nil
	})
}

func (r *runner) callsForHelp() []store.Request {
	requests, err := r.crew.Requests()
	r.transcript.check(err)
	return slices.DeleteFunc(requests, func(request store.Request) bool { return request.Kind != store.Help || request.Thread != r.thread.ID })
}

func (r *runner) withdrawHelp() {
	for _, request := range r.callsForHelp() {
		r.closeRequest(request.ID, noLongerWaiting(request.Summary))
	}
}

// Remind raises a Request in a Thread that waits while the person has control of a Bot's Screen.
func (c *Crew) Remind(controlled, threadID string) (withdraw func()) {
	bot, err := c.Bot(controlled)
	thread, missing := c.Thread(threadID)
	request := store.Request{Thread: threadID, Bot: thread.Bot, Kind: store.Reminder, Summary: i18n.Sprintf("You still have control of %s’s Screen.", bot.Name)}
	if err = errors.Join(err, missing); err == nil {
		request.ID, err = c.config.Store.OpenRequest(request)
	}
	if err != nil {
		slog.Warn("could not raise a reminder", "thread", threadID, "error", err)
		return func() {}
	}
	c.Announce(Change{Kind: RequestsChanged, Bot: thread.Bot, Thread: threadID})
	return func() { _ = c.closeStanding(request) } // the person may have dismissed it
}
