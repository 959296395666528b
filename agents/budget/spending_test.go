package budget_test

import (
	"slices"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/alarm/alarmtest"
	"omacrew/agents/app/core"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func TestSpendingIsBookedToTheLeadTheChainAndTheDay(t *testing.T) {
	m := crewtest.NewTeam(t)
	since := store.Day(time.Now())
	bob, lead := m.AddBot("Bob"), m.Lead()
	worker := m.Hire(lead, "task")
	must(m.Mail.SendMail(lead.Caller, "Bob", "Hello"))
	reader := m.Next(bob.ID)
	lead.Out <- agents.Usage{InputTokens: 10, Cost: 1}
	lead.Out <- agents.Usage{InputTokens: 30, OutputTokens: 5, Cost: 2}
	reader.Out <- agents.Usage{InputTokens: 1000, Cost: 0.5}
	worker.Out <- agents.Usage{OutputTokens: 100, Cost: 4}
	m.End(reader, "Read")
	m.End(worker, "Done")
	m.End(lead, "Waiting")
	m.End(m.Next(lead.Bot), "Thanks")
	m.Send(lead.Thread, "Another matter")
	lead = m.Next(lead.Bot)
	lead.Out <- agents.Usage{InputTokens: 32, OutputTokens: 5, Cost: 10}
	m.End(lead, "Done")
	must(m.Bots.DeleteBot("Bob"))

	chains := must(m.Store.Chains(10))
	if len(chains) != 1 || chains[0].Spent != (store.Spent{Tokens: 1135, Cost: 6.5}) {
		t.Errorf("the Chains are %+v", chains)
	}
	want := []store.Spending{
		{Day: since, Bot: lead.Bot, BotName: "Lea", Spent: store.Spent{Tokens: 137, Cost: 14}},
		{Day: since, Bot: bob.ID, BotName: "Bob", Spent: store.Spent{Tokens: 1000, Cost: 0.5}},
	}
	if got := must(m.Store.SpendingSince(since)); !slices.Equal(got, want) {
		t.Errorf("the spending is %+v", got)
	}
}

func TestTheDailyCapPausesUnattendedWork(t *testing.T) {
	for name, limit := range map[string]func(*store.Settings){
		"cost":   func(settings *store.Settings) { settings.DailyCost = 2 },
		"tokens": func(settings *store.Settings) { settings.DailyTokens = 100 },
	} {
		t.Run(name, func(t *testing.T) {
			m := crewtest.NewTeam(t)
			m.Set(limit)
			lead := m.Lead()
			running := m.Hire(lead, "running")
			for _, turn := range []agenttest.Turn{running, lead} {
				turn.Out <- agents.Usage{InputTokens: 100, Cost: 2}
				turn.Out <- agents.ToolCalled{ID: "1", Name: "bash"}
			}
			m.AwaitLine(running.Thread, "notice: Paused at a limit on unattended work.")
			waiting := m.Spawn(lead, "waiting")
			m.End(lead, "The person's Turn goes on")
			m.Restart()
			m.ExpectResting(waiting.Bot, waiting.Thread)
			m.ExpectResting(running.Bot, running.Thread)
			m.ExpectResults(lead.Thread)
			m.End(m.Lead(), "And another begins")

			m.Check(m.Inbox.Approve(granttest.Person, m.AwaitRequest(store.DailyCap)))
			m.Next(waiting.Bot, "waiting")
			m.Next(running.Bot, "You were paused")
			m.ExpectError(errorOf(m.Inbox.FindRequest("")), "No Request")
		})
	}
}

func TestTheRequestOfACapThatHasLapsedIsGoneAtTheStart(t *testing.T) {
	m := crewtest.NewTeam(t)
	must(
		m.Config.Store.OpenRequest(
			store.Request{Thread: m.Lead().Thread, Kind: store.DailyCap, Summary: "Yesterday's"},
		),
	)
	m.Restart()
	m.ExpectError(errorOf(m.Inbox.FindRequest("")), "No Request")
}

func TestThePastOfAnAdoptedNativeSessionIsNotSpentToday(t *testing.T) {
	m := crewtest.NewTeam(t)
	since := store.Day(time.Now())
	m.Send(
		must(
			m.Config.Store.Adopt(
				store.Thread{Bot: m.Bot.ID, Folder: m.Workspace.Shared(), NativeSession: "from a terminal"},
				nil,
			),
		),
		"Go on",
	)
	turn := m.Next(m.Bot.ID)
	turn.Out <- agents.Usage{InputTokens: 5000, Cost: 50}
	turn.Out <- agents.Usage{InputTokens: 5007, Cost: 51}
	m.End(turn, "Done")
	if got := must(m.Store.SpendingSince(since)); len(got) != 1 || got[0].Spent != (store.Spent{Tokens: 7, Cost: 1}) {
		t.Errorf("the spending is %+v", got)
	}
}

// write has a Turn mail a new Bot, and returns the Turn that this begins.
func write(m *crewtest.Rig, from agenttest.Turn, name string) agenttest.Turn {
	bot := m.AddBot(name)
	must(m.Mail.SendMail(from.Caller, name, "Hello"))
	return m.Next(bot.ID, "Hello")
}

func TestOnlyUnattendedWorkAndUncachedTokensCount(t *testing.T) {
	m := crewtest.NewTeam(t)
	lead := m.Lead()
	lead.Out <- agents.Usage{InputTokens: 90_000_000, Cost: 90}
	m.End(lead, "The person's own")
	reader := write(m, m.Lead(), "Bob")
	reader.Out <- agents.Usage{InputTokens: 50_000_000, CachedTokens: 49_000_000, OutputTokens: 5, Cost: 1}
	reader.Out <- agents.Usage{InputTokens: 60_000_000, CachedTokens: 58_000_000, OutputTokens: 7, Cost: 3}
	m.End(reader, "Read")
	want := store.Unattended{Turns: 1, Spent: store.Spent{Tokens: 2_000_007, Cost: 3}}
	if got := must(m.Store.UnattendedOn(store.Day(time.Now()))); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestTheDefaultCapsHold(t *testing.T) {
	for want, used := range map[string]agents.Usage{"$20.00": {Cost: 20}, "10000000 tokens": {OutputTokens: 10_000_000}} {
		t.Run(want, func(t *testing.T) {
			m := crewtest.NewTeam(t)
			reader := write(m, m.Lead(), "Bob")
			reader.Out <- used
			reader.Out <- agents.ToolCalled{ID: "1", Name: "bash"}
			request := m.AwaitRequest(store.DailyCap)
			m.ExpectContains(request.Summary, want)
			m.ExpectContains(request.Details, "1 unattended Turn", want)
		})
	}
}

func TestTheLastTurnOfTheDayMayFinish(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(func(settings *store.Settings) { settings.DailyTurns = 2 })
	lead := m.Lead()
	m.End(write(m, lead, "Al"), "Read")
	last, late := write(m, lead, "Bob"), m.AddBot("Cy")
	m.ExpectResting(late.ID, must(m.Mail.SendMail(lead.Caller, "Cy", "Hello")).Thread)
	last.Out <- agents.Usage{InputTokens: 1}
	last.Out <- agents.ToolCalled{ID: "1", Name: "bash"}
	m.End(last, "Done")
	m.ExpectLines(last.Thread, "user: Hello", "tool: bash", "text: Done")

	request := m.AwaitRequest(store.DailyCap)
	m.ExpectContains(request.Summary, "2 Turns")
	m.Check(m.Inbox.Approve(granttest.Person, request))
	m.Next(late.ID, "Hello")
}

func TestATurnThatAnAgentBeginsByItselfCounts(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(func(settings *store.Settings) { settings.DailyTurns = 1 })
	lead := m.Lead()
	m.End(lead, "Done")
	lead.Out <- agents.TurnBegan{}
	lead.End("The build has finished")
	lead.Out <- agents.TurnBegan{}
	m.AwaitRequest(store.DailyCap)
	m.AwaitLine(lead.Thread, "notice: Paused at a limit on unattended work.")
}

// holdAtCap has the cap's Request raised in one Thread, while mail waits in two.
func holdAtCap(m *crewtest.Rig) (asked store.Request, other store.Thread) {
	m.Set(func(settings *store.Settings) { settings.DailyCost = 1 })
	lead := m.Lead()
	dear := write(m, lead, "Al")
	dear.Out <- agents.Usage{Cost: 2}
	m.End(dear, "That was dear")
	for _, name := range []string{"Bob", "Cy"} {
		bot := m.AddBot(name)
		receipt := must(m.Mail.SendMail(lead.Caller, name, "Hello"))
		m.ExpectResting(bot.ID, receipt.Thread)
		other = store.Thread{ID: receipt.Thread, Bot: bot.ID}
	}
	return m.AwaitRequest(store.DailyCap), other
}

func TestTheCapIsAskedAboutAgainWhenItsRequestIsDeleted(t *testing.T) {
	for name, remove := range map[string]func(*crewtest.Rig, store.Request) error{
		"with its Thread": func(m *crewtest.Rig, asked store.Request) error {
			return m.Bots.DeleteThread(asked.Thread)
		},
		"with its Bot": func(m *crewtest.Rig, asked store.Request) error {
			return errorOf(m.Bots.DeleteBot(asked.Bot))
		},
		"after a restart": func(m *crewtest.Rig, asked store.Request) error {
			m.Restart()
			return m.Bots.DeleteThread(asked.Thread)
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := crewtest.NewTeam(t)
			asked, other := holdAtCap(m)
			m.Check(remove(m, asked))
			again := m.AwaitRequest(store.DailyCap)
			if again.Thread != other.ID {
				t.Fatalf("the Request is %+v", again)
			}
			m.Check(m.Inbox.Approve(granttest.Person, again))
			m.Next(other.Bot, "Hello")
		})
	}
}

func TestADismissedCapIsNotAskedAboutUntilItEndsAtMidnight(t *testing.T) {
	clock := alarmtest.NewClock(time.Now())
	m := crewtest.NewTeam(t, func(config *core.Config) { config.Clock = clock })
	asked, other := holdAtCap(m)
	m.Check(m.Inbox.Reject(asked))
	m.Check(m.Crew.ResumeQueue())
	m.ExpectResting(other.Bot, other.ID)
	m.ExpectError(errorOf(m.Inbox.FindRequest("")), "No Request")

	clock.Jump(clock.Alarm())
	m.Next(other.Bot, "Hello")
}
