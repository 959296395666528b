package team_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"omacrew/agents"
	"omacrew/agents/bots"
	"omacrew/agents/grant"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/workspace/changes"
	"omacrew/store"
)

func TestAGroupHasTwoToSixBotsAndANameOfItsOwn(t *testing.T) {
	g := newTrio(t)
	create := func(name string, members ...string) error {
		group := store.Bot{Name: name}
		for _, member := range members {
			group.Members = append(group.Members, store.Bot{ID: member})
		}
		return errorOf(g.Groups.CreateGroup(granttest.Person, group))
	}
	for _, name := range []string{"D", "E", "F", "G"} {
		g.AddBot(name)
	}
	g.ExpectError(create("One", "Bob", " BOB "), "2 to 6")
	g.ExpectError(create("Seven", "Lea", "Bob", "Cy", "D", "E", "F", "G"), "2 to 6")
	g.ExpectError(create("Ghost", "Lea", "Nobody"), "no Bot named “Nobody”")
	g.ExpectError(create("Nested", "Lea", "Crew"), "is a Group")
	g.ExpectError(create("bob", "Lea", "Cy"), "already a Bot or a Group")
	g.ExpectError(create(" ", "Lea", "Cy"), "needs a name")
	g.ExpectError(create("Hands", "Lea", g.Spawn(g.Lead(), "task").Bot), "Worker")
	g.Check(create("Six", "Lea", "Bob", "Cy", "D", "E", "F"))

	g.ExpectError(errorOf(g.Bots.EditBot(granttest.Person, "Crew", func(*store.Bot) {})), "is a Group")
	g.ExpectError(errorOf(g.Mail.SendMail(g.Lead().Caller, "Crew", "Hello")), "no Bot “Crew”")
	if slices.ContainsFunc(must(g.Store.BotSummaries()), func(bot store.BotSummary) bool { return bot.IsGroup() }) {
		t.Error("a Group is listed among the Bots")
	}
}

func TestAnUnknownMentionIsRefusedAndKeepsTheDraft(t *testing.T) {
	g := newTrio(t)
	at := store.Place{Bot: g.group.ID}
	g.Check(g.Drafts.SaveDraft(at, "@Bobb look", 0))
	_, err := g.Messages.Send(granttest.Person, bots.Outgoing{Bot: "Crew", Text: "@Bobb look", FromDraft: true})
	g.ExpectError(err, "Nobody in Crew is called “Bobb”. It has Lea, Bob, Cy.")
	if draft := must(g.Store.Draft(at)); draft.Text != "@Bobb look" || len(must(g.Store.Threads(g.group.ID))) > 0 {
		t.Errorf("the draft is %+v", draft)
	}

	g.Check(g.Workspace.EnsureFolder(g.Workspace.Shared()))
	g.Check(os.WriteFile(g.Workspace.Shared()+"/Makefile", nil, 0o600))
	g.say("Read @Makefile and `@Bobb`")
	lea := g.Next(g.lea.ID)

	// A queued Message follows its edits, and not a new name.
	queued := g.say("@Bob Next")
	g.ExpectError(g.Messages.EditMessage(queued.ID, "@Nobody Next"), "Nobody in Crew")
	g.Check(g.Messages.EditMessage(queued.ID, "@Cy Next"))
	must(g.Bots.EditBot(granttest.Person, "Cy", func(bot *store.Bot) { bot.Name = "Cyrus" }))
	g.End(lea, "Read.")
	g.Next(g.cy.ID, "Next")
}

