package crew_test

import (
	"fmt"
	"testing"

	"omacrew/store"
)

func TestAPausedChainOutlastsTheAppAndGoesOnByItsLimit(t *testing.T) {
	m := newTeam(t)
	m.set(func(settings *store.Settings) { settings.ChainMails = 1 })
	bob, lead := m.addBot("Bob"), m.lead()
	var receipt store.Receipt
	for i := range 3 {
		if receipt = must(m.SendMail(lead.Caller, "Bob", fmt.Sprint("Mail ", i))); receipt.Parked != (i > 0) {
			t.Fatalf("mail %d gave %+v", i, receipt)
		}
	}
	m.end(m.next(bob.ID, "Mail 0"), "Read")
	m.restart()
	m.expectResting(bob.ID, receipt.Thread)
	m.check(m.Approve(m.awaitRequest(store.ChainLimit)))
	m.end(m.next(bob.ID, "Mail 1"), "Read")
	m.check(m.Reject(m.awaitRequest(store.ChainLimit)))
	m.expectResting(bob.ID, receipt.Thread)
	m.expectLines(receipt.Thread, "user: Mail 0", "text: Read", "user: Mail 1", "text: Read", "held: Mail 2")

	m.check(m.ReleaseQueue(receipt.Thread))
	m.expectError(errorOf(m.SendMail(m.next(bob.ID, "Mail 2").Caller, "Lea", "Reply")), "stopped this line of work")
}

func TestALoopThroughAWorkerPausesToo(t *testing.T) {
	m := newTeam(t)
	m.set(func(settings *store.Settings) { settings.ChainMails = 2 })
	lead := m.lead()
	worker := m.hire(lead, "task")
	for round := range 3 {
		m.end(lead, "Waiting")
		m.end(worker, "Done")
		lead = m.next(lead.Bot, "Done")
		if must(m.MessageWorker(lead.Caller, "task", "Again")); round < 2 {
			worker = m.next(worker.Bot, "Again")
		}
	}
	m.awaitRequest(store.ChainLimit)
	m.expectResting(worker.Bot, worker.Thread)

	must(m.DeleteBot(worker.Bot))
	m.expectResults(lead.Thread, "Finished: task", "Finished: task", "Finished: task", "Stopped: task")
}

func TestMailThatIsSentAgainAfterAnInterruptionArrivesOnce(t *testing.T) {
	m := newTeam(t)
	bob, lead := m.addBot("Bob"), m.lead()
	first := must(m.SendMail(lead.Caller, "Bob", "Hello"))
	m.end(m.next(bob.ID, "Hello"), "Read")
	m.restart()
	m.check(m.Continue(lead.Thread))
	lead = m.next(lead.Bot, "Continue")
	if again := must(m.SendMail(lead.Caller, "Bob", "Hello")); !again.Repeated {
		t.Errorf("the retry gave %+v", again)
	}
	m.end(lead, "Sent")

	m.send(lead.Thread, "Greet him again")
	if anew := must(m.SendMail(m.next(lead.Bot).Caller, "Bob", "Hello")); anew != (store.Receipt{Thread: first.Thread}) {
		t.Errorf("the same words in a later Turn gave %+v", anew)
	}
}

func TestPauseLosesNoMailAndNoResult(t *testing.T) {
	m := newTeam(t)
	bob, lead := m.addBot("Bob"), m.lead()
	worker := m.hire(lead, "task")
	must(m.SendMail(lead.Caller, "Bob", "First"))
	reader := m.next(bob.ID, "First")
	must(m.SendMail(lead.Caller, "Bob", "Second"))
	m.end(lead, "Waiting")

	m.check(m.SetPaused(true))
	m.restart()
	m.expectResting(bob.ID, reader.Thread)
	m.expectResting(worker.Bot, worker.Thread)
	m.expectResults(lead.Thread)

	m.check(m.SetPaused(false))
	m.end(m.next(bob.ID, "Second"), "Read")
	m.next(bob.ID, "You were paused")
	m.end(m.next(worker.Bot, "You were paused"), "The result")
	m.next(lead.Bot, "The result")
	m.expectResults(lead.Thread, "Finished: task")
}

func TestAWorkerThatIsStoppedWithItsChainTakesNoOtherWork(t *testing.T) {
	m := newTeam(t)
	lead := m.lead()
	worker := m.hire(lead, "task")
	chain := must(m.Worker(worker.Bot)).Chain
	must(m.MessageWorker(m.lead().Caller, "task", "From another Chain"))
	m.check(m.StopChain(chain))
	m.expectResting(worker.Bot, worker.Thread)
}
