package control

import (
	"omacrew/agents/control/client"
	"omacrew/store"
)

func (s *Server) handleRequests() {
	reading(s, client.ListRequests, func(*call, client.None) ([]client.Request, error) {
		requests, err := s.Inbox.Requests()
		return each(requests, wireRequest), err
	})
	granting(s, client.Approve, func(c *call, response client.Response) (client.Request, error) {
		if response.Text != "" {
			return s.respond(response.ID, func(request store.Request) error {
				return s.Inbox.ApproveAs(c.actor, request, response.Text)
			})
		}
		return s.respond(response.ID, func(request store.Request) error { return s.Inbox.Approve(c.actor, request) })
	})
	tightening(s, client.Reject, func(_ *call, response client.Response) (client.Request, error) {
		return s.respond(response.ID, s.Inbox.Reject)
	})
	granting(s, client.Answer, func(c *call, response client.Response) (client.Request, error) {
		return s.respond(response.ID, func(request store.Request) error {
			return s.Inbox.Answer(c.actor, request, response.Text)
		})
	})
}

func (s *Server) respond(id string, with func(store.Request) error) (client.Request, error) {
	request, err := s.Inbox.FindRequest(id)
	if err == nil {
		err = with(request)
	}
	return wireRequest(request), err
}

func wireRequest(r store.Request) client.Request {
	return client.Request{
		ID:          wireID(r.ID),
		Kind:        string(r.Kind),
		Summary:     r.Summary,
		Details:     r.Details,
		Options:     r.Options,
		OptionNotes: r.OptionNotes,
		Command:     r.Command,
		Diff:        r.Diff,
		Freeform:    r.Freeform,
		Multiple:    r.Multiple,
		Bot:         r.BotName,
		Thread:      r.Thread,
	}
}