func TestAMemberThatGoesLeavesItsWords(t *testing.T) {
	g := newTrio(t)
	message := g.say("@everyone Name a bird")
	g.End(g.Next(g.lea.ID), "Albatross.")
	bob := g.Next(g.bob.ID)
	bob.Out <- agents.Text{Delta: "Bittern"}
	g.Await(g.thread, "Bob's word", func() bool { return len(g.Entries(g.thread)) == 3 })
	must(g.Bots.DeleteBot("Bob"))
	g.End(g.Next(g.cy.ID, "The Bot Bob:\n> Bittern"), "Curlew.")
	g.Finish(message, store.TurnStopped)

	g.AddBot("Dee")
	must(
		g.Groups.EditGroup(
			granttest.Person,
			"Crew",
			func(group *store.Bot) { group.Members[0] = store.Bot{ID: "Dee"} },
		),
	)
	g.Restart()
	g.expectTranscript("@everyone Name a bird", "Lea: Albatross.", "Bob: Bittern", "Cy: Curlew.")
	g.ExpectContains(must(g.Threads.Export(g.thread)), "## You", "## Lea", "## Bob", "Bittern", "## Cy")
	hits := must(g.Store.Search("bittern", 5))
	if len(hits) != 1 || hits[0].Thread != g.thread || hits[0].Bot != g.group.ID ||
		len(must(g.Store.Search("bird", 5))) != 1 {
		t.Errorf("the search finds %+v", hits)
	}

	must(g.Bots.DeleteBot("Cy"))
	must(g.Bots.DeleteBot("Dee"))
	g.ExpectError(errorOf(g.try("Anyone?")), "no Bots left")
	must(g.Groups.DeleteGroup("Crew"))
	if hits := must(g.Store.Search("albatross", 5)); len(hits) > 0 || len(must(g.Store.BotsAndGroups())) != 1 {
		t.Errorf("this is left: %+v", hits)
	}
}

func TestDeletingAGroupsThreadEndsItsMembersWork(t *testing.T) {
	g := newTrio(t)
	g.say("@Lea @Bob Go", g.Write("note.txt", "text"))
	lea := g.Next(g.lea.ID)
	worker := g.Hire(lea, "task")
	if threads := must(g.Store.Threads(g.lea.ID)); len(threads) > 0 {
		t.Errorf("Lea lists %+v", threads)
	}
	g.ExpectError(g.Bots.DeleteThread(lea.Thread), "goes with it")
	g.Check(g.Bots.DeleteThread(g.thread))
	_, isLeft, _ := g.Store.AsWorker(worker.Bot)
	if isLeft ||
		len(must(g.Store.RunningTurns()))+len(must(g.Store.DueThreads()))+len(g.Copies())+len(g.TurnsOf(g.bob.ID)) > 0 {
		t.Errorf("something is left: %t, %+v, %q", isLeft, must(g.Store.RunningTurns()), g.Copies())
	}
}

func TestAGroupsChangesAndUsageAreThoseOfItsMembers(t *testing.T) {
	g := newTrio(t)
	message := g.say("@Lea @Bob Write")
	for i, bot := range []store.Bot{g.lea, g.bob} {
		turn := g.Next(bot.ID)
		g.Run(turn, "echo text > "+bot.Name)
		turn.Out <- agents.Usage{InputTokens: 10, Cost: float64(i + 1)}
		g.End(turn, "Written.")
	}
	g.Finish(message, store.TurnDone)
	turns := must(g.Changes.Reviews.Turns(t.Context(), store.Work{Thread: g.thread}))
	if len(turns) != 2 || turns[1].Files[0].Path != "Bob" {
		t.Fatalf("the changes are %+v", turns)
	}
	one := must(
		g.Changes.Reviews.Review(t.Context(), changes.Scope{Work: store.Work{Thread: g.thread, Turn: turns[0].ID}}),
	)
	if len(one.Files) != 1 || one.Files[0].Path != "Lea" {
		t.Errorf("the first Turn has changed %+v", one.Files)
	}
	if usage := must(g.Store.Thread(g.thread)).Usage; usage.Cost != 3 || must(g.Store.UnreadSpending()).Cost != 3 {
		t.Errorf("the Thread has used %+v, and the Inbox counts %+v", usage, must(g.Store.UnreadSpending()))
	}
	if receipt := must(
		g.Receipts.Receipt(t.Context(), message.Chain),
	); !slices.Equal(
		receipt.Bots,
		[]string{"Lea", "Bob"},
	) {
		t.Errorf("the receipt names %q", receipt.Bots)
	}

	folder := g.NewRepository("elsewhere", "")
	g.Check(g.Threads.MoveThread(granttest.Person, g.thread, folder))
	g.say("@Bob Where are you?")
	bob := g.Next(g.bob.ID, "The Bot Lea:\n> Written.", "You: Written.")
	if got := must(g.Store.Thread(bob.Thread)).Folder; got != folder {
		t.Errorf("Bob works in %s", got)
	}
	g.ExpectError(g.Threads.MoveThread(granttest.Person, g.thread, g.Workspace.Shared()), "Stop it or wait")
}

