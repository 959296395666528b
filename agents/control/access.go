package control

import (
	"encoding/json"
	"slices"

	"omacrew/agents/control/client"
	"omacrew/agents/grant"
	"omacrew/computer/process"
	"omacrew/resources/i18n"
)

// Class says what a verb can do to the rights of Bots and clients. A verb is served only through [reading],
// [tightening] or [granting], so each has one.
type Class string

// The classes of verb.
const (
	// Reading changes nothing.
	Reading Class = "reading"
	// Tightening changes something, but gives nobody a right that they lacked.
	Tightening Class = "tightening"
	// Granting can give a Bot or a client more than it had, with some arguments at least. Only such a verb is told who
	// is calling. The others get the zero [grant.Actor], so one that is classed wrongly is refused and grants nothing.
	Granting Class = "granting"
)

// botVerbs is all that a process under our supervisor may call. A new verb is the person's alone until it is
// listed here.
var botVerbs = []string{
	string(client.GetStatus),
	string(client.FollowStatus),
	string(client.ListAgents),
	string(client.ListBots),
	string(client.OpenOnScreen),
	string(client.EnterScreen),
	string(client.FindHyprland),
	string(client.AttachMCP),
}

// handler serves one verb.
type handler struct {
	class Class
	// Each has one of these. TakeOver keeps the connection for a session of its own, unless it returns an error.
	answer   func(*call, json.RawMessage) (json.RawMessage, error)
	takeOver func(*call, json.RawMessage) error
}

func reading[P, R any](s *Server, verb client.Verb[P, R], perform func(*call, P) (R, error)) {
	s.verbs[string(verb)] = handler{class: Reading, answer: withJSON(perform)}
}

func tightening[P, R any](s *Server, verb client.Verb[P, R], perform func(*call, P) (R, error)) {
	s.verbs[string(verb)] = handler{class: Tightening, answer: withJSON(perform)}
}

func granting[P, R any](s *Server, verb client.Verb[P, R], perform func(*call, P) (R, error)) {
	s.verbs[string(verb)] = handler{class: Granting, answer: withJSON(perform)}
}

func withJSON[P, R any](perform func(*call, P) (R, error)) func(*call, json.RawMessage) (json.RawMessage, error) {
	return func(c *call, encoded json.RawMessage) (json.RawMessage, error) {
		var params P
		if err := json.Unmarshal(encoded, &params); err != nil {
			return nil, i18n.Errorf("The call is not valid JSON: %w", err)
		}
		result, err := perform(c, params)
		if err != nil {
			return nil, err
		}
		return json.Marshal(result)
	}
}

// Classes has the Class of each verb that is served, by its name.
func (s *Server) Classes() map[string]Class {
	classes := map[string]Class{}
	for name, handler := range s.verbs {
		classes[name] = handler.class
	}
	return classes
}

// admit finds out who is calling, and returns the verb's handler unless they may not call it.
func (s *Server) admit(c *call, verb string) (handler, error) {
	pid, err := process.Peer(c.conn)
	if err != nil {
		return handler{}, err
	}
	c.pid = pid
	if !slices.Contains(botVerbs, verb) {
		if c.sandboxed {
			return handler{}, i18n.Errorf("Only the person can do that, and this program was started by a Bot.")
		}
		if err := grant.RefuseBots(pid); err != nil {
			return handler{}, err
		}
	}
	found, ok := s.verbs[verb]
	if !ok {
		return handler{}, i18n.Errorf(
			"The running Omacrew (%s) does not know “%s”. Restart it after an update.", client.Version, verb)
	}
	if found.class == Granting {
		c.actor = grant.Process(s.Desktop, pid)
	}
	return found, nil
}
