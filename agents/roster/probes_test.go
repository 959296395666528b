package roster_test

import (
	"context"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/crew"
	"omacrew/agents/roster"
	"omacrew/build-aux/testbed"
	"omacrew/computer/sandbox"
)

// hanging is an Agent whose probe never ends by itself until it has been installed.
type hanging struct {
	*agenttest.Agent
	began, installed chan struct{}
}

func (h hanging) Install(context.Context, func(float64)) error {
	close(h.installed)
	return nil
}

func (h hanging) Probe(ctx context.Context, _ *sandbox.Box) agents.Status {
	select {
	case <-h.installed:
		return agents.Status{Readiness: agents.Ready}
	case h.began <- struct{}{}:
		<-ctx.Done()
		return agents.Status{Readiness: agents.Broken}
	}
}

func TestAChangeOfSetUpEndsAnOlderProbe(t *testing.T) {
	agent := hanging{&agenttest.Agent{Called: "slow"}, make(chan struct{}), make(chan struct{})}
	r := crewtest.New(t, func(config *core.Config) { config.BuiltIn = append(config.BuiltIn, agent) })
	ended := make(chan []roster.Info, 1)
	go func() { ended <- r.Roster.ProbeAgents(t.Context(), "slow") }()
	testbed.Receive(t, agent.began, "the first probe")

	r.Check(r.Roster.InstallAgent(t.Context(), "slow"))
	testbed.Receive(t, ended, "the end of the first probe")
	if info, err := r.Roster.Agent("slow"); err != nil || info.Readiness != agents.Ready || info.Probing {
		t.Errorf("the Agent is %+v", info)
	}
}

func TestClosingDoesNotWaitForAProbeThatAThreadWaitsFor(t *testing.T) {
	agent := hanging{&agenttest.Agent{Called: "slow"}, make(chan struct{}), make(chan struct{})}
	r := crewtest.New(t, func(config *core.Config) { config.BuiltIn = append(config.BuiltIn, agent) })
	member, err := r.Roster.Member("slow")
	r.Check(err)
	r.Crew.Post(r.Converse("", "Hello"), func(*crew.Runner) error {
		member.Probed()
		return nil
	})
	testbed.Receive(t, agent.began, "the probe")

	closed := make(chan struct{})
	go func() {
		r.Interrupt()
		close(closed)
	}()
	testbed.Receive(t, closed, "the Crew to close")
}
