package crew

import (
	"slices"

	"omacrew/store"
	"omacrew/store/bus"
)

// maxResults is about the most text, in bytes, that one Turn gets of Workers' results.
const maxResults = 100_000

// advance gives the Agent the next Message, if it can take one.
func (r *Runner) advance() {
	r.inLine = false
	for !r.broken && !r.transcript.Behind() && r.isFree() && r.turn.takesMessage() {
		queue, err := r.store.Queue(r.thread.ID)
		if err != nil {
			r.storeFailed(err)
			return
		}
		due := slices.DeleteFunc(queue, func(message store.Message) bool {
			return message.Held || message.Parked || r.turn != nil && !message.Sender.Steers()
		})
		switch {
		case len(due) == 0:
			return
		case r.turn != nil:
			r.steer(due[0])
		case r.admit(due):
			r.beginTurn(openingOf(due)) // which may fail at once and leave room for the one after
		default:
			return
		}
	}
}

// isFree reports whether the Thread may work at all: the Crew runs and is not paused, and it is not being deleted.
func (r *Runner) isFree() bool {
	c := r.crew
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.started && !c.closed && !c.evicted[r.thread.Bot] && !c.evicted[r.thread.ID] && !c.Paused()
}

// admit reports whether a Turn may begin. No limit holds back one that the person waits for.
func (r *Runner) admit(due []store.Message) bool {
	if !r.allAgree(Observer.MayRun) {
		return false
	}
	attended := slices.ContainsFunc(due, func(message store.Message) bool { return message.Sender == "" })
	if !r.takePlace(attended) {
		r.closeUnattended(true)
		r.announce(bus.ThreadChanged)
		return false
	}
	return attended || r.allAgree(Observer.MayBegin)
}

func (r *Runner) allAgree(question func(Observer, *Runner) (bool, error)) bool {
	for _, observer := range r.crew.observing() {
		may, err := question(observer, r)
		if !r.transcript.Check(err) || !may {
			return false
		}
	}
	return true
}

// openingOf returns the Messages that begin a Turn. It takes Workers' results together, to save model calls.
func openingOf(due []store.Message) []store.Message {
	if due[0].Sender != store.Result {
		return due[:1]
	}
	size := 0
	for i, message := range due {
		if message.Sender != store.Result || size >= maxResults {
			return due[:i]
		}
		size += len(message.Text)
	}
	return due
}

// Amend runs a change to a queued Message and waits for it. If the Message is on offer to the Agent, it is taken back
// first, or the model would get other words than the transcript shows.
func (c *Crew) Amend(thread store.Thread, message int64, change func() error) error {
	result := make(chan error, 1)
	posted := c.post(thread, func(r *Runner) {
		amendment := func() {
			result <- change()
			r.announce(bus.ThreadChanged)
		}
		if r.turn == nil || r.turn.offered != message {
			amendment()
			return
		}
		r.turn.amendments = append(r.turn.amendments, amendment)
		r.agent.Retract()
	})
	if !posted {
		return errClosing()
	}
	return <-result
}
