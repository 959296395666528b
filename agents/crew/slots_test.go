package crew_test

import (
	"context"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/store"
)

func capOfOne(settings *store.Settings) { settings.MaxAgents = 1 }

func TestTheCapQueuesWorkersButNotThePerson(t *testing.T) {
	m := newTeam(t)
	m.set(capOfOne)
	lead := m.lead()
	first := m.spawn(lead, "first")
	m.expectInLine(first.Thread)
	second := m.spawn(lead, "second")
	m.expectInLine(second.Thread)
	m.end(lead, "Waiting")
	working := m.next(first.Bot)
	m.end(m.lead(), "The person has a place")
	m.expectInLine(second.Thread)

	working.events <- agents.Asked{ID: "1", Approval: true, Summary: "May I?"}
	other := m.next(second.Bot)
	m.check(m.Approve(m.awaitRequest(store.Approval)))
	m.end(other, "Second")
	m.awaitHealth(second.Bot, "done")
	m.expectInLine(lead.Thread)
	m.end(working, "First")
	m.next(lead.Bot, "Second")
}

func TestAParentThatWaitsGivesUpItsPlace(t *testing.T) {
	for name, c := range map[string]struct {
		silentAfter time.Duration
		wait        func(context.Context, *team, played)
	}{
		"asking after its Workers": {0, func(_ context.Context, m *team, lead played) { must(m.OwnWorkers(lead.Caller)) }},
		"in silence":               {time.Millisecond, func(context.Context, *team, played) {}},
		"for help": {0, func(ctx context.Context, m *team, lead played) {
			_, _ = m.AskForHelp(ctx, lead.Caller, "Sign in", time.Hour)
		}},
		"polling with tools of its own": {time.Second, func(ctx context.Context, _ *team, lead played) {
			for polls := time.Tick(20 * time.Millisecond); ctx.Err() == nil; <-polls {
				lead.events <- agents.ToolCalled{ID: "1", Name: "bash"}
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t, func(config *crew.Config) { config.SilentAfter = c.silentAfter })
			m.set(capOfOne)
			lead := m.lead()
			worker, waited := m.spawn(lead, "task"), make(chan struct{})
			lead.events <- agents.ToolOutput{ID: "0", Done: true}
			ctx, stop := context.WithCancel(t.Context())
			defer func() { stop(); <-waited }()
			go func() { defer close(waited); c.wait(ctx, m, lead) }()
			m.next(worker.Bot)
		})
	}
}

func TestAParentCountsAgainOnceItsWorkersHaveReported(t *testing.T) {
	m := newTeam(t)
	m.set(capOfOne)
	lead := m.lead()
	worker := m.spawn(lead, "task")
	must(m.OwnWorkers(lead.Caller))
	m.end(m.next(worker.Bot), "Done")
	m.awaitHealth(worker.Bot, "done")
	m.catchUp(worker.Thread, lead.Thread)
	m.addBot("Bob")
	m.expectInLine(must(m.SendMail(lead.Caller, "Bob", "Hello")).Thread)
}
