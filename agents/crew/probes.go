package crew

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"sync"

	"omacrew/agents"
	"omacrew/store"
)

// ProbeAgents finds out afresh whether the Agents with those ids are ready, or all without ids, and lists all.
func (c *Crew) ProbeAgents(ctx context.Context, ids ...string) []AgentInfo {
	c.probeEach(ctx, func(agent AgentInfo) bool { return len(ids) == 0 || slices.Contains(ids, agent.ID) })
	return c.Agents()
}

// ProbeNeeded probes only the Agents that the person is waiting for: those of their Bots that were not ready, or all
// while they have no Bot. One that was ready is left alone until a Turn says otherwise.
func (c *Crew) ProbeNeeded(ctx context.Context) {
	bots, _ := c.BotSummaries() // the views report a store that fails
	c.probeEach(ctx, func(agent AgentInfo) bool {
		used := slices.ContainsFunc(bots, func(bot store.BotSummary) bool { return bot.Agent == agent.ID })
		return !agent.Probing && agent.Readiness != agents.Ready && (used || len(bots) == 0)
	})
}

func (c *Crew) probeEach(ctx context.Context, wanted func(AgentInfo) bool) {
	var probing sync.WaitGroup
	for _, m := range c.members() {
		if wanted(c.describe(m)) {
			probing.Go(func() { c.probe(ctx, m) })
		}
	}
	probing.Wait()
}

func (c *Crew) probe(ctx context.Context, m *member) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c.changeRoster(func() { m.probes[ctx] = cancel })
	defer c.changeRoster(func() { delete(m.probes, ctx) })
	select {
	case c.roster.probeSlots <- struct{}{}:
		defer func() { <-c.roster.probeSlots }()
	case <-ctx.Done():
		return
	}
	status := m.Probe(ctx)

	c.roster.Lock()
	defer c.roster.Unlock()
	if ctx.Err() != nil || !slices.Contains(c.roster.members, m) {
		return
	}
	m.status = status
	encoded, _ := json.Marshal(status) // it holds only plain values
	if err := c.config.Store.SetAgentStatus(m.ID(), string(encoded)); err != nil {
		slog.Warn("could not keep the result of a probe", "agent", m.ID(), "error", err)
	}
}

// reconsider probes an Agent in the background when a Turn has shown its status to be wrong or unknown.
func (c *Crew) reconsider(m *member, worked bool) {
	if info := c.describe(m); !info.Probing && (info.Readiness == "" && !worked || info.Readiness != "" && worked != (info.Readiness == agents.Ready)) {
		c.running.Go(func() { c.probe(c.life, m) })
	}
}

// capabilities waits for a first probe, if there has been none.
func (c *Crew) capabilities(m *member) agents.Capabilities {
	if c.describe(m).Readiness == "" {
		c.probe(c.life, m)
	}
	return c.describe(m).Capabilities
}