func TestASecondOpinion(t *testing.T) {
	g := newTrio(t)
	other := must(g.Bots.CreateBot(granttest.Person, store.Bot{Name: "Dee Dee", Agent: "asking"}))
	folder := g.NewRepository("tides", "echo twelve > period")
	work := g.Work(bots.Outgoing{Folder: folder}, "echo thirteen > period")
	ask := func(actor grant.Actor, reviewer string) (store.Message, error) {
		return g.Opinions.Ask(t.Context(), actor, store.Work{Thread: work.Thread}, reviewer)
	}
	g.ExpectError(errorOf(ask(granttest.Person, "Lea")), "Choose another Bot")
	if _, err := ask(grant.Actor{}, "Bob"); err == nil {
		t.Error("Bob got the folder with no grant")
	}

	message := must(ask(granttest.Person, ""))
	g.thread = message.Thread
	review := g.Next(other.ID, "The person:\n> Work", "The Bot Lea:\n> Done", "Please review", "changes.diff")
	diff := must(os.ReadFile(message.Attachments[0].Path))
	g.ExpectContains(string(diff), "-twelve\n+thirteen")
	box := must(g.Launcher.Files(other.ID, review.Thread))
	if !box.Reads(message.Attachments[0].Path) || !box.Reads(folder) {
		t.Error("the reviewer's sandbox lacks the diff or the folder")
	}
	g.End(review, "It is twelve and a half.")
	g.Finish(message, store.TurnDone)

	must(g.Messages.Send(granttest.Person, bots.Outgoing{Bot: "Lea and Dee Dee", Thread: g.thread, Text: "Fix that"}))
	g.Next(g.lea.ID, "You: Done", "twelve and a half", "Fix that")
	must(ask(granttest.Person, "dee dee"))
	if groups := must(
		g.Store.Groups(),
	); len(groups) != 2 ||
		!strings.HasPrefix(must(g.Store.Thread(g.thread)).Title, "Second opinion") {
		t.Errorf("the Groups are %+v", groups)
	}
}

func TestARemovedMemberTakesItsWorkersAndLeavesWordOfWhatItOwed(t *testing.T) {
	g := newTrio(t)
	g.say("@Bob Delegate")
	bob := g.Next(g.bob.ID)
	worker := g.Hire(bob, "task")
	g.End(bob, "Waiting.")
	message := g.say("Ask Bob")
	lea := g.Next(g.lea.ID)
	g.handOver(lea, "Bob", "Count the gulls")
	withoutBob := func(group *store.Bot) { group.Members = slices.Delete(group.Members, 1, 2) }
	if _, err := g.Groups.EditGroup(grant.Actor{}, "Crew", withoutBob); err == nil {
		t.Error("the members were changed with no grant")
	}
	must(g.Groups.EditGroup(granttest.Person, "Crew", withoutBob))
	if state := must(g.Store.Thread(worker.Thread)).State; state != store.TurnStopped {
		t.Errorf("Bob's Worker is %s", state)
	}
	g.End(lea, "Bob counts.")
	g.ExpectContains(g.Finish(message, store.TurnFailed).Fault, "Bob left the Group")
	g.ExpectContains(must(g.Threads.Export(g.thread)), "Count the gulls")

	must(g.Bots.DeleteBot("Bob"))
	if _, isLeft, _ := g.Store.AsWorker(worker.Bot); isLeft {
		t.Error("Bob's Worker has outlived it")
	}
}
