package crew

import (
	"omacrew/agents"
	"omacrew/resources/i18n"
	"omacrew/store"
)

func (r *runner) used(report agents.Usage) {
	usage := store.Usage{
		InputTokens: report.InputTokens, OutputTokens: report.OutputTokens, Cost: report.Cost,
		ContextTokens: report.ContextTokens, ContextWindow: report.ContextWindow,
	}
	if before := r.agent.usedBefore; report.SinceStart {
		usage.InputTokens, usage.OutputTokens, usage.Cost = usage.InputTokens+before.InputTokens, usage.OutputTokens+before.OutputTokens, usage.Cost+before.Cost
	}
	record := r.crew.config.Store.SetUsage
	if r.agent.unmetered && !report.SinceStart { // or all its past would count against today's cap
		record, r.agent.unmetered = r.crew.config.Store.InheritUsage, isNothing(usage)
	}
	r.transcript.check(record(r.thread.ID, usage))
	r.announce(ThreadChanged)
	r.spent = true
}

func isNothing(usage store.Usage) bool {
	return usage.InputTokens+usage.OutputTokens == 0 && usage.Cost == 0
}

// heedCap suspends an unattended Turn that has reached the daily cap. It is called when the Turn wants a tool, so
// one that only has its last words left may finish.
func (r *runner) heedCap() {
	if !r.spent || r.turn == nil || r.turn.attended || r.turn.deadline != nil {
		return
	}
	if r.spent = false; r.overCap() {
		how := stopping{suspend: true, always: true, notice: store.Notice{Text: i18n.T("Paused at the daily cap.")}}
		_, err := r.prepareStop(how)
		r.transcript.check(err)
		r.stop(how.notice)
	}
}
