package crew_test

import (
	"errors"
	"fmt"
	"testing"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestEachEndOfAWorkerIsReportedOnce(t *testing.T) {
	m := newTeam(t)
	lead := m.lead()
	done, failed, stopped, deleted, cut := m.hire(lead, "a"), m.hire(lead, "b"), m.hire(lead, "c"), m.hire(lead, "d"), m.hire(lead, "e")
	m.end(done, "Forty-two")
	m.endWith(failed, "", &agents.Failure{Summary: "No credit"})
	m.check(m.StopThread(stopped.Thread))
	m.check(m.StopThread(stopped.Thread))
	must(m.DeleteBot(deleted.Bot))
	m.awaitHealth(done.Bot, "done")
	m.awaitHealth(failed.Bot, "failed")
	m.check(m.StopThread(done.Thread))
	m.end(lead, "Waiting")
	m.next(m.bot.ID, "Forty-two", "No credit", "Stopped: c", "deleted it")

	for range 2 {
		m.restart()
		m.awaitHealth(cut.Bot, "failed")
		m.expectResting(cut.Bot, cut.Thread)
		m.catchUp(done.Thread, failed.Thread, stopped.Thread)
		m.expectResults(lead.Thread, "Finished: a", "Failed: b", "Stopped: c", "Stopped: d", "Failed: e")
	}
	if bots := must(m.BotSummaries()); len(bots) != 2 {
		t.Errorf("finished Workers are among %+v", bots)
	}
	m.expectLines(done.Thread, "user: a", "text: Forty-two")
}

func TestAWorkerReportsAfterItsOwnAndAgainWhenGivenMore(t *testing.T) {
	m := newTeam(t)
	lead := m.lead()
	middle := m.hire(lead, "middle")
	leaf := m.hire(middle, "leaf")
	m.end(middle, "Waiting")
	m.awaitHealth(middle.Bot, crew.Leading)
	testbed.Receive(t, middle.closed, "the end of a waiting Worker's process")
	m.expectResults(lead.Thread)
	m.end(leaf, "One")
	m.end(m.next(middle.Bot, "One"), "Two")
	m.awaitHealth(middle.Bot, "done")

	must(m.Send(crew.Outgoing{Bot: middle.Bot, Thread: middle.Thread, Text: "How did it go?"}))
	m.end(m.next(middle.Bot, "How did it go?"), "Well")
	m.catchUp(middle.Thread)
	m.expectResults(lead.Thread, "Finished: middle")

	must(m.MessageWorker(lead.Caller, " LEAF ", "More"))
	m.end(m.next(leaf.Bot, "More"), "Three")
	m.end(m.next(middle.Bot, "Three"), "Four")
	m.awaitHealth(middle.Bot, "done")
	m.expectResults(lead.Thread, "Finished: middle", "Finished: middle")
}

func TestStoppingOrDeletingAParentLeavesNoOrphan(t *testing.T) {
	for name, end := range map[string]func(*team, played) error{
		"stop the Thread":   func(m *team, lead played) error { return m.StopThread(lead.Thread) },
		"stop the Bot":      func(m *team, lead played) error { return m.StopBot(lead.Bot) },
		"stop all":          func(m *team, _ played) error { return m.StopBot("") },
		"stop the Chain":    func(m *team, _ played) error { return m.StopChain(must(m.Chains(1))[0].ID) },
		"delete the Thread": func(m *team, lead played) error { return m.DeleteThread(lead.Thread) },
		"delete the Bot":    func(m *team, lead played) error { return errorOf(m.DeleteBot(lead.Bot)) },
	} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t)
			m.set(func(settings *store.Settings) { settings.MaxAgents = 2 })
			lead := m.lead()
			middle := m.hire(lead, "middle")
			m.end(lead, "Waiting")
			leaf := m.hire(middle, "leaf")
			queued := m.spawn(leaf, "queued")
			m.expectInLine(queued.Thread)

			m.check(end(m, lead))
			testbed.Receive(t, middle.closed, "the end of a child's process")
			testbed.Receive(t, leaf.closed, "the end of a grandchild's process")
			if _, err := m.Thread(lead.Thread); errors.Is(err, store.ErrNotFound) {
				if left := must(m.Workers(10)); len(left) > 0 {
					t.Errorf("%+v are left", left)
				}
			} else {
				m.expectResting(queued.Bot, queued.Thread)
				m.expectResting(lead.Bot, lead.Thread)
				m.expectResults(lead.Thread)
			}
			if left := must(m.Workers(0)); len(left) > 0 || len(m.turnsOf(queued.Bot)) > 0 {
				t.Errorf("%+v still work, or a queued one began", left)
			}
			m.bot = m.addBot("Next")
			m.hire(m.lead(), "both places are free again")
		})
	}
}

