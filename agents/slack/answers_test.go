package slack_test

import (
	"strings"
	"testing"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/agents/slack"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestSlackHearsOfTroubleWithoutItsDetails(t *testing.T) {
	r := newRig(t)
	root, failing := r.ask("Fail")
	failing.session.events <- agents.Asked{ID: "1", Approval: true, Summary: "Read the diary?"}
	waiting := r.expectPost(root, "waiting for its owner")
	failing.session.events <- agents.TurnEnded{Failure: &agents.Failure{Summary: "The diary is locked"}}
	if failed := r.expectPost(root, "could not finish"); strings.Contains(waiting.Text+failed.Text, "diary") {
		t.Errorf("got %q and %q", waiting.Text, failed.Text)
	}

	root, stopped := r.ask("Be stopped")
	r.check(r.crew.StopThread(stopped.Thread))
	r.expectPost(root, "was stopped")

	root, _ = r.ask("Be interrupted")
	r.restart()
	r.expectPost(root, "Omacrew closed")
	r.expectNothingElse()
}

func TestWhatThePersonAsksStaysInOmacrew(t *testing.T) {
	r := newRig(t)
	root, first := r.ask("Hello")
	first.end("Hello, Grace.")
	r.expectPost(root, "Hello, Grace.")
	private := must(r.crew.Send(crew.Outgoing{Bot: r.bot.ID, Thread: first.Thread, Text: "Between us"}))
	r.next("Between us").end("A secret.")
	must(r.crew.Wait(t.Context(), private))
	r.expectNothingElse()
}

func TestATurnThatThePersonJoinsStaysInOmacrew(t *testing.T) {
	r := newRig(t)
	root, joined := r.ask("Hello")
	private := must(r.crew.Send(crew.Outgoing{Bot: r.bot.ID, Thread: joined.Thread, Text: "Between us"}))
	testbed.Receive(t, joined.session.steered, "the person's Message")
	joined.end("A secret.")
	must(r.crew.Wait(t.Context(), private))
	r.expectPost(root, "its answer stays there")
	r.expectNothingElse()
}

func TestAMessageDuringATurnIsAnsweredToo(t *testing.T) {
	r := newRig(t)
	root, first := r.ask("One")
	r.workspace.Mention(grace, root, "Two")
	first.end("First")
	r.expectPost(root, "First")
	r.next("Two").end("Second")
	r.expectPost(root, "Second")
}

func TestReply(t *testing.T) {
	r := newRig(t)
	reply := func(from turn, thread, text string) error {
		_, err := r.Reply(from.Caller, thread, text)
		return err
	}
	must(r.crew.Send(crew.Outgoing{Bot: r.bot.ID, Text: "From the window"}))
	elsewhere := r.next("From the window")
	r.expectError(reply(elsewhere, "", "Hello"), "nobody has")

	root, asked := r.ask("Take your time")
	if must(r.Reply(asked.Caller, "", "Half way")) || !must(r.Reply(asked.Caller, "", "Half  way\n")) {
		t.Error("only the second is a repeat")
	}
	r.expectPost(root, "Half way")
	r.expectError(reply(asked, "", " \n"), "empty")
	r.expectError(reply(asked, "", strings.Repeat("x", crew.MaxMailLength+1)), "more than")
	r.expectError(reply(turn{Caller: crew.Caller{Bot: "another", Thread: asked.Thread}}, "", "Hello"), "not connected to you")
	r.expectError(reply(elsewhere, "", "News"), asked.Thread+": Take your time")
	r.check(reply(elsewhere, asked.Thread, "News"))
	r.expectPost(root, "News")

	asked.end("Half way")
	r.await("the Turn's end", func(slack.Status) bool { return must(r.store.LastTurn(asked.Thread)).State != store.TurnRunning })
	r.expectNothingElse()
}
