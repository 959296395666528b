package crew

import (
	"time"

	"omacrew/agents"
	"omacrew/agents/transcript"
)

// Stall is a Turn that has made no progress for a while. Output of a tool call that has not ended is no progress.
type Stall struct {
	Minutes int
	// Call is the one that it is inside. Its Name is empty if the model or the Agent is what keeps it.
	Call transcript.Call
	// BlocksOthers means that no place is left under the cap on Agents, and that other work waits for that.
	BlocksOthers bool
}

// quiet counts the minutes since something last happened.
type quiet struct {
	timer   *time.Timer
	since   time.Time
	minutes int
}

func (q *quiet) due() <-chan time.Time {
	if q.timer == nil {
		return nil
	}
	return q.timer.C
}

// restart begins the count afresh, or ends it. It reports whether a whole minute had passed.
func (q *quiet) restart(counting bool, minute time.Duration) (wasQuiet bool) {
	wasQuiet = q.minutes > 0
	q.since, q.minutes = time.Now(), 0
	switch {
	case q.timer != nil && counting:
		q.timer.Reset(minute)
	case q.timer != nil:
		q.timer.Stop()
	case counting:
		q.timer = time.NewTimer(minute)
	}
	return wasQuiet
}

// heard is called after each event of the Agent.
func (r *Runner) heard(event agents.Event) {
	if output, isOutput := event.(agents.ToolOutput); isOutput && !output.Done {
		r.resetSilence()
	} else {
		r.progressed()
	}
}

// isExpectedToWork is false for an Agent that rests or waits for the person, which is neither silent nor stalled.
func (r *Runner) isExpectedToWork() bool {
	return r.turn != nil && !r.turn.isLent && len(r.requests) == 0
}

func (r *Runner) resetSilence() {
	if r.silence.restart(r.isExpectedToWork(), r.crew.config.SilentAfter) {
		r.changeLive(func(live *Live) { live.SilentSince = time.Time{} })
	}
}

func (r *Runner) showSilence() {
	r.silence.minutes++
	r.changeLive(func(live *Live) { live.SilentSince = r.silence.since })
}

func (r *Runner) progressed() {
	r.resetSilence()
	if !r.stall.restart(r.isExpectedToWork(), r.crew.config.SilentAfter) {
		return
	}
	if r.turn != nil {
		r.turn.stuck = false
	}
	for _, observer := range r.crew.observing() {
		r.transcript.Check(observer.Recovered(r))
	}
}

// stalledForAMinute gives up the Turn's place if a tool call or its Workers are what it waits for.
func (r *Runner) stalledForAMinute() {
	r.stall.minutes++
	r.stall.timer.Reset(r.crew.config.SilentAfter)
	r.turn.stuck = r.transcript.OldestCall().Name != ""
	r.YieldToWorkers()
	r.reportStall(false)
}

func (r *Runner) reportStall(blocksOthers bool) {
	if r.stall.minutes == 0 || !r.turn.isActive() || r.turn.waitsForWorkers || r.turn.waitsForHelp {
		return
	}
	stall := Stall{Minutes: r.stall.minutes, Call: r.transcript.OldestCall(), BlocksOthers: blocksOthers}
	for _, observer := range r.crew.observing() {
		r.transcript.Check(observer.Stalled(r, stall))
	}
}
