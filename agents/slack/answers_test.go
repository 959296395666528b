package slack_test

import (
	"strings"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/bots"
	"omacrew/agents/crew"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/slack"
	"omacrew/agents/team"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestSlackHearsOfTroubleWithoutItsDetails(t *testing.T) {
	r := newRig(t)
	root, failing := r.ask("Fail")
	failing.Out <- agents.Asked{ID: "1", Approval: true, Summary: "Read the diary?"}
	waiting := r.expectPost(root, "waiting for its owner")
	failing.Out <- agents.TurnEnded{Failure: &agents.Failure{Summary: "The diary is locked"}}
	if failed := r.expectPost(root, "could not finish"); strings.Contains(waiting.Text+failed.Text, "diary") {
		t.Errorf("got %q and %q", waiting.Text, failed.Text)
	}

	root, stopped := r.ask("Be stopped")
	r.check(r.core.Crew.StopThread(stopped.Thread))
	r.expectPost(root, "was stopped")

	root, _ = r.ask("Be interrupted")
	r.restart()
	r.expectPost(root, "Omacrew closed")
	r.expectNothingElse()
}

func TestWhatThePersonAsksStaysInOmacrew(t *testing.T) {
	r := newRig(t)
	root, first := r.ask("Hello")
	first.End("Hello, Grace.")
	r.expectPost(root, "Hello, Grace.")
	private := must(
		r.core.Messages.Send(granttest.Person, bots.Outgoing{Bot: r.bot.ID, Thread: first.Thread, Text: "Between us"}),
	)
	r.next("Between us").End("A secret.")
	must(r.core.Messages.Wait(t.Context(), private))
	r.expectNothingElse()
}

func TestATurnThatThePersonJoinsStaysInOmacrew(t *testing.T) {
	r := newRig(t)
	root, joined := r.ask("Hello")
	private := must(
		r.core.Messages.Send(granttest.Person, bots.Outgoing{Bot: r.bot.ID, Thread: joined.Thread, Text: "Between us"}),
	)
	testbed.Receive(t, r.steered, "the person's Message")
	// The Agent tells that it has taken the Message on the Runner's goroutine, and must have done so before it ends.
	thread := store.Thread{ID: joined.Thread, Bot: r.bot.ID}
	if err := r.core.Crew.Do(thread, func(*crew.Runner) error { return nil }); err != nil {
		t.Fatal(err)
	}
	joined.End("A secret.")
	must(r.core.Messages.Wait(t.Context(), private))
	r.expectPost(root, "its answer stays there")
	r.expectNothingElse()
}

func TestAMessageDuringATurnIsAnsweredToo(t *testing.T) {
	r := newRig(t)
	root, first := r.ask("One")
	r.workspace.Mention(grace, root, "Two")
	first.End("First")
	r.expectPost(root, "First")
	r.next("Two").End("Second")
	r.expectPost(root, "Second")
}

func TestReply(t *testing.T) {
	r := newRig(t)
	reply := func(from agenttest.Turn, thread, text string) error {
		_, err := r.Reply(from.Caller, thread, text)
		return err
	}
	must(r.core.Messages.Send(granttest.Person, bots.Outgoing{Bot: r.bot.ID, Text: "From the window"}))
	elsewhere := r.next("From the window")
	r.expectError(reply(elsewhere, "", "Hello"), "nobody has")

	root, asked := r.ask("Take your time")
	if must(r.Reply(asked.Caller, "", "Half way")) || !must(r.Reply(asked.Caller, "", "Half  way\n")) {
		t.Error("only the second is a repeat")
	}
	r.expectPost(root, "Half way")
	r.expectError(reply(asked, "", " \n"), "empty")
	r.expectError(reply(asked, "", strings.Repeat("x", team.MaxMailLength+1)), "more than")
	r.expectError(
		reply(agenttest.Turn{Caller: agents.Caller{Bot: "another", Thread: asked.Thread}}, "", "Hello"),
		"not connected to you",
	)
	r.expectError(reply(elsewhere, "", "News"), asked.Thread+": Take your time")
	r.check(reply(elsewhere, asked.Thread, "News"))
	r.expectPost(root, "News")

	asked.End("Half way")
	r.await("the Turn's end", func(slack.Status) bool {
		return must(r.store.LastTurn(asked.Thread)).State != store.TurnRunning
	})
	r.expectNothingElse()
}
