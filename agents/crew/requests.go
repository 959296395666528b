package crew

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"omacrew/agents"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// openRequest ties a stored Request to the Agent's own id for it.
type openRequest struct {
	agentID string
	summary string
}

func everyRequest(openRequest) bool { return true }

func (r *runner) openRequest(asked agents.Asked) {
	request := store.Request{
		Thread: r.thread.ID, Kind: store.Question,
		Summary: asked.Summary, Details: asked.Details, Options: asked.Options, Suggestion: asked.Suggestion,
		Command: asked.Command, Diff: asked.Diff, Freeform: asked.Freeform, Multiple: asked.Multiple, Secret: asked.Secret,
	}
	if asked.Approval {
		request.Kind = store.Approval
	}
	r.transcript.flush()
	if id, err := r.crew.config.Store.OpenRequest(request); r.transcript.check(err) {
		r.requests[id] = openRequest{agentID: asked.ID, summary: asked.Summary}
		r.announce(RequestsChanged)
	}
}

// closeRequest leaves a notice of what became of a Request.
func (r *runner) closeRequest(id int64, notice store.Notice) {
	delete(r.requests, id)
	r.transcript.check(r.crew.config.Store.CloseRequest(id))
	r.transcript.notice(notice)
	r.announce(RequestsChanged)
	if r.heard(); r.turn == nil {
		r.idle.Reset(r.crew.config.IdleAfter)
	}
}

func (r *runner) withdrawRequests(matches func(openRequest) bool) {
	for id, request := range r.requests {
		if matches(request) {
			r.agent.Reply(request.agentID, agents.Reply{})
			r.closeRequest(id, noLongerWaiting(request.summary))
		}
	}
}

func noLongerWaiting(summary string) store.Notice {
	return store.Notice{Text: i18n.Sprintf("No longer waiting: %s", excerpt(summary, subjectLength))}
}

func notWaiting(request store.Request) error {
	return i18n.Errorf("Request %s is not waiting.", strconv.FormatInt(request.ID, 10))
}

// FindRequest finds an open Request by its id. An empty id means the only one that is open.
func (c *Crew) FindRequest(id string) (store.Request, error) {
	requests, err := c.Requests()
	id = strings.TrimSpace(id)
	index := slices.IndexFunc(requests, func(r store.Request) bool { return id == "" || strconv.FormatInt(r.ID, 10) == id })
	switch {
	case err != nil:
	case id == "" && len(requests) > 1:
		err = i18n.Errorf("Several Requests are waiting. Say which one by its id.")
	case index >= 0:
		return requests[index], nil
	case id == "":
		err = i18n.Errorf("No Request is waiting.")
	default:
		err = i18n.Errorf("Request %s is not waiting.", id)
	}
	return store.Request{}, err
}

// closeStanding closes a Request that no Agent waits for.
func (c *Crew) closeStanding(request store.Request) error {
	defer c.Announce(Change{Kind: RequestsChanged, Bot: request.Bot, Thread: request.Thread})
	if err := c.config.Store.CloseRequest(request.ID); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	return notWaiting(request)
}
