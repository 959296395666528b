package crew_test

import (
	"encoding/json"
	"fmt"
	"omacrew/build-aux/testbed"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/alarm/alarmtest"
	"omacrew/agents/app/core"
	"omacrew/agents/bots"
	"omacrew/agents/choices"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

// relay is Lea on the puppet "asking", with "asking-too" as her stand-in, and a clock for the end of its time.
type relay struct {
	*crewtest.Rig
	clock *alarmtest.Clock
}

func newRelay(t *testing.T) *relay {
	r := &relay{clock: alarmtest.NewClock(time.Now())}
	r.Rig = crewtest.NewTeam(t, func(config *core.Config) { config.Clock = r.clock })
	r.edit(bots.Consent{}, func(bot *store.Bot) {
		bot.SetAgent("asking")
		bot.Model, bot.StandIn = "own", store.StandIn{Agent: "asking-too", Selection: choices.Selection{Model: "spare"}}
	})
	return r
}

func (r *relay) edit(consent bots.Consent, edit func(*store.Bot)) {
	r.Bot = must(r.Bots.EditBotWith(granttest.Person, r.Bot.ID, consent, edit))
}

func (r *relay) restart() {
	r.clock = alarmtest.NewClock(r.clock.Now())
	r.Config.Clock = r.clock
	r.Restart()
}

// next waits for a Turn of Lea on the Agent that has that model.
func (r *relay) next(model string, parts ...string) agenttest.Turn {
	r.T.Helper()
	turn := r.Next(r.Bot.ID, parts...)
	if turn.Launch.Selection.Model != model {
		r.T.Fatalf("%+v answers, want the model %q. The Thread: %q", turn.Launch.Selection, model, r.Lines(turn.Thread))
	}
	return turn
}

// standIn begins a Thread, and returns its Turn once that has passed to the stand-in at a limit of two hours.
func (r *relay) standIn() (store.Message, agenttest.Turn) {
	r.T.Helper()
	message := r.Send("", "Send the invoices")
	failWith(r.next("own"), limitIn(2))
	return message, r.next("spare", "Send the invoices")
}

func (r *relay) awaitReturn(thread string) {
	r.T.Helper()
	r.Await(thread, "the stand-in to leave", func() bool { return !must(r.Store.Thread(thread)).HasSubstitute() })
}

func limitIn(hours int) string { return fmt.Sprintf("429 Usage limit. Try again in %d hours.", hours) }

const outage = "529 Overloaded"

func failWith(turn agenttest.Turn, words string) {
	turn.Out <- agents.TurnEnded{Failure: refusal(words)}
}

func run(turn agenttest.Turn, command string) {
	turn.Out <- agents.ToolCalled{ID: command, Name: "bash", Arguments: must(json.Marshal(map[string]string{"command": command}))}
}

func ran(turn agenttest.Turn, command, output string, failed bool) {
	run(turn, command)
	turn.Out <- agents.ToolOutput{ID: command, Text: output, Done: true, Failed: failed}
}

func TestATurnPassesToTheStandInAndTheThreadComesBack(t *testing.T) {
	r := newRelay(t)
	thread := r.Send("", "The code is 4711").Thread
	first := r.next("own")
	first.Out <- agents.Usage{InputTokens: 100, Cost: 1, ContextWindow: 200_000}
	r.End(first, "Noted.")
	ownSession := r.NativeSession(thread)

	r.Check(r.Config.Store.AddNote(thread, "The person has undone prices.csv."))
	message := r.Send(thread, "Send the invoices")
	own := r.next("own")
	ran(own, "send A", "Sent as no. 17", false)
	ran(own, "send B", "No such customer", true)
	run(own, "send C")
	failWith(own, limitIn(2))
	spare := r.next("spare", "Person: The code is 4711", "You: Noted.", "undone prices.csv",
		"send A (done)", "Sent as no. 17", "send B (failed)", "No such customer", "send C (cut off",
		"you run on asking-too", "Do not repeat", "You were working on this:\n\nSend the invoices")
	if !own.IsClosed() || spare.Launch.NativeSession != "" || spare.Launch.Selection.Mode != "careful" {
		t.Errorf("the stand-in has started as %+v", spare.Launch)
	}
	ran(spare, "send D", "", false)
	spare.Out <- agents.Usage{InputTokens: 30, Cost: 0.5}
	spare.Out <- agents.Switched{Kind: choices.Effort, Value: "of the stand-in"}
	spare.End("All sent.")
	if outcome := r.Finish(message, store.TurnDone); outcome.Text != "All sent." || outcome.Fault != "" {
		t.Errorf("the sender is told %+v", outcome)
	}
	r.AwaitLine(thread, "notice: asking has reached a usage limit. asking-too stands in until that is lifted.")
	if turns := must(r.Store.Turns(thread)); len(turns) != 2 || must(r.Store.Failures()) != 0 {
		t.Errorf("the Turns are %+v, or the Inbox has a failure", turns)
	}

	r.restart()
	r.Send(thread, "And the reminders")
	spare = r.next("spare")
	if spare.Text != "And the reminders" || spare.Launch.NativeSession == "" {
		t.Errorf("the stand-in does not go on where it was: %q", spare.Text)
	}
	r.End(spare, "Reminded.")

	r.clock.Jump(time.Now().Add(3 * time.Hour))
	r.awaitReturn(thread)
	r.Send(thread, "What is left?")
	own = r.next("own", "send D (done)", "You: All sent.", "Person: And the reminders", "in place of asking-too")
	if own.Launch.NativeSession != ownSession || strings.Contains(own.Text, "4711") ||
		own.Launch.Selection.Effort != "" {
		t.Errorf("the Bot's own Agent is back as %+v, and is told %q", own.Launch, own.Text)
	}
	own.Out <- agents.Usage{InputTokens: 150, Cost: 1.25}
	r.End(own, "Nothing.")
	r.AwaitLine(thread, "notice: asking takes over from asking-too, with a recap.")
	if usage := must(r.Store.Thread(thread)).Usage; usage.InputTokens != 180 || usage.Cost != 1.75 {
		t.Errorf("the Thread has used %+v", usage)
	}
}

func TestOnlyALimitOrAnOutageCallsAStandInThatWasChosen(t *testing.T) {
	r := newRelay(t)
	for _, words := range []string{"401 Invalid API key", "400 Something odd"} {
		message := r.Send("", "Work")
		failWith(r.next("own"), words)
		r.Finish(message, store.TurnFailed)
	}
	command := r.Send("", "/review")
	failWith(r.next("own"), outage)
	r.Finish(command, store.TurnFailed)

	message := r.Send("", "Work")
	failWith(r.next("own"), outage)
	r.End(r.next("spare", "Work"), "Done.")
	if wait := time.Until(
		must(r.Store.Thread(message.Thread)).Substitute.Until.Local(),
	); wait.Round(
		time.Minute*10,
	) != 30*time.Minute {
		t.Errorf("the own Agent is tried again in %v", wait)
	}

	r.edit(bots.Consent{}, func(bot *store.Bot) { bot.StandIn.SetAgent("") })
	r.awaitReturn(message.Thread)
	message = r.Send(message.Thread, "More")
	failWith(r.next("own"), limitIn(2))
	r.Finish(message, store.TurnFailed)
}

func TestTwoAgentsAtALimitEndTheTurnAndTheFirstResetCounts(t *testing.T) {
	r := newRelay(t)
	message, spare := r.standIn()
	failWith(spare, limitIn(5))
	r.ExpectContains(r.Finish(message, store.TurnFailed).Fault, "A usage limit has ended this Turn.")
	r.ExpectResting(r.Bot.ID, message.Thread)
	r.Check(r.Budget.CarryOnAtReset(message.Thread, true))
	r.clock.Jump(time.Now().Add(3 * time.Hour))
	r.next("own", "Person: Send the invoices", "The usage limit has been lifted.")
}

func TestTwoAgentsThatAreDownAreEachTriedOnce(t *testing.T) {
	r := newRelay(t)
	message := r.Send("", "Work")
	failWith(r.next("own"), outage)
	failWith(r.next("spare"), outage)
	r.Finish(message, store.TurnFailed)

	again := r.Send(message.Thread, "Again")
	failWith(r.next("spare"), outage)
	failWith(r.next("own", "Again"), outage)
	r.Finish(again, store.TurnFailed)
	r.ExpectResting(r.Bot.ID, message.Thread)
}

func TestTwoAgentsThatEachDoALittleDoNotTakeTurnsForEver(t *testing.T) {
	r := newRelay(t)
	message := r.Send("", "Work")
	for i := range 7 {
		turn := r.next([]string{"own", "spare"}[i%2])
		ran(turn, fmt.Sprint("step ", i), "", false)
		failWith(turn, outage)
	}
	r.Finish(message, store.TurnFailed)
}

func TestAnOwnAgentThatHasLostItsSessionStillLearnsWhatWasDone(t *testing.T) {
	r := newRelay(t)
	message := r.Send("", "Work")
	failWith(r.next("own"), outage)
	spare := r.next("spare")
	ran(spare, "pay", "Paid", false)
	failWith(spare, outage)
	r.next("own", "pay (done)").Out <- agents.SessionLost{}
	r.next("own", "pay (done)", "Do not repeat").End("Done.")
	r.Finish(message, store.TurnDone)
}

func TestATurnWithTheStandInIsFinishedThoughItsTimeIsUp(t *testing.T) {
	r := newRelay(t)
	message, spare := r.standIn()
	r.Send(message.Thread, "Next")
	r.Check(r.Budget.EndStandIn(message.Thread))
	if spare.IsClosed() {
		t.Fatal("the stand-in was cut short")
	}
	spare.End("Sent.")
	r.next("own", "You: Sent.", "Next")
	r.ExpectError(r.Budget.EndStandIn(message.Thread), "No stand-in")
}

func TestAMessageThatOvertakesTheEndOfAStandInGoesToTheOwnAgent(t *testing.T) {
	r := newRelay(t)
	message, spare := r.standIn()
	r.End(spare, "Sent.")
	r.CatchUp(message.Thread)
	r.Check(r.Config.Store.RecallSubstitute(message.Thread, must(r.Store.Thread(message.Thread)).Substitute.Until))
	r.Send(message.Thread, "Next")
	r.next("own", "You: Sent.", "Next")
}

func TestAStopAPauseOrTheEndOfTheAppLosesNothingOfAStandIn(t *testing.T) {
	for name, interrupt := range map[string]func(r *relay, thread string){
		"stop": func(r *relay, thread string) { r.Check(r.Crew.StopThread(thread)) },
		"pause": func(r *relay, _ string) {
			r.Check(r.Crew.SetPaused(granttest.Person, true))
			r.Check(r.Crew.SetPaused(granttest.Person, false))
		},
		"quit": func(r *relay, _ string) { r.restart() },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRelay(t)
			message, spare := r.standIn()
			ran(spare, "send A", "Sent", false)
			r.AwaitLine(message.Thread, "tool: bash")
			interrupt(r, message.Thread)
			r.Finish(message, store.TurnStopped)
			r.ExpectResting(r.Bot.ID, message.Thread)
			r.Check(r.Budget.EndStandIn(message.Thread))
			r.Check(r.Messages.Continue(message.Thread))
			own := r.next("own", "send A (done)", "Continue where")
			if count := strings.Count(own.Text, "Send the invoices"); count != 1 {
				t.Errorf("the Message is told %d times in %q", count, own.Text)
			}
		})
	}
}

