package crew

import (
	"omacrew/resources/i18n"
	"omacrew/store"
)

// This file keeps a Runner in step with the cap on Agents.

// resumedAfterGivingWay goes before the results that resume a parent, which would not know why it was cut short.
const resumedAfterGivingWay = "Your last turn was ended while you waited for your Workers. " +
	"Go on with it. Their results come by themselves, so do not poll for them.\n\n"

// MaxAgents is the cap on the Agents at work. It never waits.
func (c *Crew) MaxAgents() int { return c.places.maxAgents() }

// SetMaxAgents changes that cap. No Turn that is working is stopped for it.
func (c *Crew) SetMaxAgents(limit int) { c.carryOut(c.places.setLimit(limit)) }

func (c *Crew) carryOut(todo orders) {
	for _, thread := range todo.begin {
		c.wake(thread) // one that has nothing left to do gives its place up again
	}
	for _, thread := range todo.giveWay {
		c.post(thread, (*Runner).giveWay)
	}
	for _, thread := range todo.blocking {
		c.post(thread, func(r *Runner) { r.reportStall(true) })
	}
}

func (r *Runner) use() use {
	t := r.turn
	switch {
	case t == nil && r.agent == nil:
		return noProcess
	case len(r.requests) > 0 || t != nil && t.waitsForHelp:
		return asking
	case t == nil:
		return resting
	case t.waitsForWorkers:
		return leading
	case t.stuck:
		return stuck
	default:
		return working
	}
}

// takePlace reports whether the Thread has a place, and otherwise puts it in line.
func (r *Runner) takePlace(force bool) bool {
	placed, todo := r.crew.places.take(r.thread, force)
	r.crew.carryOut(todo)
	r.inLine, r.claimed = !placed, nil
	return placed
}

func (r *Runner) updatePlace() {
	now := claim{use: r.use(), attended: r.attended, inLine: r.inLine}
	if r.claimed == nil || *r.claimed != now {
		r.claimed = &now
		r.crew.carryOut(r.crew.places.update(r.thread, now))
	}
}

// giveWay ends a process that rests or waits for its Workers, since another Thread needs the memory.
func (r *Runner) giveWay() {
	switch {
	case !r.crew.places.isLeaving(r.thread.ID):
	case r.isIdle():
		r.closeAgent()
	case r.use() != leading || !r.AwaitWorkers():
		r.crew.carryOut(r.crew.places.stay(r.thread.ID))
	}
}

// AwaitWorkers ends the running Turn and its process if the Thread has Workers at work, and reports whether it has.
// Their results resume it.
func (r *Runner) AwaitWorkers() bool {
	r.YieldToWorkers()
	if r.turn == nil || !r.turn.waitsForWorkers {
		return false
	}
	if r.turn.isActive() {
		r.cancelTurn(store.Notice{Text: i18n.T("The Bot rests until its Workers report.")})
		r.turn.givesWay = true
	}
	return true
}

// noteOnGivingWay is [resumedAfterGivingWay] for a Turn that needs it, and otherwise empty.
func (r *Runner) noteOnGivingWay() string {
	if r.turn.opening[0].Sender != store.Result {
		return ""
	}
	resumes, err := r.store.FollowsGivingWay(r.turn.id)
	if !r.transcript.Check(err) || !resumes {
		return ""
	}
	return resumedAfterGivingWay
}

// YieldToWorkers gives up the Turn's place while it has Workers at work, and takes it back once it has none.
func (r *Runner) YieldToWorkers() {
	if r.turn != nil {
		r.turn.waitsForWorkers = r.isLeading()
	}
}

// YieldToPerson gives up the running Turn's place until resume is called, from any goroutine.
func (r *Runner) YieldToPerson() (resume func()) {
	waiting := r.turn
	waiting.waitsForHelp = true
	return func() { r.crew.post(r.thread, func(*Runner) { waiting.waitsForHelp = false }) }
}
