package budget_test

import (
	"encoding/json"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func shortMinutes(config *core.Config) { config.SilentAfter = 5 * time.Millisecond }

func serve(turn agenttest.Turn) {
	turn.Out <- agents.ToolCalled{ID: "1", Name: "bash", Arguments: json.RawMessage(`{"command": "npm run dev"}`)}
}

// awaitStall waits for a Thread's Request, and returns it.
func awaitStall(m *crewtest.Rig, thread string) store.Request {
	m.Await(thread, "a Request", func() bool { return must(m.Inbox.Asks(thread, store.Stall)) })
	return must(m.Store.RequestsIn(thread))[0]
}

func TestAnUnattendedTurnThatStallsIsReported(t *testing.T) {
	m := crewtest.NewTeam(t, shortMinutes)
	lead := m.Lead()
	reader := write(m, lead, "Bob")
	request := awaitStall(m, reader.Thread)
	m.ExpectContains(request.Summary, "silent for 20 minutes")
	if must(m.Inbox.Asks(lead.Thread, store.Stall)) {
		t.Error("the person's own Turn, which has been silent for longer, is reported")
	}

	serve(reader)
	m.Await(reader.Thread, "the next Request", func() bool {
		open := must(m.Store.RequestsIn(reader.Thread))
		return len(open) == 1 && open[0].ID != request.ID
	})
	request = awaitStall(m, reader.Thread)
	m.ExpectContains(request.Summary+request.Command, "one tool call for 20 minutes", "npm run dev")
	m.Check(m.Inbox.Reject(request))
	m.AwaitLine(reader.Thread, "notice: Stopped.")
	m.CatchUp(reader.Thread)
	m.ExpectError(errorOf(m.Inbox.FindRequest("")), "No Request")
}

func TestStuckTurnsMakeRoomUntilNoneIsLeftAndThePersonIsTold(t *testing.T) {
	m := crewtest.NewTeam(t, shortMinutes)
	m.Set(func(settings *store.Settings) { settings.SilentMinutes = 0 })
	lead := m.Lead()
	first, second, third := write(m, lead, "Al"), m.AddBot("Bob"), m.AddBot("Cy")
	m.Set(func(settings *store.Settings) { settings.MaxAgents = 1 })
	m.ExpectInLine(must(m.Mail.SendMail(lead.Caller, "Bob", "Hello")).Thread)
	last := must(m.Mail.SendMail(lead.Caller, "Cy", "Hello")).Thread
	m.ExpectInLine(last)
	m.End(lead, "Sent")

	serve(first)
	serve(m.Next(second.ID))
	request := awaitStall(m, first.Thread)
	m.ExpectContains(request.Details, "No place is left")
	m.ExpectInLine(last)
	m.Check(m.Inbox.Approve(granttest.Person, request))
	m.CatchUp(first.Thread, last)
	m.ExpectError(errorOf(m.Inbox.FindRequest("")), "No Request")

	first.Out <- agents.ToolOutput{ID: "1", Done: true}
	m.End(first, "Done")
	m.Next(third.ID)
}