func TestALeftSessionIsNotResumedInAnotherFolderOrAfterARestore(t *testing.T) {
	r := newRelay(t)
	for _, outdate := range []func(thread string){
		func(thread string) { r.Check(r.Threads.MoveThread(granttest.Person, thread, t.TempDir())) },
		func(string) {
			_, _, err := r.Config.Store.HoldAllWork()
			r.Check(err)
		},
	} {
		message, spare := r.standIn()
		r.End(spare, "Sent.")
		outdate(message.Thread)
		r.Check(r.Budget.EndStandIn(message.Thread))
		r.Send(message.Thread, "More")
		if session := r.next("own", "Person: Send the invoices").Launch.NativeSession; session != "" {
			t.Errorf("%q is resumed", session)
		}
	}
}

func TestAStoppedTurnCallsNoStandIn(t *testing.T) {
	r := newRelay(t)
	message := r.Send("", "Work")
	r.next("own").LastWords <- agents.TurnEnded{Failure: refusal(limitIn(2))}
	r.Check(r.Crew.StopThread(message.Thread))
	r.Finish(message, store.TurnStopped)
	r.ExpectResting(r.Bot.ID, message.Thread)
}

func TestAWorkerHasTheStandInOfItsLeadWithinTheDailyCap(t *testing.T) {
	r := newRelay(t)
	lead := r.Lead()
	worker := r.Hire(lead, "Count")
	failWith(worker, limitIn(2))
	r.End(r.Next(worker.Bot, "you run on asking-too", "Count"), "Seven.")
	r.AwaitHealth(worker.Bot, "done")
	r.ExpectResults(lead.Thread, "Finished: Count")

	r.Set(func(settings *store.Settings) { settings.DailyCost = 1 })
	worker = r.Hire(lead, "Spend")
	worker.Out <- agents.Usage{Cost: 0.6}
	failWith(worker, limitIn(2))
	spare := r.Next(worker.Bot, "Spend")
	spare.Out <- agents.Usage{Cost: 0.6}
	run(spare, "buy")
	r.AwaitRequest(store.DailyCap)
}

