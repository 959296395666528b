package team_test

import (
	"errors"
	"fmt"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/bots"
	"omacrew/agents/choices"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/team"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestEachEndOfAWorkerIsReportedOnce(t *testing.T) {
	m := crewtest.NewTeam(t)
	lead := m.Lead()
	done := m.Hire(lead, "a")
	failed := m.Hire(lead, "b")
	stopped := m.Hire(lead, "c")
	deleted := m.Hire(lead, "d")
	cut := m.Hire(lead, "e")
	m.End(done, "Forty-two")
	m.EndWith(failed, "", &agents.Failure{Summary: "No credit"})
	m.Check(m.Crew.StopThread(stopped.Thread))
	m.Check(m.Crew.StopThread(stopped.Thread))
	must(m.Bots.DeleteBot(deleted.Bot))
	m.AwaitHealth(done.Bot, "done")
	m.AwaitHealth(failed.Bot, "failed")
	m.Check(m.Crew.StopThread(done.Thread))
	m.End(lead, "Waiting")
	m.Next(m.Bot.ID, "Forty-two", "No credit", "Stopped: c", "deleted it")

	for range 2 {
		m.Restart()
		m.AwaitHealth(cut.Bot, "failed")
		m.ExpectResting(cut.Bot, cut.Thread)
		m.CatchUp(done.Thread, failed.Thread, stopped.Thread)
		m.ExpectResults(lead.Thread, "Finished: a", "Failed: b", "Stopped: c", "Stopped: d", "Failed: e")
	}
	if bots := must(m.Store.BotSummaries()); len(bots) != 1 {
		t.Errorf("finished Workers are among %+v", bots)
	}
	m.ExpectLines(done.Thread, "user: a", "text: Forty-two")
}

func TestAWorkerReportsAfterItsOwnAndAgainWhenGivenMore(t *testing.T) {
	m := crewtest.NewTeam(t)
	lead := m.Lead()
	middle := m.Hire(lead, "middle")
	leaf := m.Hire(middle, "leaf")
	m.End(middle, "Waiting")
	m.AwaitHealth(middle.Bot, team.Leading)
	testbed.Receive(t, middle.Closed, "the end of a waiting Worker's process")
	m.ExpectResults(lead.Thread)
	m.End(leaf, "One")
	m.End(m.Next(middle.Bot, "One"), "Two")
	m.AwaitHealth(middle.Bot, "done")

	must(
		m.Messages.Send(
			granttest.Person,
			bots.Outgoing{Bot: middle.Bot, Thread: middle.Thread, Text: "How did it go?"},
		),
	)
	m.End(m.Next(middle.Bot, "How did it go?"), "Well")
	m.CatchUp(middle.Thread)
	m.ExpectResults(lead.Thread, "Finished: middle")

	must(m.Workers.MessageWorker(lead.Caller, " LEAF ", "More"))
	m.End(m.Next(leaf.Bot, "More"), "Three")
	m.End(m.Next(middle.Bot, "Three"), "Four")
	m.AwaitHealth(middle.Bot, "done")
	m.ExpectResults(lead.Thread, "Finished: middle", "Finished: middle")
}

func TestStoppingOrDeletingAParentLeavesNoOrphan(t *testing.T) {
	for name, end := range map[string]func(*crewtest.Rig, agenttest.Turn) error{
		"stop the Thread": func(m *crewtest.Rig, lead agenttest.Turn) error { return m.Crew.StopThread(lead.Thread) },
		"stop the Bot":    func(m *crewtest.Rig, lead agenttest.Turn) error { return m.Crew.StopBot(lead.Bot) },
		"stop all":        func(m *crewtest.Rig, _ agenttest.Turn) error { return m.Crew.StopBot("") },
		"stop the Chain": func(m *crewtest.Rig, _ agenttest.Turn) error {
			return m.Chains.StopChain(must(m.Store.Chains(1))[0].ID)
		},
		"delete the Thread": func(m *crewtest.Rig, lead agenttest.Turn) error {
			return m.Bots.DeleteThread(lead.Thread)
		},
		"delete the Bot": func(m *crewtest.Rig, lead agenttest.Turn) error {
			return errorOf(m.Bots.DeleteBot(lead.Bot))
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := crewtest.NewTeam(t)
			m.Set(func(settings *store.Settings) { settings.MaxAgents = 2 })
			lead := m.Lead()
			middle := m.Hire(lead, "middle")
			m.End(lead, "Waiting")
			leaf := m.Hire(middle, "leaf")
			queued := m.Spawn(leaf, "queued")
			m.ExpectInLine(queued.Thread)

			m.Check(end(m, lead))
			testbed.Receive(t, middle.Closed, "the end of a child's process")
			testbed.Receive(t, leaf.Closed, "the end of a grandchild's process")
			if _, err := m.Store.Thread(lead.Thread); errors.Is(err, store.ErrNotFound) {
				if left := must(m.Store.Workers(10)); len(left) > 0 {
					t.Errorf("%+v are left", left)
				}
			} else {
				m.ExpectResting(queued.Bot, queued.Thread)
				m.ExpectResting(lead.Bot, lead.Thread)
				m.ExpectResults(lead.Thread)
			}
			if left := must(m.Store.Workers(0)); len(left) > 0 || len(m.TurnsOf(queued.Bot)) > 0 {
				t.Errorf("%+v still work, or a queued one began", left)
			}
			m.Bot = m.AddBot("Next")
			m.Hire(m.Lead(), "both places are free again")
		})
	}
}

