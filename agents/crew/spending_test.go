package crew_test

import (
	"slices"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/store"
)

func TestSpendingIsBookedToTheLeadTheChainAndTheDay(t *testing.T) {
	m := newTeam(t)
	since := store.Day(time.Now())
	bob, lead := m.addBot("Bob"), m.lead()
	worker := m.hire(lead, "task")
	must(m.SendMail(lead.Caller, "Bob", "Hello"))
	reader := m.next(bob.ID)
	lead.events <- agents.Usage{InputTokens: 10, Cost: 1}
	lead.events <- agents.Usage{InputTokens: 30, OutputTokens: 5, Cost: 2}
	reader.events <- agents.Usage{InputTokens: 1000, Cost: 0.5}
	worker.events <- agents.Usage{OutputTokens: 100, Cost: 4}
	m.end(reader, "Read")
	m.end(worker, "Done")
	m.end(lead, "Waiting")
	m.end(m.next(lead.Bot), "Thanks")
	m.send(lead.Thread, "Another matter")
	lead = m.next(lead.Bot)
	lead.events <- agents.Usage{InputTokens: 32, OutputTokens: 5, Cost: 10}
	m.end(lead, "Done")
	must(m.DeleteBot("Bob"))

	if chains := must(m.Chains(10)); len(chains) != 1 || chains[0].Spent != (store.Spent{Tokens: 1135, Cost: 6.5}) {
		t.Errorf("the Chains are %+v", chains)
	}
	want := []store.Spending{
		{Day: since, Bot: lead.Bot, BotName: "Lea", Spent: store.Spent{Tokens: 137, Cost: 14}},
		{Day: since, Bot: bob.ID, BotName: "Bob", Spent: store.Spent{Tokens: 1000, Cost: 0.5}},
	}
	if got := must(m.SpendingSince(since)); !slices.Equal(got, want) {
		t.Errorf("the spending is %+v", got)
	}
}

func TestTheDailyCapPausesUnattendedWork(t *testing.T) {
	for name, limit := range map[string]func(*store.Settings){
		"cost":   func(settings *store.Settings) { settings.DailyCost = 2 },
		"tokens": func(settings *store.Settings) { settings.DailyTokens = 100 },
	} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t)
			m.set(limit)
			lead := m.lead()
			running := m.hire(lead, "running")
			for _, turn := range []played{running, lead} {
				turn.events <- agents.Usage{InputTokens: 100, Cost: 2}
				turn.events <- agents.ToolCalled{ID: "1", Name: "bash"}
			}
			m.awaitLine(running.Thread, "notice: Paused at the daily cap.")
			waiting := m.spawn(lead, "waiting")
			m.end(lead, "The person's Turn goes on")
			m.restart()
			m.expectResting(waiting.Bot, waiting.Thread)
			m.expectResting(running.Bot, running.Thread)
			m.expectResults(lead.Thread)
			m.end(m.lead(), "And another begins")

			m.check(m.Approve(m.awaitRequest(store.DailyCap)))
			m.next(waiting.Bot, "waiting")
			m.next(running.Bot, "You were paused")
			m.expectError(errorOf(m.FindRequest("")), "No Request")
		})
	}
}

func TestTheRequestOfACapThatHasLapsedIsGoneAtTheStart(t *testing.T) {
	m := newTeam(t)
	must(m.config.Store.OpenRequest(store.Request{Thread: m.lead().Thread, Kind: store.DailyCap, Summary: "Yesterday's"}))
	m.restart()
	m.expectError(errorOf(m.FindRequest("")), "No Request")
}

func TestThePastOfAnAdoptedNativeSessionIsNotSpentToday(t *testing.T) {
	m := newTeam(t)
	since := store.Day(time.Now())
	m.send(must(m.config.Store.Adopt(store.Thread{Bot: m.bot.ID, Folder: m.home, NativeSession: "from a terminal"}, nil)), "Go on")
	turn := m.next(m.bot.ID)
	turn.events <- agents.Usage{InputTokens: 5000, Cost: 50}
	turn.events <- agents.Usage{InputTokens: 5007, Cost: 51}
	m.end(turn, "Done")
	if got := must(m.SpendingSince(since)); len(got) != 1 || got[0].Spent != (store.Spent{Tokens: 7, Cost: 1}) {
		t.Errorf("the spending is %+v", got)
	}
}