func TestARetrySpawnsOnceUnlessTheWorkerWasGivenUp(t *testing.T) {
	m := newTeam(t)
	lead := m.lead()
	first := m.hire(lead, "task")
	if again := m.spawn(lead, "task"); again.Bot != first.Bot {
		t.Error("a retry spawned another")
	}
	m.check(m.StopWorker(lead.Caller, "task", "It is stuck"))
	m.expectResults(lead.Thread)
	m.hire(lead, "task")
}

func TestOnlyThoseAboveRouseAStoppedWorker(t *testing.T) {
	m := newTeam(t)
	m.set(func(settings *store.Settings) { settings.MaxAgents = 2 })
	bob, lead := m.addBot("Bob"), m.lead()
	middle := m.hire(lead, "middle")
	must(m.SendMail(middle.Caller, "Bob", "Help?"))
	leaf := m.spawn(middle, "the leaf's task")
	m.expectInLine(leaf.Thread)
	m.check(m.StopWorker(lead.Caller, "middle", ""))

	helper := m.next(bob.ID, "Help?")
	must(m.SendMail(helper.Caller, "middle", "Too late"))
	m.end(helper, "Sent")
	m.expectResting(middle.Bot, middle.Thread)
	if m.InLine(middle.Thread) {
		t.Fatal("mail is due in a stopped Worker")
	}

	must(m.MessageWorker(lead.Caller, leaf.Bot, "Go on"))
	m.end(m.next(leaf.Bot, "the leaf's task"), "Begun")
	m.end(m.next(leaf.Bot, "Go on"), "Found it")
	m.end(m.next(middle.Bot, "Found it"), "Passed up")
	m.awaitHealth(middle.Bot, "done")
	m.expectResults(lead.Thread, "Finished: middle")
}

func TestABotControlsOnlyItsDescendants(t *testing.T) {
	m := newTeam(t)
	lead := m.lead()
	for _, name := range []string{"left", "right"} {
		must(m.Spawn(t.Context(), lead.Caller, crew.Spawning{Name: name, Task: name, Project: "Shared"}))
	}
	workers := must(m.Workers(0))
	left, right := m.next(workers[0].Bot), m.next(workers[1].Bot)
	below := m.hire(left, "below")
	m.bot = m.addBot("Stranger")
	for caller, target := range map[crew.Caller]string{m.lead().Caller: left.Bot, right.Caller: below.Bot, below.Caller: left.Bot, left.Caller: left.Bot} {
		m.expectError(errorOf(m.OwnWorker(caller, target)), "no Worker")
		m.expectError(errorOf(m.MessageWorker(caller, target, "Obey")), "no Worker")
		m.expectError(m.StopWorker(caller, target, ""), "no Worker")
		m.expectError(errorOf(m.SendMail(caller, right.Bot, "Obey")), "no Bot")
	}
	m.expectError(errorOf(m.CompleteProject(left.Caller, "shared")), "not your Worker")
	m.expectError(errorOf(m.CompleteProject(lead.Caller, "shared")), "still working")

	m.check(m.StopWorker(lead.Caller, "below", "Needless"))
	m.expectResults(left.Thread, "Stopped: below")
	if last := must(m.Actions(1))[0]; last.BotName != "Lea" || last.Reason != "Needless" {
		t.Errorf("the log ends with %+v", last)
	}
}

