package main

import (
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/choices"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// editAda opens the Bot's dialog.
func (r *rig) editAda() {
	r.t.Helper()
	r.Settle()
	r.Key("ctrl+e")
	r.awaitFocus("Name")
}

// pickFirst chooses the first item of a combo box, or the one that many below, by the keyboard.
func (r *rig) pickFirst(name string, below int) {
	r.t.Helper()
	r.tabTo("combo box", name)
	r.Key("space")
	r.Settle()
	r.Key("Home")
	for range below {
		r.Key("Down")
	}
	r.Key("Return")
	r.Settle()
}

func (r *rig) awaitAda(what string, happened func(client.Bot) bool) {
	r.t.Helper()
	r.AwaitGone("button", "Save")
	r.Await(what, func() bool { return happened(call(r, client.ListBots, client.None{})[0]) })
}

func TestABotGetsAStandInAndThenAnotherAgent(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.offer("claude-agent-acp")
	r.env = append(r.env, "ANTHROPIC_BASE_URL="+r.model.Origin(), "ANTHROPIC_API_KEY=none",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1")
	r.model.Add(func(request agenttest.Request) agenttest.Answer {
		if strings.HasPrefix(request.Model, "claude") {
			return agenttest.Answer{agenttest.Fail(400, "You have hit your usage limit. Try again in 2 hours.")}
		}
		return agenttest.Answer{agenttest.Say("The invoices are sent.")}
	})
	r.start()
	call(r, client.SetEndpoint, client.Endpoint{Agent: "pi", URL: r.model.URL()})
	call(
		r,
		client.CreateBot,
		client.NewBot{Name: "Ada", Agent: "claude", Selection: choices.Selection{Mode: "default"}},
	)
	r.Find("list item", "Ada").Click()

	r.editAda()
	r.Find("combo box", "Mode") // once Claude Code has been probed
	r.pickFirst("Stand-in", 1)
	r.FindText("Can do more without asking than the Bot")
	r.Find("combo box", "Its Model")
	r.tabTo("switch", "Use My GitHub Login") // which brings the whole group into view
	r.inspect("stand-in-chosen")
	r.Find("button", "Save").Press()
	r.FindText("While Pi stands in, Ada could do more without asking than on Claude Code.")
	r.inspect("stand-in-question")
	r.Key("Escape")
	r.AwaitGone("button", "Allow")
	if bot := call(r, client.ListBots, client.None{})[0]; bot.StandIn != "" {
		t.Fatalf("the stand-in was stored without a yes: %+v", bot)
	}
	r.Find("button", "Save").Press()
	r.Find("button", "Allow").Press()
	r.awaitAda("the stand-in", func(bot client.Bot) bool { return bot.StandIn == "pi" && bot.StandInLooser })

	r.send("Send the invoices")
	r.awaitRest("The invoices are sent.")
	r.FindText("Claude Code has reached a usage limit. Pi stands in until that is lifted.")
	r.Find("button", "Go Back Now")
	r.inspect("stand-in-answers")
	r.Find("button", "Go Back Now").Press()
	r.AwaitGone("button", "Go Back Now")
	if thread := r.latestThread("Ada"); thread.StandIn != "" {
		t.Errorf("%s still stands in", thread.StandIn)
	}

	call(r, client.EditBot, client.BotEdit{Bot: "Ada", SelectionEdit: client.SelectionEdit{Mode: new("plan")}})
	r.FindText("Plan")
	r.editAda()
	r.FindText("It Will Not Stand In")
	r.tabTo("button", "Allow…")
	r.tabTo("switch", "Use My GitHub Login")
	r.inspect("stand-in-barred")
	r.Find("button", "Allow…").Press()
	r.Find("group", "Let It Ask Less?").Find("button", "Allow").Press()
	r.AwaitGone("button", "Allow…")
	r.Find("button", "Save").Press()
	r.AwaitGone("button", "Save")
	r.send("And the reminders")
	r.Find("button", "Go Back Now")
	r.AwaitGone("button", "Stop")

	r.editAda()
	r.pickFirst("Agent", 0)
	r.FindText("Its Threads go on from a recap")
	r.inspect("change-agent")
	r.Find("button", "Save").Press()
	r.FindText("On Pi, Ada could do more without asking than on Claude Code.")
	r.Find("button", "Allow").Press()
	r.awaitAda("the new Agent", func(bot client.Bot) bool { return bot.Agent == "pi" && bot.StandIn == "" })
	r.AwaitGone("button", "Go Back Now")
	r.model.When("What is left?", agenttest.Answer{agenttest.Say("Nothing is left.")})
	r.send("What is left?")
	r.awaitRest("Nothing is left.")
	if told := r.model.Last().Prompt().Text; !strings.Contains(told, "Person: Send the invoices") {
		t.Errorf("the new Agent is told %q", told)
	}
}
