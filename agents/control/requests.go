package control

import (
	"omacrew/agents/control/client"
	"omacrew/store"
)

func (s *Server) handleRequests() {
	handle(s, client.ListRequests, func(*call, client.None) ([]client.Request, error) {
		requests, err := s.Crew.Requests()
		return each(requests, wireRequest), err
	})
	handle(s, client.Approve, func(c *call, response client.Response) (client.Request, error) {
		if err := s.mayGrant(c); err != nil {
			return client.Request{}, err
		}
		if response.Text != "" {
			return s.respond(response.ID, func(request store.Request) error { return s.Crew.ApproveAs(request, response.Text) })
		}
		return s.respond(response.ID, s.Crew.Approve)
	})
	handle(s, client.Reject, func(_ *call, response client.Response) (client.Request, error) {
		return s.respond(response.ID, s.Crew.Reject)
	})
	handle(s, client.Answer, func(c *call, response client.Response) (client.Request, error) {
		if err := s.mayGrant(c); err != nil {
			return client.Request{}, err
		}
		return s.respond(response.ID, func(request store.Request) error { return s.Crew.Answer(request, response.Text) })
	})
}

func (s *Server) respond(id string, with func(store.Request) error) (client.Request, error) {
	request, err := s.Crew.FindRequest(id)
	if err == nil {
		err = with(request)
	}
	return wireRequest(request), err
}

func wireRequest(r store.Request) client.Request {
	return client.Request{
		ID: wireID(r.ID), Kind: string(r.Kind), Summary: r.Summary, Details: r.Details, Options: r.Options,
		Command: r.Command, Diff: r.Diff, Freeform: r.Freeform, Multiple: r.Multiple, Bot: r.BotName, Thread: r.Thread,
	}
}
