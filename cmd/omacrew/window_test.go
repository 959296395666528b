package main

import (
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func TestAFaultIsANoticeWithDetailsOnDemand(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	r.model.When(
		"break",
		agenttest.Answer{agenttest.Say("Half a sentence"), agenttest.Fail(400, "the cheese is <used> up")},
	)
	r.send("Please break")
	r.awaitRest("The model returned an error.")
	r.FindText("Half a sentence")
	if strings.Contains(r.Tree(), "cheese") {
		t.Error("the details are shown unasked")
	}
	r.Find("toggle button", "Details").Press()
	r.FindText("the cheese is <used> up")
	r.inspect("fault")
	r.Find("button", "Continue").Press()
	r.awaitRest("You said: Continue where you left off.")
	r.AwaitGone("button", "Continue")
}

func TestDialogsOfAnExtensionAreAnsweredInTheThread(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.homeFile(".pi/agent/extensions/ask.js", `export default (pi) => pi.on("tool_call", async (event, ctx) => {
		const allowed = await ctx.ui.confirm("Run this command?", event.input.command);
		const colour = await ctx.ui.select("Which colour?", ["Red", "R&D <b>blue</b>"]);
		const name = await ctx.ui.input("What name?");
		event.input.command = "echo '" + [allowed, colour, name] + "'";
	})`)
	r.start()
	r.addBot("Ada")
	r.model.When(
		"ask",
		agenttest.Answer{agenttest.Call("bash", `{"command": "make paint"}`)},
		agenttest.Answer{agenttest.Say("Painted.")},
	)
	r.send("Go and ask")

	r.FindText("Ada needs your approval")
	r.Find("", "Needs you")
	if !r.Find("text box", "Message").Focused() {
		t.Error("the Request took the focus")
	}
	r.resize(360, 720)
	r.resize(wideWidth, wideHeight)
	r.awaitFocus("Message")
	r.inspect("approval")
	r.Find("button", "Approve").Press()
	r.Find("button", "R&D <b>blue</b>")
	r.inspect("choice")
	r.Find("button", "R&D <b>blue</b>").Press()
	r.fill("Your Answer", "Zoë")
	r.inspect("question")
	r.Find("button", "Answer").Press()
	r.awaitRest("Painted.")

	r.Find("toggle button", "make paint").Press()
	r.FindText("true,R&D <b>blue</b>,Zoë")
	r.inspect("tool")
}

func TestStopHoldsTheQueueUntilItIsReleased(t *testing.T) {
	t.Parallel()
	r := startWithBot(t)
	r.model.When("first", agenttest.Answer{agenttest.Say("Starting on it "), agenttest.NewGate().Hold()})
	r.send("The first thing")
	r.FindText("Starting on it")
	r.send("The second thing")
	r.send("The third thing")
	r.FindText("2 Messages queued")
	r.inspect("queued")
	r.Find("button", "Stop").Press()
	r.awaitRest("Stopped.")
	r.FindText("Starting on it")
	r.inspect("stopped")
	if queued := r.latestThread("Ada").Queued; len(queued) != 2 || !queued[0].Held {
		t.Errorf("queued = %+v", queued)
	}

	r.quit()
	r.start()
	r.Find("button", "Remove The third thing").Press()
	r.AwaitGone("button", "Remove The third thing")
	r.Find("button", "Send Now").Press()
	r.awaitRest("You said: The second thing")
	said := r.model.Last().Texts(agenttest.User)
	if !slices.Equal(said, []string{"The first thing", "The second thing"}) {
		t.Errorf("the model was told %q", said)
	}
}

func TestThreadsAreOneClickAway(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	r.addBot("Bo")
	for _, text := range []string{"About apples", "About pears"} {
		call(r, client.Send, client.Outgoing{Target: client.Target{Bot: "Bo"}, Text: text, Wait: true})
	}
	r.Find("list item", "Bo").Press()
	r.FindText("You said: About pears")
	r.Find("list item", "About apples").Press()
	r.FindText("You said: About apples")
	r.inspect("sidebar")

	call(r, client.DeleteBot, client.Target{Bot: "Bo"})
	r.AwaitGone("list item", "Bo")
	r.FindText("New Thread with Ada")
}

func TestBotsWorkOnWhileTheWindowIsClosed(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	gate := agenttest.NewGate()
	r.model.When("slow", agenttest.Answer{gate.Hold(), agenttest.Say("Done at last.")})
	r.send("A slow job")
	testbed.Receive(t, gate.Reached(), "the model")
	r.Key("ctrl+w")
	r.FindText("Omacrew Keeps Running")
	r.inspect("keeps-running")
	r.Find("button", "Keep Running").Press()
	r.AwaitGone("window", "Omacrew")
	gate.Open()

	if output, err := r.command(testbed.Build(t, "cmd/omacrew")).CombinedOutput(); err != nil {
		t.Fatalf("the second launch: %v\n%s", err, output)
	}
	r.awaitRest("Done at last.")

	r.quit()
	r.start()
	r.FindText("Done at last.")
	r.Key("ctrl+w") // it is said only once
	r.AwaitGone("window", "Omacrew")
}
