package crew

import (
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
	if r.turn == nil {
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

// Approve grants an approval, says that help has been given, or hands back the Screen that a reminder is about.
func (c *Crew) Approve(request store.Request) error {
	switch request.Kind {
	case store.Question:
		return i18n.Errorf("Request %d is a question, so it needs an answer.", request.ID)
	case store.Help:
		return c.answerHelp(request, true, "")
	case store.Reminder:
		return c.config.Takeovers.HandBack("")
	}
	return c.reply(request, agents.Reply{Accepted: true}, i18n.T("Approved: %s"))
}

// Reject refuses an approval and dismisses any other Request.
func (c *Crew) Reject(request store.Request) error {
	switch request.Kind {
	case store.Question:
		return c.reply(request, agents.Reply{}, i18n.T("Dismissed: %s"))
	case store.Help:
		return c.answerHelp(request, false, "")
	case store.Reminder:
		return c.closeReminder(request)
	}
	return c.reply(request, agents.Reply{}, i18n.T("Rejected: %s"))
}

// Answer answers a question or a call for help. Where it has options, the answer must be one of them, in any case
// and spacing.
func (c *Crew) Answer(request store.Request, answer string) error {
	switch request.Kind {
	case store.Approval, store.Reminder:
		return i18n.Errorf("Request %d is an approval, so approve or reject it.", request.ID)
	case store.Help:
		return c.answerHelp(request, true, tidyText(answer))
	}
	if answer = tidyText(answer); len(request.Options) > 0 && !slices.Contains(request.Options, answer) {
		matches := slices.DeleteFunc(slices.Clone(request.Options), func(option string) bool {
			return !strings.EqualFold(oneLine(option), oneLine(answer))
		})
		if len(matches) != 1 {
			return i18n.Errorf("The answer must be one of: %s", strings.Join(request.Options, ", "))
		}
		answer = matches[0]
	}
	return c.reply(request, agents.Reply{Accepted: true, Text: answer}, i18n.T("Answered: %s"))
}

// reply passes the person's response on. Verdict words the notice, around the Request's summary.
func (c *Crew) reply(request store.Request, reply agents.Reply, verdict string) error {
	return c.ask(store.Thread{ID: request.Thread, Bot: request.Bot}, func(r *runner) error {
		open, ok := r.requests[request.ID]
		if !ok {
			return notWaiting(request)
		}
		notice := store.Notice{Text: strings.Replace(verdict, "%s", excerpt(request.Summary, subjectLength), 1), Details: request.Details}
		if len(request.Options) > 0 {
			notice.Details = reply.Text // a typed answer may be a secret, and is not kept
		}
		r.closeRequest(request.ID, notice)
		r.agent.Reply(open.agentID, reply)
		return nil
	})
}
