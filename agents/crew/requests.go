package crew

import (
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/agents/inbox"
	"omacrew/agents/transcript"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/store/bus"
)

// openRequest ties a stored Request to the Agent's own id for it.
type openRequest struct {
	agentID string
	summary string
}

func everyRequest(openRequest) bool { return true }

func (r *Runner) openRequest(asked agents.Asked) {
	request := store.Request{
		Thread: r.thread.ID, Kind: store.Question,
		Summary: asked.Summary, Details: asked.Details, Command: asked.Command, Diff: asked.Diff,
		Options: asked.Options, OptionNotes: asked.OptionNotes, Suggestion: asked.Suggestion,
		Freeform: asked.Freeform, Multiple: asked.Multiple, Secret: asked.Secret,
	}
	if asked.Approval {
		request.Kind = store.Approval
	}
	r.transcript.Flush()
	id, err := r.store.OpenRequest(request)
	if r.transcript.Check(err) {
		r.requests[id] = openRequest{agentID: asked.ID, summary: asked.Summary}
		r.announce(bus.RequestsChanged)
	}
}

// closeRequest leaves a notice of what became of a Request.
func (r *Runner) closeRequest(id int64, notice store.Notice) {
	delete(r.requests, id)
	r.transcript.Check(r.store.CloseRequest(id))
	r.Notice(notice)
	r.announce(bus.RequestsChanged)
	r.progressed()
	if r.turn == nil {
		r.idle.Reset(r.crew.config.IdleAfter)
	}
}

func (r *Runner) withdrawRequests(matches func(openRequest) bool) {
	for id, request := range r.requests {
		if matches(request) {
			r.agent.Reply(request.agentID, agents.Reply{})
			subject := plain.Excerpt(request.summary, transcript.SubjectLength)
			r.closeRequest(id, store.Notice{Text: i18n.Sprintf("No longer waiting: %s", subject)})
		}
	}
}

// reply passes the person's response to the Agent that asked.
func (c *Crew) reply(request store.Request, response inbox.Response) error {
	return c.Do(store.Thread{ID: request.Thread, Bot: request.Bot}, func(r *Runner) error {
		open, ok := r.requests[request.ID]
		if !ok {
			return inbox.NotWaiting(request)
		}
		// A typed answer may be a secret, so the notice leaves it out.
		details := append([]string{request.Details, request.Command}, response.Chosen...)
		details = slices.DeleteFunc(details, func(part string) bool { return part == "" })
		r.closeRequest(
			request.ID,
			store.Notice{Text: verdictOn(request, response), Details: strings.Join(details, "\n")},
		)
		r.agent.Reply(
			open.agentID,
			agents.Reply{Accepted: response.Accepted, Chosen: response.Chosen, Text: response.Text},
		)
		return nil
	})
}

func verdictOn(request store.Request, response inbox.Response) string {
	subject := plain.Excerpt(request.Summary, transcript.SubjectLength)
	switch {
	case request.Kind == store.Question && response.Accepted:
		return i18n.Sprintf("Answered: %s", subject)
	case request.Kind == store.Question:
		return i18n.Sprintf("Dismissed: %s", subject)
	case response.Accepted:
		return i18n.Sprintf("Approved: %s", subject)
	default:
		return i18n.Sprintf("Rejected: %s", subject)
	}
}
