package roster

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"

	"omacrew/agents"
)

// ProbeAgents finds out afresh whether the Agents with those ids are ready, or all without ids, and lists all.
func (r *Roster) ProbeAgents(ctx context.Context, ids ...string) []Info {
	r.probeEach(ctx, func(agent Info) bool { return len(ids) == 0 || slices.Contains(ids, agent.ID) })
	return r.Agents()
}

// ProbeNeeded probes only the Agents that the person is waiting for: those of their Bots that were not ready, or all
// while they have no Bot. One that was ready is left alone until a Turn says otherwise.
func (r *Roster) ProbeNeeded(ctx context.Context) {
	bots, err := r.config.Store.BotSummaries()
	if err != nil {
		slog.Error("could not tell which Agents are in use", "error", err)
		return
	}
	r.probeEach(ctx, func(agent Info) bool {
		_, used := firstBotOn(bots, agent.ID)
		return !agent.Probing && agent.Readiness != agents.Ready && (used || len(bots) == 0)
	})
}

// probeUnlistedEndpoints probes a ready Agent whose Endpoint has never been asked for its models, as after an upgrade.
// Its stored probe would otherwise be kept.
func (r *Roster) probeUnlistedEndpoints() {
	r.probeEach(r.life, func(agent Info) bool {
		return agent.Readiness == agents.Ready && agent.Endpoint.URL != "" && agent.Endpoint.Listing == nil
	})
}

func (r *Roster) probeEach(ctx context.Context, wanted func(Info) bool) {
	var probing sync.WaitGroup
	for _, m := range r.Members() {
		if wanted(m.Info()) {
			probing.Go(func() { m.probe(ctx) })
		}
	}
	probing.Wait()
}

func (m *Member) probe(ctx context.Context) {
	r := m.roster
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	r.change(func() { m.probes[ctx] = cancel })
	defer r.change(func() { delete(m.probes, ctx) })
	select {
	case r.probeSlots <- struct{}{}:
		defer func() { <-r.probeSlots }()
	case <-ctx.Done():
		return
	}
	status := m.probeWithSignIns(ctx)

	r.mu.Lock()
	defer r.mu.Unlock()
	if ctx.Err() != nil || !slices.Contains(r.members, m) {
		return
	}
	m.status = status
	encoded, _ := json.Marshal(status) // it holds only plain values
	if err := r.config.Store.SetAgentStatus(m.ID(), string(encoded)); err != nil {
		slog.Warn("could not keep the result of a probe", "agent", m.ID(), "error", err)
	}
}

// probeWithSignIns looks at the person's own Agent. If that lacks a sign-in, one of ours will do.
func (m *Member) probeWithSignIns(ctx context.Context) agents.Status {
	status := m.Probe(ctx, nil)
	if status.Readiness != agents.SignedOut && status.Readiness != agents.NoModel {
		return status
	}
	boxes := m.roster.config.Boxes
	for _, name := range boxes.SignIns.Names(m.ID()) {
		box, err := boxes.ForProbe(m.Agent, name)
		if err != nil {
			slog.Warn("could not probe with a Sign-in", "agent", m.ID(), "error", err)
		} else if inside := m.Probe(ctx, box); inside.Readiness == agents.Ready {
			return inside
		}
	}
	return status
}

// Reconsider probes the Agent in the background if a Turn has just shown its status to be wrong.
func (m *Member) Reconsider(turnWorked bool) {
	info := m.Info()
	// An Agent that was never probed is taken to work.
	thoughtReady := info.Readiness == agents.Ready || info.Readiness == ""
	if !info.Probing && thoughtReady != turnWorked {
		m.roster.running.Go(func() { m.probe(m.roster.life) })
	}
}

// Probed is [Member.Info], but waits for a first probe if there has been none.
func (m *Member) Probed() Info {
	if m.Info().Readiness == "" {
		m.probe(m.roster.life)
	}
	return m.Info()
}
