package roster_test

import (
	"context"
	"errors"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/roster"
	"omacrew/build-aux/testbed"
)

// stalling is an Agent whose download never gets beyond half.
type stalling struct {
	*agenttest.Agent
	halfway chan struct{}
}

func (s stalling) Install(ctx context.Context, progress func(float64)) error {
	progress(0.5)
	s.halfway <- struct{}{}
	<-ctx.Done()
	return errors.New("the download broke off")
}

func TestAnInstallationIsCancelledAndCanBeginAgain(t *testing.T) {
	agent := stalling{&agenttest.Agent{Called: "slow"}, make(chan struct{})}
	r := crewtest.New(t, func(config *core.Config) { config.BuiltIn = append(config.BuiltIn, agent) })
	for range 2 {
		if r.Roster.CancelInstall("slow") == nil {
			t.Error("an installation that has not begun was cancelled")
		}
		ended := make(chan error, 1)
		go func() { ended <- r.Roster.InstallAgent(t.Context(), "slow") }()
		testbed.Receive(t, agent.halfway, "the download")
		if r.Roster.InstallAgent(t.Context(), "slow") == nil {
			t.Error("a second installation ran beside the first")
		}
		if info, _ := r.Roster.Agent("slow"); !info.Installing || info.Installed != 0.5 {
			t.Errorf("halfway, the Agent is %+v", info)
		}

		r.Check(r.Roster.CancelInstall("slow"))
		if err := testbed.Receive(t, ended, "the end"); !errors.Is(err, roster.CancelledError{}) {
			t.Errorf("it ended with %v", err)
		}
		if info, _ := r.Roster.Agent("slow"); info.Installing || info.Installed != 0 {
			t.Errorf("afterwards, the Agent is %+v", info)
		}
	}
}
