package main

import (
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/store/setting"
)

func TestAFailureOffersTheSameStepInTheThreadTheInboxAndTheNotification(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.homeFile(".pi/agent/settings.json", `{"retry": {"baseDelayMs": 1}}`)
	server := r.startMako()
	r.start()
	r.addBot("Ada")
	failUnseen := func(text string, answer agenttest.Step) {
		r.model.When(text, agenttest.Answer{answer})
		call(r, client.Send, client.Outgoing{Target: client.Target{Bot: "Ada"}, Text: text, Wait: true})
	}

	r.model.When("Book a table", agenttest.Answer{agenttest.Refuse(agenttest.WrongKey)})
	r.send("Book a table")
	r.awaitRest("refused the key or sign-in of Pi")
	r.inspect("failure-key")
	r.Find("button", "Sign In…").Press()
	r.Find("button", "Check Again")
	r.Key("Escape")
	r.AwaitGone("button", "Check Again")

	r.Find("list item", "Inbox").Click()
	failUnseen("Send the invoices", agenttest.Refuse(agenttest.Overloaded))
	server.awaitText("Ada could not finish", "overloaded or down")
	retried := r.latestThread("Ada").ID
	server.press()
	r.Await("the Bot to go on", func() bool {
		return strings.HasPrefix(r.model.Last().Prompt().Text, "Continue where")
	})

	call(r, client.EditSettings, setting.Edit{Names: []string{"notify-finished", "notify-failed"}})
	failUnseen("Water the plants", agenttest.Refuse(agenttest.Overloaded))
	failUnseen("Read the archive", agenttest.Fail(400, "prompt is too long"))
	failUnseen("Tidy the desk", agenttest.Fail(400, "You have hit your usage limit. Try again in 2 hours."))
	r.FindText("context is too small")
	r.Find("button", "Retry")
	call(r, client.MarkRead, client.Target{Thread: retried})
	r.inspect("failure-inbox")
	r.Find("button", "Carry On Then").Press()
	r.AwaitGone("button", "Carry On Then")
	if thread := r.latestThread("Ada"); !thread.CarryOn {
		t.Errorf("the Bot does not wait for the limit in %q", thread.Title)
	}
	r.Find("button", "Choose Model…").Press()
	r.Find("button", "Compact the Thread")
}
