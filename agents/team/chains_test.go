package team_test

import (
	"fmt"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func TestAPausedChainOutlastsTheAppAndGoesOnByItsLimit(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(func(settings *store.Settings) { settings.ChainMails = 1 })
	bob, lead := m.AddBot("Bob"), m.Lead()
	var receipt store.Receipt
	for i := range 3 {
		receipt = must(m.Mail.SendMail(lead.Caller, "Bob", fmt.Sprint("Mail ", i)))
		if receipt.Parked != (i > 0) {
			t.Fatalf("mail %d gave %+v", i, receipt)
		}
	}
	m.End(m.Next(bob.ID, "Mail 0"), "Read")
	m.Restart()
	m.ExpectResting(bob.ID, receipt.Thread)
	m.Check(m.Inbox.Approve(granttest.Person, m.AwaitRequest(store.ChainLimit)))
	m.End(m.Next(bob.ID, "Mail 1"), "Read")
	m.Check(m.Inbox.Reject(m.AwaitRequest(store.ChainLimit)))
	m.ExpectResting(bob.ID, receipt.Thread)
	m.ExpectLines(receipt.Thread, "user: Mail 0", "text: Read", "user: Mail 1", "text: Read", "held: Mail 2")

	m.Check(m.Messages.ReleaseQueue(receipt.Thread))
	m.ExpectError(
		errorOf(m.Mail.SendMail(m.Next(bob.ID, "Mail 2").Caller, "Lea", "Reply")),
		"stopped this line of work",
	)
}

func TestALoopThroughAWorkerPausesToo(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(func(settings *store.Settings) { settings.ChainMails = 2 })
	lead := m.Lead()
	worker := m.Hire(lead, "task")
	for round := range 3 {
		m.End(lead, "Waiting")
		m.End(worker, "Done")
		lead = m.Next(lead.Bot, "Done")
		must(m.Workers.MessageWorker(lead.Caller, "task", "Again"))
		if round < 2 {
			worker = m.Next(worker.Bot, "Again")
		}
	}
	m.AwaitRequest(store.ChainLimit)
	m.ExpectResting(worker.Bot, worker.Thread)

	must(m.Bots.DeleteBot(worker.Bot))
	m.ExpectResults(lead.Thread, "Finished: task", "Finished: task", "Finished: task", "Stopped: task")
}

func TestMailThatIsSentAgainAfterAnInterruptionArrivesOnce(t *testing.T) {
	m := crewtest.NewTeam(t)
	bob, lead := m.AddBot("Bob"), m.Lead()
	first := must(m.Mail.SendMail(lead.Caller, "Bob", "Hello"))
	m.End(m.Next(bob.ID, "Hello"), "Read")
	m.Restart()
	m.Check(m.Messages.Continue(lead.Thread))
	lead = m.Next(lead.Bot, "Continue")
	if again := must(m.Mail.SendMail(lead.Caller, "Bob", "Hello")); !again.Repeated {
		t.Errorf("the retry gave %+v", again)
	}
	m.End(lead, "Sent")

	m.Send(lead.Thread, "Greet him again")
	anew := must(m.Mail.SendMail(m.Next(lead.Bot).Caller, "Bob", "Hello"))
	if anew != (store.Receipt{Thread: first.Thread}) {
		t.Errorf("the same words in a later Turn gave %+v", anew)
	}
}

func TestPauseLosesNoMailAndNoResult(t *testing.T) {
	m := crewtest.NewTeam(t)
	bob, lead := m.AddBot("Bob"), m.Lead()
	worker := m.Hire(lead, "task")
	must(m.Mail.SendMail(lead.Caller, "Bob", "First"))
	reader := m.Next(bob.ID, "First")
	must(m.Mail.SendMail(lead.Caller, "Bob", "Second"))
	m.End(lead, "Waiting")

	m.Check(m.Crew.SetPaused(granttest.Person, true))
	m.Restart()
	m.ExpectResting(bob.ID, reader.Thread)
	m.ExpectResting(worker.Bot, worker.Thread)
	m.ExpectResults(lead.Thread)

	m.Check(m.Crew.SetPaused(granttest.Person, false))
	m.End(m.Next(bob.ID, "Second"), "Read")
	m.Next(bob.ID, "You were paused")
	m.End(m.Next(worker.Bot, "You were paused"), "The result")
	m.Next(lead.Bot, "The result")
	m.ExpectResults(lead.Thread, "Finished: task")
}

func TestAWorkerThatIsStoppedWithItsChainTakesNoOtherWork(t *testing.T) {
	m := crewtest.NewTeam(t)
	lead := m.Lead()
	worker := m.Hire(lead, "task")
	chain := must(m.Store.Worker(worker.Bot)).Chain
	must(m.Workers.MessageWorker(m.Lead().Caller, "task", "From another Chain"))
	m.Check(m.Chains.StopChain(chain))
	m.ExpectResting(worker.Bot, worker.Thread)
}

func TestWorkersPastTheLimitWaitForOneRequest(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(func(settings *store.Settings) { settings.ChainWorkers = 2 })
	lead := m.Lead()
	first := m.Hire(lead, "first")
	first.Out <- agents.Usage{InputTokens: 9, Cost: 0.5}
	m.Await(first.Thread, "the cost", func() bool { return must(m.Store.Chains(1))[0].Cost > 0 })
	m.Hire(first, "nested")
	var parked []store.Worker
	for i := range 5 {
		parked = append(parked, m.Spawn(lead, fmt.Sprint("parked ", i)))
	}
	if !must(m.Workers.MessageWorker(lead.Caller, "parked 0", "And also this")).Parked {
		t.Error("a Message would start a Worker that is parked")
	}
	m.Check(m.Workers.StopWorker(lead.Caller, "parked 1", ""))
	m.Check(m.Workers.StopWorker(lead.Caller, "parked 4", ""))
	must(m.Workers.MessageWorker(lead.Caller, "parked 4", "Start again"))
	m.Restart()
	expectParked := func(workers ...store.Worker) {
		for _, worker := range workers {
			m.ExpectResting(worker.Bot, worker.Thread)
		}
	}
	expectParked(parked...)

	request := m.AwaitRequest(store.ChainLimit)
	m.ExpectContains(request.Summary+request.Details, "more than 2 Workers", "9 tokens and $0.50")
	m.Check(m.Inbox.Approve(granttest.Person, request))
	m.End(m.Next(parked[0].Bot, "parked 0"), "Begun")
	m.Next(parked[0].Bot, "And also this")
	m.Next(parked[2].Bot, "parked 2")
	expectParked(parked[1], parked[3], parked[4])

	must(m.Messages.Send(granttest.Person, bots.Outgoing{Bot: parked[3].Bot, Thread: parked[3].Thread, Text: "Begin"}))
	m.Next(parked[3].Bot, "parked 3")
	m.Check(m.Inbox.Reject(m.AwaitRequest(store.ChainLimit)))
	expectParked(parked[4])
	m.ExpectLines(parked[4].Thread, "held: parked 4", "held: Start again")
}

func TestTheRequestOfAChainOutlivesTheThreadWhereItBegan(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(func(settings *store.Settings) { settings.ChainMails = 1 })
	bob, lead := m.AddBot("Bob"), m.Lead()
	m.Hire(lead, "a secret task")
	must(m.Mail.SendMail(lead.Caller, "Bob", "First"))
	m.End(m.Next(bob.ID, "First"), "Read")
	must(m.Mail.SendMail(lead.Caller, "Bob", "Second"))
	m.Check(m.Bots.DeleteThread(lead.Thread))
	if title, log := must(m.Store.Chains(1))[0].Title, must(m.Store.Actions(9)); title != "" || len(log) > 0 {
		t.Errorf("the Thread has left the title %q and the log %+v", title, log)
	}
	m.Check(m.Inbox.Approve(granttest.Person, m.AwaitRequest(store.ChainLimit)))
	m.Next(bob.ID, "Second")
}
