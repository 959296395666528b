package roster_test

import (
	"context"
	"sync"
	"sync/atomic"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/computer/sandbox"
)

// updatable is a ready Agent that has a version installed, and counts its probes and installations.
type updatable struct {
	*agenttest.Agent
	probes, installs atomic.Int32

	mu                sync.Mutex // the crew asks for the versions in the background when it starts
	installed, pinned string
}

func (u *updatable) Probe(context.Context, *sandbox.Box) agents.Status {
	u.probes.Add(1)
	return agents.Status{Readiness: agents.Ready}
}

func (u *updatable) Install(context.Context, func(float64)) error {
	u.installs.Add(1)
	u.mu.Lock()
	defer u.mu.Unlock()
	u.installed = u.pinned
	return nil
}

func (u *updatable) Versions(agents.Status) (string, string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.installed, u.pinned
}

func (u *updatable) setVersions(installed, pinned string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.installed, u.pinned = installed, pinned
}

func (u *updatable) RemoveReplaced() error { return nil }

func TestAnUpdateIsKnownAfterAnUpgradeWithoutAProbe(t *testing.T) {
	agent := &updatable{Agent: &agenttest.Agent{Called: "own"}, installed: "1.9.0", pinned: "1.9.0"}
	r := crewtest.New(t, func(config *core.Config) { config.BuiltIn = append(config.BuiltIn, agent) })
	r.Roster.ProbeAgents(t.Context(), "own")
	expectUpdate := func(want string) {
		t.Helper()
		info, err := r.Roster.Agent("own")
		r.Check(err)
		if info.Update != want {
			t.Errorf("the update from %q is %q, want %q", agent.installed, info.Update, want)
		}
	}
	expectUpdate("")

	agent.setVersions("1.9.0", "1.10.0")
	r.Restart()
	expectUpdate("1.10.0")
	if agent.probes.Load() != 1 {
		t.Errorf("the Agent was probed %d times", agent.probes.Load())
	}
	r.Check(r.Roster.UpdateAgent(t.Context(), "own"))
	expectUpdate("")

	for _, installed := range []string{"1.11.0", "nightly"} {
		agent.setVersions(installed, "1.10.0")
		expectUpdate("")
		r.Check(r.Roster.UpdateAgent(t.Context(), "own"))
	}
	if agent.installs.Load() != 1 {
		t.Errorf("the Agent was installed %d times", agent.installs.Load())
	}
}
