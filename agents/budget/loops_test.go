package budget_test

import (
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/team"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

const looped = "notice: Paused, because it kept repeating itself."

func TestTheOwnMessageOfThePersonIsPausedInALoop(t *testing.T) {
	m := crewtest.NewTeam(t)
	lead := m.Lead()
	lead.Out <- agents.Usage{InputTokens: 500, Cost: 1}
	lead.Repeat(14)
	m.End(lead, "Nearly")

	m.Send(lead.Thread, "Again")
	lead = m.Next(lead.Bot, "Again")
	lead.Out <- agents.Usage{InputTokens: 510, Cost: 1.25}
	lead.LastWords <- agents.Usage{InputTokens: 570}
	lead.Repeat(15)
	m.AwaitLine(lead.Thread, looped)
	m.Restart()
	request := m.AwaitRequest(store.Loop)
	m.ExpectContains(
		request.Summary+request.Details+request.Command,
		"15 times",
		"70 tokens and $0.25",
		"read: gone.txt",
	)

	m.ExpectError(m.Inbox.Approve(granttest.Barred, request), granttest.Refusal)
	m.Check(m.Inbox.Approve(granttest.Person, request))
	m.ExpectError(m.Inbox.Approve(granttest.Person, request), "not waiting")
	m.End(m.Next(lead.Bot, "can go on now"), "Done")
	m.ExpectResting(lead.Bot, lead.Thread)
	if used := must(m.Store.UnattendedOn(store.Day(time.Now()))); used.Turns > 0 {
		t.Errorf("it has gone on as unattended work: %+v", used)
	}
}

func TestALoopHoldsBackMailButNotThePerson(t *testing.T) {
	m := crewtest.NewTeam(t)
	lead := m.Lead()
	reader := write(m, lead, "Bob")
	reader.Repeat(15)
	m.AwaitLine(reader.Thread, looped)
	must(m.Mail.SendMail(lead.Caller, "Bob", "Well?"))
	m.ExpectResting(reader.Bot, reader.Thread)

	m.Bot = must(m.Store.Bot("Bob"))
	m.Send(reader.Thread, "Try the other file")
	m.End(m.Next(reader.Bot, "Well?"), "Soon")
	m.Next(reader.Bot, "Try the other file")
	m.ExpectError(errorOf(m.Inbox.FindRequest("")), "No Request")
}

func TestAWorkerInALoopReportsOnlyOnceThePersonHasDecided(t *testing.T) {
	m := crewtest.NewTeam(t)
	lead := m.Lead()
	worker := m.Hire(lead, "task")
	worker.Repeat(15)
	m.AwaitLine(worker.Thread, looped)
	m.CatchUp(worker.Thread)
	m.AwaitHealth(worker.Bot, team.NeedsYou)
	m.ExpectResults(lead.Thread)
	m.Check(m.Inbox.Reject(m.AwaitRequest(store.Loop)))
	m.ExpectResults(lead.Thread, "Stopped: task")
	m.ExpectError(errorOf(m.Inbox.FindRequest("")), "No Request")
}

func TestAParentThatPollsWithoutWaitingRestsInstead(t *testing.T) {
	m := crewtest.NewTeam(t)
	message := m.Send("", "Sum up")
	lead := m.Next(m.Bot.ID)
	first, second := m.Hire(lead, "first"), m.Hire(lead, "second")
	lead.Repeat(15)
	m.AwaitLine(lead.Thread, "notice: The Bot rests until its Workers report.")
	m.ExpectError(errorOf(m.Inbox.FindRequest("")), "No Request")
	outcome := make(chan bots.Outcome, 1)
	go func() {
		ended, _ := m.Messages.Wait(t.Context(), message) // a failure shows in what it returns
		outcome <- ended
	}()
	m.End(first, "Forty")
	m.End(m.Next(lead.Bot, "do not poll", "Forty"), "One to go")
	m.End(second, "Two")
	m.End(m.Next(lead.Bot, "Two"), "Forty-two")
	if got := testbed.Receive(t, outcome, "the answer"); got.State != store.TurnDone || got.Text != "Forty-two" {
		t.Errorf("whoever waits for the Message gets %+v", got)
	}
}

func TestTheGuardAgainstLoopsCanBeLifted(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(func(settings *store.Settings) { settings.LoopRepeats = 0 })
	lead := m.Lead()
	lead.Repeat(40)
	m.End(lead, "Done")
	if state := must(m.Store.LastTurn(lead.Thread)).State; state != store.TurnDone {
		t.Errorf("the Turn is %s", state)
	}
}