func TestARetrySpawnsOnceUnlessTheWorkerWasGivenUp(t *testing.T) {
	m := crewtest.NewTeam(t)
	lead := m.Lead()
	first := m.Hire(lead, "task")
	if again := m.Spawn(lead, "task"); again.Bot != first.Bot {
		t.Error("a retry spawned another")
	}
	m.Check(m.Workers.StopWorker(lead.Caller, "task", "It is stuck"))
	m.ExpectResults(lead.Thread)
	m.Hire(lead, "task")
}

func TestOnlyThoseAboveRouseAStoppedWorker(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(func(settings *store.Settings) { settings.MaxAgents = 2 })
	bob, lead := m.AddBot("Bob"), m.Lead()
	middle := m.Hire(lead, "middle")
	must(m.Mail.SendMail(middle.Caller, "Bob", "Help?"))
	leaf := m.Spawn(middle, "the leaf's task")
	m.ExpectInLine(leaf.Thread)
	m.Check(m.Workers.StopWorker(lead.Caller, "middle", ""))

	helper := m.Next(bob.ID, "Help?")
	must(m.Mail.SendMail(helper.Caller, "middle", "Too late"))
	m.End(helper, "Sent")
	m.ExpectResting(middle.Bot, middle.Thread)
	if m.Crew.Live(middle.Thread).InLine {
		t.Fatal("mail is due in a stopped Worker")
	}

	must(m.Workers.MessageWorker(lead.Caller, leaf.Bot, "Go on"))
	m.End(m.Next(leaf.Bot, "the leaf's task"), "Begun")
	m.End(m.Next(leaf.Bot, "Go on"), "Found it")
	m.End(m.Next(middle.Bot, "Found it"), "Passed up")
	m.AwaitHealth(middle.Bot, "done")
	m.ExpectResults(lead.Thread, "Finished: middle")
}

func TestABotControlsOnlyItsDescendants(t *testing.T) {
	m := crewtest.NewTeam(t)
	lead := m.Lead()
	for _, name := range []string{"left", "right"} {
		must(m.Workers.Spawn(t.Context(), lead.Caller, team.Spawning{Name: name, Task: name, Project: "Shared"}))
	}
	workers := must(m.Store.Workers(0))
	left, right := m.Next(workers[0].Bot), m.Next(workers[1].Bot)
	below := m.Hire(left, "below")
	m.Bot = m.AddBot("Stranger")
	for caller, target := range map[agents.Caller]string{m.Lead().Caller: left.Bot, right.Caller: below.Bot,
		below.Caller: left.Bot, left.Caller: left.Bot} {
		m.ExpectError(errorOf(m.Workers.OwnWorker(caller, target)), "no Worker")
		m.ExpectError(errorOf(m.Workers.MessageWorker(caller, target, "Obey")), "no Worker")
		m.ExpectError(m.Workers.StopWorker(caller, target, ""), "no Worker")
		m.ExpectError(errorOf(m.Mail.SendMail(caller, right.Bot, "Obey")), "no Bot")
	}
	m.ExpectError(errorOf(m.Projects.CompleteProject(left.Caller, "shared")), "not your Worker")
	m.ExpectError(errorOf(m.Projects.CompleteProject(lead.Caller, "shared")), "still working")

	m.Check(m.Workers.StopWorker(lead.Caller, "below", "Needless"))
	m.ExpectResults(left.Thread, "Stopped: below")
	if last := must(m.Store.Actions(1))[0]; last.BotName != "Lea" || last.Reason != "Needless" {
		t.Errorf("the log ends with %+v", last)
	}
}

func TestDelegationHasLimitsOfDepthAndCount(t *testing.T) {
	m := crewtest.NewTeam(t)
	deepest := m.Lead()
	for level := range 10 {
		deepest = m.Hire(deepest, fmt.Sprint("level ", level))
	}
	m.ExpectError(errorOf(m.Workers.Spawn(t.Context(), deepest.Caller, team.Spawning{Task: "deeper"})), "10 levels")

	lead := m.Lead()
	m.Hire(lead, "only")
	for i := range 499 {
		must(m.Workers.MessageWorker(lead.Caller, "only", fmt.Sprint(i)))
	}
	m.ExpectError(
		errorOf(m.Workers.Spawn(t.Context(), lead.Caller, team.Spawning{Task: "one more"})),
		"its 500 Workers",
	)
	m.ExpectError(errorOf(m.Workers.MessageWorker(lead.Caller, "only", "one more")), "its 500 Workers")
}