func TestAStandInFollowsAThreadThatIsTightened(t *testing.T) {
	r := newRelay(t)
	r.edit(bots.Consent{}, func(bot *store.Bot) { bot.Mode, bot.StandIn.Mode = "anything", "anything" })
	message, spare := r.standIn()
	r.Check(r.Threads.Select(granttest.Person, message.Thread, func(own *choices.Selection) { own.Mode = "plan" }))
	told := testbed.Receive(t, spare.Selected, "a mode")
	if spare.Launch.Selection.Mode != "anything" || told.Mode != "plan" {
		t.Errorf("the stand-in began as %+v, and was told %+v", spare.Launch.Selection, told)
	}

	resting, spare := r.standIn()
	r.End(spare, "Sent.")
	r.restart()
	r.edit(bots.Consent{}, func(bot *store.Bot) { bot.Mode = "careful" })
	r.Send(resting.Thread, "More")
	if mode := r.next("spare").Launch.Selection.Mode; mode != "careful" {
		t.Errorf("the stand-in of a Thread that rested runs as %q", mode)
	}
}

func TestAStandInOnTheSameAgentHasTheThreadsVeryMode(t *testing.T) {
	r := newRelay(t)
	r.edit(bots.Consent{}, func(bot *store.Bot) { bot.StandIn.Agent = "asking" })
	message, spare := r.standIn()
	for _, step := range []struct{ chosen, want string }{{"anything", "anything"}, {"", "careful"}} {
		r.Check(r.Threads.Select(granttest.Person, message.Thread, func(own *choices.Selection) {
			own.Mode = step.chosen
		}))
		told := testbed.Receive(t, spare.Selected, "a mode")
		if told.Mode != step.want || told.Model != "spare" {
			t.Errorf("for %q the stand-in is told %+v", step.chosen, told)
		}
	}
}

