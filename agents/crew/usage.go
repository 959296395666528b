package crew

import (
	"omacrew/agents"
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
	r.transcript.check(r.crew.config.Store.SetUsage(r.thread.ID, usage))
	r.announce(ThreadChanged)
}