func TestAWorkerGetsNoLooserMode(t *testing.T) {
	m := crewtest.NewTeam(t)
	for i, c := range []struct{ agent, mode, workersAgent, want string }{
		{"asking", "plan", "", "plan"},
		{"asking", "", "asking-too", "careful"},
		{"asking", "anything", "asking-too", "careful"},
		{"asking", "plan", "asking-too", "refused"},
		{"asking", "careful", "free", "refused"},
		{"free", "", "asking", ""},
	} {
		m.Bot = must(
			m.Bots.CreateBot(
				granttest.Person,
				store.Bot{Name: fmt.Sprint("Lead ", i), Agent: c.agent, Selection: choices.Selection{Mode: c.mode}},
			),
		)
		worker, err := m.Workers.Spawn(t.Context(), m.Lead().Caller, team.Spawning{Task: "task", Agent: c.workersAgent})
		if c.want == "refused" {
			m.ExpectError(err, "without asking")
			continue
		}
		m.Check(err)
		if m.Next(worker.Bot).Launch.Selection.Mode != c.want {
			t.Errorf("%+v gave %+v", c, must(m.Store.Bot(worker.Bot)).Selection)
		}
	}
}

func TestTighteningReachesTheWorkersBelow(t *testing.T) {
	for name, tighten := range map[string]func(m *crewtest.Rig, lead agenttest.Turn, mode string) error{
		"the Bot": func(m *crewtest.Rig, lead agenttest.Turn, mode string) error {
			return errorOf(m.Bots.EditBot(granttest.Person, lead.Bot, func(bot *store.Bot) { bot.Mode = mode }))
		},
		"the Thread": func(m *crewtest.Rig, lead agenttest.Turn, mode string) error {
			return m.Threads.Select(granttest.Person, lead.Thread, func(own *choices.Selection) { own.Mode = mode })
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := crewtest.NewTeam(t)
			loose := choices.Selection{Mode: "anything"}
			m.Bot = must(
				m.Bots.CreateBot(granttest.Person, store.Bot{Name: "Loose", Agent: "asking", Selection: loose}),
			)
			lead := m.Lead()
			middle := m.Hire(lead, "middle")
			leaf := m.Hire(middle, "leaf")
			other := m.Next(
				must(m.Workers.Spawn(t.Context(), lead.Caller, team.Spawning{Task: "other", Agent: "asking-too"})).Bot,
			)

			for _, mode := range []string{"careful", "plan"} {
				m.Check(tighten(m, lead, mode))
				for _, worker := range []agenttest.Turn{middle, leaf} {
					if told := testbed.Receive(t, worker.Selected, "a change in the running Turn"); told.Mode != mode {
						t.Errorf("a Worker is told %+v, want the mode %s", told, mode)
					}
				}
			}
			m.ExpectResults(lead.Thread, "Stopped: other") // whose modes cannot be compared with planning
			testbed.Receive(t, other.Closed, "the end of its process")

			m.Check(tighten(m, lead, "anything"))
			if mode := must(m.Store.Bot(leaf.Bot)).Mode; mode != "plan" {
				t.Errorf("loosening the lead has given a Worker the mode %s", mode)
			}
			m.Check(tighten(m, lead, "careful"))
			must(m.Bots.EditBot(granttest.Person, middle.Bot, func(bot *store.Bot) { bot.Selection = loose }))
			m.ExpectError(errorOf(m.Workers.MessageWorker(lead.Caller, "middle", "Do it for me")), "without asking")
		})
	}
}

func TestToolsThatAreOffAreOffBelowToo(t *testing.T) {
	m := crewtest.NewTeam(t)
	must(m.Bots.EditBot(granttest.Person, "Lea", func(bot *store.Bot) { bot.ToolsOff = store.BrowserTools }))
	lead := m.Lead()
	leaf := m.Hire(m.Hire(lead, "middle"), "leaf")
	must(m.Bots.EditBot(granttest.Person, "Lea", func(bot *store.Bot) {
		bot.ToolsOff = store.MailTools | store.DelegationTools
	}))
	off := must(m.Store.ToolsOff(leaf.Bot))
	if off != store.BrowserTools|store.MailTools|store.DelegationTools|store.ScheduleTools {
		t.Errorf("the Worker lacks %v", off.Names())
	}
	m.AddBot("Ada")
	for _, caller := range []agents.Caller{lead.Caller, leaf.Caller} {
		m.ExpectError(errorOf(m.Mail.SendMail(caller, "Ada", "Hello")), "switched this tool off")
		m.ExpectError(
			errorOf(m.Workers.Spawn(t.Context(), caller, team.Spawning{Task: "task"})),
			"switched this tool off",
		)
	}
}