func TestAStandInThatCannotAskServesOnlyAsFarAsItWasAllowed(t *testing.T) {
	r := newRelay(t)
	r.edit(bots.Consent{StandIn: true}, func(bot *store.Bot) { bot.StandIn.Agent = "free" })
	message, spare := r.standIn()
	ran(spare, "send A", "", false)
	r.AwaitLine(message.Thread, "tool: bash")
	r.Check(r.Threads.Select(granttest.Person, message.Thread, func(own *choices.Selection) { own.Mode = "plan" }))
	own := r.next("own", "send A (done)")
	if !spare.IsClosed() || own.Launch.Selection.Mode != "plan" {
		t.Errorf("the stand-in goes on, or the own Agent runs as %+v", own.Launch.Selection)
	}
	ran(own, "ls", "", false)
	failWith(own, limitIn(2))
	r.Finish(message, store.TurnFailed)
	r.AwaitLine(message.Thread,
		"notice: The stand-in cannot go on. free could do more without asking than this Thread may.")
}

func TestAStandInAsksIfTheSettingsOfTheFolderMadeItsBotAsk(t *testing.T) {
	r := newRelay(t)
	r.edit(bots.Consent{StandIn: true}, func(bot *store.Bot) { bot.StandIn.Mode = "anything" })
	r.Send("", "Work")
	own := r.next("own")
	offered := must(r.Roster.Agent("asking")).Selectors[0]
	offered.Current = "plan"
	own.Out <- agents.Offered{Selectors: []agents.Selector{offered}}
	own.Out <- agents.Retrying{Details: limitIn(2), At: time.Now().Add(2 * time.Hour)}
	if mode := r.next("spare").Launch.Selection.Mode; mode != "plan" {
		t.Errorf("the stand-in runs as %q", mode)
	}
}

