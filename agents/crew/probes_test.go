package crew_test

import (
	"context"
	"testing"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/build-aux/testbed"
)

// hanging is an Agent whose probe never ends by itself until it has been installed.
type hanging struct {
	puppets
	began, installed chan struct{}
}

func (h hanging) Install(context.Context, func(float64)) error {
	close(h.installed)
	return nil
}

func (h hanging) Probe(ctx context.Context) agents.Status {
	select {
	case <-h.installed:
		return agents.Status{Readiness: agents.Ready}
	case h.began <- struct{}{}:
		<-ctx.Done()
		return agents.Status{Readiness: agents.Broken}
	}
}

func TestAChangeOfSetUpEndsAnOlderProbe(t *testing.T) {
	agent := hanging{puppets{id: "slow"}, make(chan struct{}), make(chan struct{})}
	r := newRig(t, func(config *crew.Config) { config.Agents = append(config.Agents, agent) })
	ended := make(chan []crew.AgentInfo, 1)
	go func() { ended <- r.ProbeAgents(t.Context(), "slow") }()
	testbed.Receive(t, agent.began, "the first probe")

	r.check(r.InstallAgent(t.Context(), "slow"))
	testbed.Receive(t, ended, "the end of the first probe")
	if info := r.Agents()[1]; info.Readiness != agents.Ready || info.Probing {
		t.Errorf("the Agent is %+v", info)
	}
}
