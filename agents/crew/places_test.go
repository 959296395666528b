package crew_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/team"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func capOfOne(settings *store.Settings) { settings.MaxAgents = 1 }

func TestTheCapQueuesWorkersButNotThePerson(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(capOfOne)
	lead := m.Lead()
	first := m.Spawn(lead, "first")
	m.ExpectInLine(first.Thread)
	second := m.Spawn(lead, "second")
	m.ExpectInLine(second.Thread)
	m.End(lead, "Waiting")
	working := m.Next(first.Bot)
	m.End(m.Lead(), "The person has a place")
	m.ExpectInLine(second.Thread)

	working.Out <- agents.Asked{ID: "1", Approval: true, Summary: "May I?"}
	other := m.Next(second.Bot)
	m.Check(m.Inbox.Approve(granttest.Person, m.AwaitRequest(store.Approval)))
	m.CatchUp(working.Thread) // its Runner takes a place again only after it has passed the approval on
	m.End(other, "Second")
	m.AwaitHealth(second.Bot, "done")
	m.ExpectInLine(lead.Thread)
	m.End(working, "First")
	m.Next(lead.Bot, "Second")
}

func TestAParentThatWaitsGivesUpItsPlace(t *testing.T) {
	for name, c := range map[string]struct {
		silentAfter time.Duration
		wait        func(context.Context, *crewtest.Rig, agenttest.Turn)
	}{
		"asking after its Workers": {0, func(_ context.Context, m *crewtest.Rig, lead agenttest.Turn) {
			must(m.Workers.OwnWorkers(lead.Caller))
		}},
		"in silence": {time.Millisecond, func(context.Context, *crewtest.Rig, agenttest.Turn) {}},
		"for help": {0, func(ctx context.Context, m *crewtest.Rig, lead agenttest.Turn) {
			_, _ = m.Help.AskForHelp(ctx, lead.Caller, "Sign in", time.Hour)
		}},
		"polling with tools of its own": {time.Second, func(ctx context.Context, _ *crewtest.Rig, lead agenttest.Turn) {
			for polls := time.Tick(20 * time.Millisecond); ctx.Err() == nil; <-polls {
				lead.Out <- agents.ToolCalled{ID: "1", Name: "bash"}
			}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			m := crewtest.NewTeam(t, func(config *core.Config) { config.SilentAfter = c.silentAfter })
			m.Set(capOfOne)
			lead := m.Lead()
			worker, waited := m.Spawn(lead, "task"), make(chan struct{})
			lead.Out <- agents.ToolOutput{ID: "0", Done: true}
			ctx, stop := context.WithCancel(t.Context())
			defer func() { stop(); <-waited }()
			go func() { defer close(waited); c.wait(ctx, m, lead) }()
			m.Next(worker.Bot)
		})
	}
}

func TestAParentCountsAgainOnceItsWorkersHaveReported(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(capOfOne)
	lead := m.Lead()
	worker := m.Spawn(lead, "task")
	must(m.Workers.OwnWorkers(lead.Caller))
	m.End(m.Next(worker.Bot), "Done")
	m.AwaitHealth(worker.Bot, "done")
	m.CatchUp(worker.Thread, lead.Thread)
	m.AddBot("Bob")
	m.ExpectInLine(must(m.Mail.SendMail(lead.Caller, "Bob", "Hello")).Thread)
}

func TestRestingProcessesNeverExceedTheCap(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(func(settings *store.Settings) { settings.MaxAgents = 3 })
	var turns []agenttest.Turn
	for i := range 8 {
		turns = append(turns, m.Lead())
		m.End(turns[i], "Done")
		m.CatchUp(turns[i].Thread)
	}
	for _, old := range turns[:5] {
		testbed.Receive(t, old.Closed, "the end of an old process")
	}
	if slices.ContainsFunc(turns[5:], agenttest.Turn.IsClosed) {
		t.Error("one of the latest three has ended")
	}
}

func TestWorkersThatWaitForApprovalStayWithinTwiceTheCap(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(capOfOne)
	lead := m.Lead()
	var workers []store.Worker
	for _, task := range []string{"first", "second", "third"} {
		workers = append(workers, m.Spawn(lead, task))
		m.ExpectInLine(workers[len(workers)-1].Thread)
	}
	m.End(lead, "Waiting")
	var asking []agenttest.Turn
	for i, worker := range workers[:2] {
		asking = append(asking, m.Next(worker.Bot))
		asking[i].Out <- agents.Asked{ID: "1", Approval: true, Summary: "May I?"}
		m.AwaitHealth(worker.Bot, team.NeedsYou)
	}
	if !lead.IsClosed() {
		t.Error("the resting lead has not given way")
	}
	m.CatchUp(asking[1].Thread)
	m.ExpectInLine(workers[2].Thread)
	m.End(m.Lead(), "The person's own Message starts all the same")

	m.Check(m.Crew.StopThread(asking[0].Thread))
	m.Next(workers[2].Bot)
}

func TestAtTheBoundAParentThatPollsEndsAndIsResumed(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(capOfOne)
	poll := func(parent agenttest.Turn, task string) agenttest.Turn {
		worker := m.Spawn(parent, task)
		parent.Out <- agents.ToolCalled{ID: "1", Name: "bash"}
		m.AwaitLine(parent.Thread, "tool (open): bash")
		must(m.Workers.OwnWorkers(parent.Caller))
		return m.Next(worker.Bot)
	}
	lead := m.Lead()
	middle := poll(lead, "middle")
	leaf := poll(middle, "leaf")
	if !middle.IsClosed() || lead.IsClosed() {
		t.Errorf("the Worker has ended: %t, and the person's own Turn: %t", middle.IsClosed(), lead.IsClosed())
	}
	m.ExpectLines(
		middle.Thread,
		"user: middle",
		"tool (interrupted): bash",
		"notice: The Bot rests until its Workers report.",
	)
	m.ExpectResults(lead.Thread)

	m.End(leaf, "One")
	m.End(m.Next(middle.Bot, "while you waited", "One"), "Two")
	m.AwaitHealth(middle.Bot, "done")
	m.ExpectResults(lead.Thread, "Finished: middle")
}