func TestAnotherSignInStandsIn(t *testing.T) {
	r := crewtest.NewTeam(t, func(config *core.Config) {
		config.BuiltIn[1].(*agenttest.Agent).Needs = agents.Footprint{
			Folders: []agents.StateFolder{{Path: filepath.Join(config.Home, ".agent")}},
			SignIn:  &agents.SignInFootprint{Files: []string{"token"}},
		}
	})
	token := r.Write("data/sign-ins/free/work/token", "of work")
	must(r.Bots.EditBot(granttest.Person, "Lea", func(bot *store.Bot) {
		bot.StandIn = store.StandIn{Agent: "free", SignIn: "Work"}
	}))
	own := r.Lead()
	failWith(own, limitIn(2))
	spare := r.Next(r.Bot.ID, "you run on free (work)")
	inside := filepath.Join(r.Home, ".agent", "token")
	file, err := spare.Launch.Sandbox.Open(inside)
	r.Check(err)
	defer file.Close()
	if !os.SameFile(must(file.Stat()), must(os.Stat(token))) {
		t.Error("the stand-in has another token than that of its Sign-in")
	}

	r.End(spare, "Sent.")
	r.Check(os.RemoveAll(filepath.Dir(token)))
	r.Send(own.Thread, "And now?")
	if back := r.Next(r.Bot.ID, "And now?"); back.Launch.Sandbox == spare.Launch.Sandbox {
		t.Error("a stand-in without a Sign-in goes on")
	}

	own = r.Lead()
	r.EndWith(own, "", refusal(limitIn(2)))
	r.AwaitLine(own.Thread, "notice: The stand-in cannot go on. Sign in to free once more, for the sandbox.")
}

func TestARecapIsSizedToTheWindowThatTheStandInHasShownElsewhere(t *testing.T) {
	r := newRelay(t)
	_, spare := r.standIn()
	spare.Out <- agents.Usage{ContextWindow: 8000}
	r.End(spare, "Sent.")

	thread := r.Send("", "Read this").Thread
	own := r.next("own")
	own.Out <- agents.Usage{ContextWindow: 1_000_000}
	r.End(own, strings.Repeat("Long. ", 20_000))
	r.Send(thread, "Sum it up")
	failWith(r.next("own"), outage)
	if size := len(r.next("spare", "Person: Read this").Text); size > 2000 {
		t.Errorf("a model of 8,000 tokens gets %d bytes of one reply", size)
	}
}

func TestAStandInThatIsChangedLeavesItsRunningTurn(t *testing.T) {
	r := newRelay(t)
	_, spare := r.standIn()
	r.edit(bots.Consent{}, func(bot *store.Bot) { bot.StandIn.Model = "other" })
	own := r.next("own")
	if !spare.IsClosed() {
		t.Error("the earlier stand-in goes on")
	}
	failWith(own, limitIn(2))
	r.next("other")
}

func TestAFormerAgentIsTightenedByTheEditThatReplacesIt(t *testing.T) {
	r := newRelay(t)
	r.edit(bots.Consent{}, func(bot *store.Bot) { bot.Mode = "anything" })
	turn := r.Lead()
	r.edit(bots.Consent{}, func(bot *store.Bot) {
		bot.SetAgent("asking-too")
		bot.Mode, bot.StandIn = "plan", store.StandIn{}
	})
	if told := testbed.Receive(t, turn.Selected, "a stricter mode"); told.Mode != "plan" {
		t.Errorf("it was told %+v", told)
	}
}
