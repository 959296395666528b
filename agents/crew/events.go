package crew

import (
	"omacrew/agents"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/store/bus"
)

// handle deals with one event of the Agent.
func (r *Runner) handle(event agents.Event) {
	switch event := event.(type) {
	case agents.Text:
		r.transcript.Text(event)
		if r.turn != nil {
			r.turn.retries.modelAnswered()
		}
	case agents.Break:
		r.transcript.CloseText()
	case agents.ToolCalled:
		r.toolCalled(event)
	case agents.ToolOutput:
		r.toolOutput(event)
	case agents.Notice:
		if event.NoTools {
			r.agent.MissedTools() // so that it is not said a second time
		}
		r.Notice(store.Notice{Text: event.Text, Details: event.Details, Fault: event.Warning})
	case agents.SessionSaved:
		r.transcript.Check(r.store.SetNativeSession(r.thread.ID, event.NativeSession))
	case agents.SessionLost:
		r.sessionLost(event.Details)
		r.advance()
	case agents.Progress:
		r.changeLive(func(live *Live) { live.Progress = plain.OneLine(event.Text) })
	case agents.Offered:
		r.changeLive(func(live *Live) { live.Selectors = event.Selectors })
	case agents.Switched:
		r.switched(event)
	case agents.Titled:
		r.titled(event.Title)
	case agents.PromptTaken:
		r.promptTaken()
	case agents.Usage:
		report := r.agent.Meter(event)
		report.Unattended = !r.attended
		r.transcript.Check(r.store.RecordUsage(r.thread.ID, report))
		r.hasSpent = true
		r.announce(bus.ThreadChanged)
	case agents.CostResumed:
		r.transcript.Check(r.store.ResumeCost(r.thread.ID, event.Cost))
	case agents.Retrying:
		r.retrying(event)
		r.advance()
	case agents.Asked:
		r.openRequest(event)
	case agents.Withdrawn:
		r.withdrawRequests(func(request openRequest) bool { return request.agentID == event.ID })
	case agents.SteerResolved:
		r.steerResolved(event.Taken)
		r.advance()
	case agents.ForkPoint:
		r.transcript.Check(r.store.AddForkPoint(r.thread.ID, r.agent.Agent().ID(), event.Point))
	case agents.TurnBegan:
		r.adoptTurn()
	case agents.TurnEnded:
		r.turnEnded(event.Failure)
		r.advance()
	}
}

func (r *Runner) toolCalled(call agents.ToolCalled) {
	isNew := r.transcript.ToolCalled(call)
	if r.turn == nil {
		return
	}
	if isNew {
		r.turn.retries = retries{}
		r.turn.room.toolCalled()
		r.turn.passing.worked = true
	}
	r.suspendAtCap()
	// A long Turn may be watching for its Workers' files, and would otherwise keep them from a place for ever.
	if r.turn.age() > r.crew.config.SilentAfter {
		r.YieldToWorkers()
	}
}

func (r *Runner) toolOutput(output agents.ToolOutput) {
	call, ended := r.transcript.ToolOutput(output)
	if !ended || !r.turn.isActive() {
		return
	}
	for _, observer := range r.crew.observing() {
		r.transcript.Check(observer.Called(r, call, output))
	}
}

// switched keeps a choice that the Agent has changed by itself, or a later process would undo it.
func (r *Runner) switched(change agents.Switched) {
	thread, err := r.store.Thread(r.thread.ID)
	if !r.transcript.Check(err) {
		return
	}
	r.agent.Switched(change)
	if thread.HasSubstitute() {
		r.substituteSwitched(thread.Substitute, change)
		return
	}
	*thread.Selection.Field(change.Kind) = change.Value
	r.transcript.Check(r.store.SetSelection(thread.ID, thread.Selection))
	r.announce(bus.ThreadChanged)
}

func (r *Runner) titled(given string) {
	const longest = 80
	title := plain.Excerpt(plain.Label(given), longest)
	if !plain.IsBlank(title) {
		r.transcript.Check(r.store.OfferTitle(r.thread.ID, title))
		r.announce(bus.ThreadChanged)
	}
}
