package bots_test

import (
	"errors"
	"path/filepath"
	"reflect"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/bots"
	"omacrew/agents/choices"
	"omacrew/agents/grant"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func toAgent(id string) func(*store.Bot) { return func(bot *store.Bot) { bot.SetAgent(id) } }

func standInOn(id string) func(*store.Bot) { return func(bot *store.Bot) { bot.StandIn.SetAgent(id) } }

func editLea(r *crewtest.Rig, edit func(*store.Bot)) store.Bot {
	r.T.Helper()
	bot, err := r.Bots.EditBot(granttest.Person, "Lea", edit)
	r.Check(err)
	return bot
}

// expectQuestion checks that an edit waits for that Consent, and has changed nothing.
func expectQuestion(r *crewtest.Rig, needs bots.Consent, edit func(*store.Bot), part string) {
	r.T.Helper()
	before := must(r.Store.Bot("Lea"))
	_, err := r.Bots.EditBot(granttest.Person, "Lea", edit)
	r.ExpectError(err, part)
	looser, isQuestion := errors.AsType[*bots.LooserError](err)
	if !isQuestion || looser.Needs != needs || !reflect.DeepEqual(must(r.Store.Bot("Lea")), before) {
		r.T.Fatalf("got %#v, or the Bot has changed", err)
	}
}

func TestABotKeepsItsMemoryReachAndThreadsOnAnotherAgent(t *testing.T) {
	r := crewtest.NewTeam(t, func(config *core.Config) {
		config.BuiltIn[1].(*agenttest.Agent).Status.Capabilities.MoreFolders = true
	})
	library, shed := filepath.Dir(r.Write("library/book", "")), filepath.Dir(r.Write("shed/rake", ""))
	before := editLea(r, func(bot *store.Bot) { bot.Model, bot.Variables = "big", []string{"TOKEN"} })
	must(r.Memories.Remember(before.ID, "", "Prefers tea."))
	turn := r.Lead()
	thread := turn.Thread
	turn.Out <- agents.Usage{InputTokens: 100, Cost: 2}
	r.Write("data/workspace/made-by-a-command.txt", "x")
	turn.Out <- agents.ToolCalled{ID: "1", Name: "bash", Arguments: []byte(`{"command": "touch made-by-a-command.txt"}`)}
	turn.Out <- agents.ToolOutput{ID: "1", Done: true}
	r.End(turn, "Leading.")
	r.Check(r.Threads.SetMoreFolders(granttest.Person, thread, []string{library, shed}))
	r.Check(r.Threads.Select(granttest.Person, thread, func(own *choices.Selection) { own.Model = "small" }))

	after := editLea(r, toAgent(" Asking "))
	if after.Agent != "asking" || after.ID != before.ID || !reflect.DeepEqual(after.Reach, before.Reach) {
		t.Errorf("the Bot is %+v", after)
	}
	r.Send(thread, "Go on")
	next := r.Next(before.ID, "Person: Lead", "You: Leading.", "made-by-a-command.txt (added)", library, "Go on")
	r.ExpectContains(next.Launch.Instructions, "Prefers tea.")
	if !turn.IsClosed() || next.Launch.NativeSession != "" || next.Launch.Selection != (choices.Selection{}) {
		t.Errorf("the new Agent has started as %+v", next.Launch)
	}
	next.Out <- agents.Usage{InputTokens: 150, Cost: 3}
	r.End(next, "Going.")
	r.AwaitLine(thread, "notice: asking takes over from free, with a recap. "+
		"It works in one folder at a time, and is only told of the others.")
	if usage := must(r.Store.Thread(thread)).Usage; usage.InputTokens != 250 || usage.Cost != 5 {
		t.Errorf("the Thread has used %+v", usage)
	}
	r.Check(r.Threads.SetMoreFolders(granttest.Person, thread, []string{library}))
}

func TestAChangeOfAgentThatIsTakenBackLosesNothing(t *testing.T) {
	r := crewtest.NewTeam(t)
	editLea(r, toAgent("asking"))
	turn := r.Lead()
	r.End(turn, "Leading.")
	session := r.NativeSession(turn.Thread)
	r.Restart()
	editLea(r, toAgent("asking-too"))
	editLea(r, toAgent("asking"))
	r.Send(turn.Thread, "Go on")
	next := r.Next(r.Bot.ID)
	if next.Text != "Go on" || next.Launch.NativeSession != session {
		t.Errorf("it is told %q in %q", next.Text, next.Launch.NativeSession)
	}
	r.ExpectLines(turn.Thread, "user: Lead", "text: Leading.", "user: Go on")
}

func TestWorkInHandIsFinishedByTheFormerAgent(t *testing.T) {
	r := crewtest.NewTeam(t)
	editLea(r, func(bot *store.Bot) { bot.SetAgent("asking"); bot.Model = "former" })
	lead := r.Lead()
	worker := r.Hire(lead, "Count")
	r.Send(lead.Thread, "Next")
	waiting := r.Lead()
	r.EndWith(waiting, "", &agents.Failure{Details: "Usage limit. Try again in 2 hours.", FromModel: true})
	r.Check(r.Budget.CarryOnAtReset(waiting.Thread, true))

	editLea(r, func(bot *store.Bot) { bot.SetAgent("asking-too"); bot.Model = "new" })
	r.Next(r.Bot.ID, "Person: Lead", "the usage limit no longer holds")
	r.CatchUp(lead.Thread, worker.Thread)
	if lead.IsClosed() || worker.IsClosed() || len(lead.Selected) > 0 {
		t.Fatal("a Turn was cut short, or told the choices of another Agent")
	}
	lead.End("Led.")
	next := r.Next(r.Bot.ID, "You: Led.", "Next")
	if next.Launch.Selection.Model != "new" || must(r.Store.Bot(worker.Bot)).Agent != "asking" {
		t.Errorf("the queued Message goes to %+v, or the Worker has moved", next.Launch.Selection)
	}
	r.End(next, "Done.")
	worker.End("Seven.")
	r.Next(r.Bot.ID, "Seven.")
	r.ExpectError(errorOf(r.Bots.EditBot(granttest.Person, worker.Bot, toAgent("free"))), "A Worker keeps its Agent")
	r.ExpectError(errorOf(r.Bots.EditBot(granttest.Person, worker.Bot, standInOn("free"))), "stand-in of its lead")
}

func TestAnotherAgentAsksAsMuchUnlessThePersonSaysYes(t *testing.T) {
	r := crewtest.NewTeam(t)
	editLea(r, func(bot *store.Bot) { bot.SetAgent("asking"); bot.Mode = "anything" })
	turn := r.Lead()
	r.End(turn, "Leading.")
	r.Check(r.Threads.Select(granttest.Person, turn.Thread, func(own *choices.Selection) { own.Mode = "plan" }))
	expectQuestion(r, bots.Consent{Agent: true}, toAgent("free"), "the Thread “Lead” could do more")

	editLea(r, func(bot *store.Bot) { bot.Mode = "careful" })
	bot := editLea(r, toAgent("asking-too"))
	if own := must(r.Store.Thread(turn.Thread)).Selection; bot.Mode != "careful" || own.Mode != "plan" {
		t.Errorf("the Bot has %+v, and its Thread %+v", bot.Selection, own)
	}
	loosely := func(bot *store.Bot) { bot.SetAgent("asking"); bot.Mode = "anything" }
	expectQuestion(r, bots.Consent{Agent: true}, loosely, "On asking, Lea could do more")
	expectQuestion(r, bots.Consent{Agent: true}, toAgent("free"), "On free, Lea could do more")

	yes := bots.Consent{Agent: true, StandIn: true}
	for _, actor := range []grant.Actor{{}, granttest.Barred} {
		for _, edit := range []func(*store.Bot){toAgent("free"), toAgent("asking"), standInOn("asking"), func(*store.Bot) {}} {
			if _, err := r.Bots.EditBotWith(actor, "Lea", yes, edit); err == nil {
				t.Error("somebody else has said yes for the person")
			}
		}
		r.ExpectError(errorOf(r.Bots.EditBot(actor, "Lea", toAgent("asking"))), " can ")
		r.ExpectError(errorOf(r.Bots.EditBot(actor, "Lea", standInOn("asking"))), " can ")
	}
	bot = must(r.Bots.EditBotWith(granttest.Person, "Lea", yes, toAgent("free")))
	if own := must(r.Store.Thread(turn.Thread)).Selection; bot.Agent != "free" || own.Or(bot.Selection).Mode != "" {
		t.Errorf("the Bot is %+v, and its Thread has %+v", bot, own)
	}
}

func TestAStandInIsCheckedWhenItIsChosen(t *testing.T) {
	r := crewtest.NewTeam(t, func(config *core.Config) {
		signedOut := &agenttest.Agent{Called: "away", Status: agents.Status{Readiness: agents.SignedOut}}
		config.BuiltIn = append(config.BuiltIn, signedOut)
	})
	editLea(r, toAgent("asking"))
	for part, edit := range map[string]func(*store.Bot){
		"away is not ready":      toAgent("away"),
		"Set it up first":        standInOn("away"),
		"no Agent “tau”":         standInOn("tau"),
		"no Agent “”":            toAgent(""),
		"needs another Agent":    standInOn("asking"),
		"Agent of the stand-in":  func(bot *store.Bot) { bot.StandIn.Model = "spare" },
		"no Sign-in “work”":      func(bot *store.Bot) { bot.StandIn = store.StandIn{Agent: "asking", SignIn: "work"} },
		"has no setting for tru": func(bot *store.Bot) { bot.StandIn.Agent, bot.StandIn.Trust = "asking-too", "on" },
	} {
		r.ExpectError(errorOf(r.Bots.EditBot(granttest.Person, "Lea", edit)), part)
	}

	forged := func(bot *store.Bot) { bot.StandIn = store.StandIn{Agent: "free", Waived: choices.OnlyReads} }
	expectQuestion(r, bots.Consent{StandIn: true}, forged, "While free stands in, Lea could do more")
	yes := bots.Consent{StandIn: true}
	allowed := must(r.Bots.EditBotWith(granttest.Person, "Lea", yes, forged))
	tightened := editLea(r, func(bot *store.Bot) { bot.Mode = "plan" })
	copied := must(r.Bots.DuplicateBot(granttest.Person, "Lea", func(bot *store.Bot) { bot.Name = "Mia" }))
	allowedAgain := must(r.Bots.EditBotWith(granttest.Person, "Lea", yes, func(*store.Bot) {}))
	if allowed.StandIn.Waived != choices.AsksFirst || tightened.StandIn != allowed.StandIn ||
		copied.StandIn != (store.StandIn{Agent: "free"}) || allowedAgain.StandIn.Waived != choices.OnlyReads {
		t.Errorf("got %+v, %+v, %+v and %+v", allowed.StandIn, tightened.StandIn, copied.StandIn, allowedAgain.StandIn)
	}

	editLea(r, standInOn("ASKING-TOO"))
	if bot := editLea(r, toAgent("asking-too")); bot.StandIn != (store.StandIn{}) {
		t.Errorf("the Agent is its own stand-in: %+v", bot.StandIn)
	}
	editLea(r, standInOn("asking"))
	if bot, err := r.Bots.EditBot(granttest.Barred, "Lea", standInOn("")); err != nil || bot.StandIn.Agent != "" {
		t.Errorf("switching it off is refused: %v", err)
	}
}