func TestDelegationHasLimitsOfDepthAndCount(t *testing.T) {
	m := newTeam(t)
	deepest := m.lead()
	for level := range 10 {
		deepest = m.hire(deepest, fmt.Sprint("level ", level))
	}
	m.expectError(errorOf(m.Spawn(t.Context(), deepest.Caller, crew.Spawning{Task: "deeper"})), "10 levels")

	lead := m.lead()
	m.hire(lead, "only")
	for i := range 499 {
		must(m.MessageWorker(lead.Caller, "only", fmt.Sprint(i)))
	}
	m.expectError(errorOf(m.Spawn(t.Context(), lead.Caller, crew.Spawning{Task: "one more"})), "its 500 Workers")
	m.expectError(errorOf(m.MessageWorker(lead.Caller, "only", "one more")), "its 500 Workers")
}

func TestAWorkerGetsNoLooserMode(t *testing.T) {
	m := newTeam(t)
	for i, c := range []struct{ agent, mode, workersAgent, want string }{
		{"asking", "plan", "", "plan"},
		{"asking", "", "asking-too", "careful"},
		{"asking", "anything", "asking-too", "careful"},
		{"asking", "plan", "asking-too", "refused"},
		{"asking", "careful", "free", "refused"},
		{"free", "", "asking", ""},
	} {
		m.bot = must(m.CreateBot(store.Bot{Name: fmt.Sprint("Lead ", i), Agent: c.agent, Selection: store.Selection{Mode: c.mode}}))
		worker, err := m.Spawn(t.Context(), m.lead().Caller, crew.Spawning{Task: "task", Agent: c.workersAgent})
		if c.want == "refused" {
			m.expectError(err, "without asking")
		} else if m.check(err); m.next(worker.Bot).launch.Selection.Mode != c.want {
			t.Errorf("%+v gave %+v", c, must(m.Bot(worker.Bot)).Selection)
		}
	}

	m.bot = must(m.CreateBot(store.Bot{Name: "Tightened", Agent: "asking", Selection: store.Selection{Mode: "anything"}}))
	lead := m.lead()
	m.hire(lead, "loose")
	must(m.MessageWorker(lead.Caller, "loose", "Go on"))
	m.check(m.Select(lead.Thread, func(selection *agents.Selection) { selection.Mode = "careful" }))
	m.expectError(errorOf(m.MessageWorker(lead.Caller, "loose", "Do it for me")), "without asking")
	if mode := m.hire(lead, "later").launch.Selection.Mode; mode != "careful" {
		t.Errorf("a later Worker has the mode %q", mode)
	}
}

func TestToolsThatAreOffAreOffBelowToo(t *testing.T) {
	m := newTeam(t)
	must(m.EditBot("Lea", func(bot *store.Bot) { bot.ToolsOff = store.BrowserTools }))
	lead := m.lead()
	leaf := m.hire(m.hire(lead, "middle"), "leaf")
	must(m.EditBot("Lea", func(bot *store.Bot) { bot.ToolsOff = store.MailTools | store.DelegationTools }))
	if off := must(m.ToolsOff(leaf.Bot)); off != store.BrowserTools|store.MailTools|store.DelegationTools|store.ScheduleTools {
		t.Errorf("the Worker lacks %v", off.Names())
	}
	for _, caller := range []crew.Caller{lead.Caller, leaf.Caller} {
		m.expectError(errorOf(m.SendMail(caller, "Ada", "Hello")), "switched this tool off")
		m.expectError(errorOf(m.Spawn(t.Context(), caller, crew.Spawning{Task: "task"})), "switched this tool off")
	}
}
