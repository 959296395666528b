package crew

import (
	"slices"

	"omacrew/store"
)

// advance gives the Agent the next Message, if it can take one.
func (r *runner) advance() {
	r.inLine = false
	for !r.stalled && r.transcript.owed == nil && r.mayWork() && r.turn.takesMessage() {
		queue, err := r.crew.Queue(r.thread.ID)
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

// admit reports whether a Turn may begin. One that the person waits for always may.
func (r *runner) admit(due []store.Message) bool {
	attended := slices.ContainsFunc(due, func(message store.Message) bool { return message.Sender == "" })
	if !attended && r.overCap() {
		return false
	}
	if r.inLine = !r.crew.slots.take(r.thread, attended); r.inLine {
		r.closeUnattended(true)
		r.announce(ThreadChanged)
	}
	r.placed = !r.inLine
	return r.placed
}

// openingOf takes Workers' results together, to save model calls.
func openingOf(due []store.Message) []store.Message {
	count := 1
	for size := len(due[0].Text); count < len(due) && due[0].Sender == store.Result && due[count].Sender == store.Result && size < maxBatch; count++ {
		size += len(due[count].Text)
	}
	return due[:count]
}

// maxBatch is about the most text, in bytes, that one Turn gets of results.
const maxBatch = 100_000

// closeUnattended ends a resting process that the person has never spoken to, since hundreds may come and go. A
// lead's stays for the results that are to come.
func (r *runner) closeUnattended(evenLeading bool) {
	if r.agent == nil || r.agent.attended || r.turn != nil || len(r.requests) > 0 {
		return
	}
	if leading, _ := r.crew.Leading(r.thread.ID); evenLeading || leading == 0 || r.isWorker {
		r.closeAgent()
	}
}

func (r *runner) mayWork() bool {
	r.crew.mu.Lock()
	defer r.crew.mu.Unlock()
	return !r.crew.closed && !r.crew.leaving[r.thread.Bot] && !r.crew.leaving[r.thread.ID] && !r.crew.Paused()
}
