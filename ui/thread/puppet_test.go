package thread

import (
	"context"

	"omacrew/agents"
)

// puppet is an Agent that hands each Turn's events to the test, which plays the model.
type puppet struct{ prompted chan chan<- agents.Event }

func (puppet) ID() string                          { return "puppet" }
func (puppet) Name() string                        { return "Puppet" }
func (puppet) Probe(context.Context) agents.Status { return agents.Status{Readiness: agents.Ready} }

func (p puppet) Start(agents.Launch) (agents.Session, error) {
	return puppetSession{p, make(chan agents.Event)}, nil
}

type puppetSession struct {
	agent  puppet
	events chan agents.Event
}

func (s puppetSession) Events() <-chan agents.Event { return s.events }
func (s puppetSession) Prompt(agents.Prompt)        { s.agent.prompted <- s.events }
func (puppetSession) Err() error                    { return nil }
func (puppetSession) Stale() bool                   { return false }
func (puppetSession) Steer(agents.Prompt)           {}
func (puppetSession) Retract()                      {}
func (puppetSession) Cancel()                       {}
func (puppetSession) Select(agents.Selection)       {}
func (puppetSession) Reply(string, agents.Reply)    {}
func (puppetSession) Close()                        {}
