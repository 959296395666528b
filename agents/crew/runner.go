package crew

import (
	"errors"
	"log/slog"
	"time"

	"omacrew/agents"
	"omacrew/agents/launch"
	"omacrew/agents/mailbox"
	"omacrew/agents/transcript"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Runner works one Thread. Its goroutine owns the Agent's process, the Turn and the Agent's open Requests, so all that
// happens to a Thread happens in one order. It ends when it has no process left.
//
// Other packages get it through [Crew.Do], [Crew.Post] or an [Observer], and may use it only during that call.
type Runner struct {
	crew     *Crew
	store    Store
	thread   store.Thread // only its ID and Bot, which never change
	isWorker bool
	calls    *mailbox.Box[func()]

	transcript *transcript.Recorder
	agent      *launch.Process // nil without a process
	turn       *turn           // nil while the Thread rests
	requests   map[int64]openRequest
	idle       *time.Timer
	// silence counts from the Agent's last sign of any kind, and stall from its last progress.
	silence, stall quiet

	// broken means that the store has failed, so nothing more is started until somebody asks again.
	broken bool
	// hasSpent means that the Agent has reported usage since the Observers were last asked whether it may work.
	hasSpent bool
	// attended means that the person has spoken in the running Turn, or else in the last one.
	attended bool
	// inLine means that a Message waits for a place under the cap on Agents, and claimed is what that was last told.
	inLine  bool
	claimed *claim
	// needsRest means that something has happened since the Observers last heard that the Thread rests.
	needsRest bool
}

// Thread has only the ID and the Bot.
func (r *Runner) Thread() store.Thread { return r.thread }

// Attended reports whether the person has spoken in the running Turn.
func (r *Runner) Attended() bool { return r.attended }

// Notice adds a notice to the Thread, in order with what its Agent is saying.
func (r *Runner) Notice(notice store.Notice) { r.transcript.Notice(notice) }

func (r *Runner) announce(kind bus.Kind) {
	r.crew.config.Bus.Announce(bus.Event{Kind: kind, Bot: r.thread.Bot, Thread: r.thread.ID})
}

func (r *Runner) run() {
	r.idle = time.NewTimer(r.crew.config.IdleAfter)
	defer r.idle.Stop()
	bot, err := r.store.Bot(r.thread.Bot)
	if !errors.Is(err, store.ErrNotFound) { // which each call reports in its own words
		r.transcript.Check(err)
	}
	r.isWorker = bot.Worker
	for {
		r.step()
		if r.needsRest && r.turn == nil {
			r.rest()
		}
		if err := r.transcript.TakeError(); err != nil {
			r.storeFailed(err)
		}
		r.updatePlace()
		if r.agent == nil && r.retire() {
			return
		}
	}
}

// step waits for the next thing to happen, and deals with it.
func (r *Runner) step() {
	var events <-chan agents.Event
	if r.agent != nil {
		events = r.agent.Events()
	}
	select {
	case <-r.calls.Ready():
		r.takeCalls()
	case event, open := <-events:
		if open {
			r.handle(event)
			r.heard(event)
		} else {
			r.agentExited()
		}
	case <-r.transcript.FlushDue():
		r.transcript.Flush()
	case <-r.transcript.CatchUpDue():
		r.catchUp()
		r.advance()
	case <-r.turn.stopOverdue():
		r.turnCancelled()
		r.closeAgent()
		r.advance()
	case <-r.silence.due():
		r.showSilence()
	case <-r.stall.due():
		r.stalledForAMinute()
	case <-r.idle.C:
		if r.isIdle() {
			r.closeAgent()
		}
	}
}

func (r *Runner) takeCalls() {
	for _, call := range r.calls.Take() {
		r.broken, r.needsRest = false, true
		r.catchUp()
		call()
		r.advance()
	}
	if r.turn != nil && r.turn.waitsForWorkers {
		r.YieldToWorkers() // the last may just have reported
	}
}

// isIdle reports whether the process could end without cutting anything short.
func (r *Runner) isIdle() bool { return r.turn == nil && len(r.requests) == 0 }

func (r *Runner) rest() {
	r.needsRest = false
	if r.isFree() {
		for _, observer := range r.crew.observing() {
			r.transcript.Check(observer.Resting(r))
		}
	}
	r.closeUnattended(false)
}

// retire takes the Runner off the Crew's list, unless it still has something to do.
func (r *Runner) retire() bool {
	r.crew.mu.Lock()
	defer r.crew.mu.Unlock()
	if r.calls.Len() > 0 || r.transcript.Behind() && !r.crew.closed {
		return false
	}
	delete(r.crew.runners, r.thread.ID)
	return true
}

// storeFailed ends work that could not be recorded.
func (r *Runner) storeFailed(err error) {
	slog.Error("the store failed", "thread", r.thread.ID, "error", err)
	r.broken = true
	summary := i18n.T("Omacrew could not save this Thread, so the Bot was stopped.")
	// This comes before the Turn is seen to end. Otherwise whoever waits for a later Message would take it for theirs.
	r.crew.config.Bus.Announce(bus.Event{
		Kind: bus.StoreFailed, Bot: r.thread.Bot, Thread: r.thread.ID, Text: summary + " " + err.Error(),
	})
	r.abort(
		store.TurnFailed,
		&store.Notice{Text: summary, Details: err.Error(), Fault: true, Offer: store.OfferContinue},
	)
	_ = r.transcript.TakeError() // more of the same
}

// catchUp writes the end of a Turn that the store has refused, if it takes that now.
func (r *Runner) catchUp() {
	if r.transcript.Behind() && r.transcript.CatchUp() == nil {
		r.broken, r.needsRest = false, true
		r.announce(bus.ThreadChanged)
	}
}
