package main

import (
	"omacrew/store"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/store/setting"
)

func TestThePersonFollowsATeamAndSteersAWorker(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	deep, slow := agenttest.NewGate(), agenttest.NewGate()
	r.model.When(
		"Launch the site",
		agenttest.Answer{
			agenttest.Call(
				"spawn_workers",
				`{"workers": [{"name": "Copy", "task": "Write the words", "project": "R&D <b>"},
			{"name": "Design", "task": "Draw the pages", "project": "R&D <b>"}]}`,
			),
			agenttest.Call(
				"log_action",
				`{"action": "Split the launch in two", "reason": "The parts are independent"}`,
			),
		},
		agenttest.Answer{agenttest.Say("Two Workers are on it.")},
	)
	r.model.When(
		"Write the words",
		agenttest.Answer{
			agenttest.Call("spawn_workers", `{"workers": [{"name": "Proof", "task": "Check the spelling"}]}`),
		},
		agenttest.Answer{agenttest.Say("Drafted.")},
	)
	r.model.When("Check the spelling", agenttest.Answer{agenttest.Call("set_status", `{"status": "On page 3 of 7"}`)},
		agenttest.Answer{deep.Hold(), agenttest.Say("No mistakes.")})
	r.model.When("Draw the pages", agenttest.Answer{slow.Hold()})
	r.model.When("From your Worker", agenttest.Answer{agenttest.Say("Noted.")})
	r.send("Launch the site")
	testbed.Receive(t, deep.Reached(), "the Worker of a Worker")
	r.FindText("Waiting for 2 Workers…")
	r.Find("list item", "Proof")
	r.inspect("leading")

	r.Key("ctrl+t")
	tree := r.Find("list", "Bots and Workers")
	tree.Find("list item", "Proof").Find("label", "On page 3 of 7")
	tree.Find("list item", "Copy").Find("label", "Waiting for its Workers")
	tree.Find("list item", "R&D <b>").Find("label", "3 Workers")
	tree.Find("list item", "Ada").Find("button", "Hide Workers").Press()
	r.AwaitGone("label", "3 Workers")
	tree.Find("button", "Show Workers").Press()
	r.inspect("team")
	for tab, text := range map[string]string{"Chains": "3 delegations", "Log": "The parts are independent",
		"Usage": "Today"} {
		r.Find("tab", tab).Click()
		r.FindText(text)
		r.inspect("team-" + strings.ToLower(tab))
	}
	r.Find("tab", "Bots").Click()
	tree.Find("list item", "Design").Find("button", "Stop").Press()
	tree.Find("list item", "Design").Find("label", "Stopped")

	r.Settle()
	tree.Find("list item", "Proof").Click()
	r.FindText("Worker of Copy")
	r.send("Use British spelling")
	r.FindText("1 Message queued")
	deep.Open()
	r.awaitRest("You said: Use British spelling")
	r.AwaitGone("list item", "Copy") // finished Workers leave the sidebar, and this one stays in view
	r.inspect("worker")
	r.FindText("From Copy")

	r.Find("list item", "Ada").Click()
	r.FindText("From the Worker Copy")
	r.AwaitGone("button", "Stop")
	r.inspect("results")
}

func TestTheInboxHasAPausedChainAndWhatHappened(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	r.addBot("Bob")
	r.Key("ctrl+i")
	r.FindText("All Caught Up")
	r.inspect("inbox-empty")
	r.openPreferences("Limits")
	r.tabTo("spin button", "Mails Until a Chain Pauses")
	r.Key("ctrl+a")
	r.Type("1\t")
	r.inspect("preferences-unattended")
	r.Key("Escape")
	r.Await("the new limit", func() bool { return call(r, client.EditSettings, setting.Edit{}).ChainMails == 1 })

	mail := func(to, text string) agenttest.Answer {
		return agenttest.Answer{agenttest.Call("send_bot_message", `{"to": "`+to+`", "text": "`+text+`"}`)}
	}
	r.model.When(
		"Ask Bob", mail("Bob", "Is the hall free on Friday?"), agenttest.Answer{agenttest.Say("I have asked him.")},
	)
	r.model.When("hall free", mail("Ada", "Yes, from six."), agenttest.Answer{agenttest.Say("Answered.")})
	r.model.When("from six", agenttest.Answer{agenttest.Say("Friday it is.")})
	r.model.When("Break", agenttest.Answer{agenttest.Fail(400, "no")})
	call(r, client.Send, client.Outgoing{Target: client.Target{Bot: "Bob"}, Text: "Break something", Wait: true})
	call(r, client.Send, client.Outgoing{Target: client.Target{Bot: "Ada"}, Text: "Ask Bob about the hall"})
	r.FindText("A Chain of Ada is paused")
	r.Find("list", "Finished").Find("label", "Answered.")
	r.Find("list", "Went Wrong").Find("label", "The model returned an error.")
	r.inspect("inbox")

	r.Find("toggle button", "Pause All Bots").Press()
	r.FindText("All Bots are paused")
	r.Find("button", "Go On").Press()
	r.AwaitGone("button", "Go On")
	r.Find("button", "Mark All as Read").Press()
	r.FindText("All Caught Up")
	r.Find("button", "Resume").Press()
	r.FindText("Friday it is.")
	r.Settle()
	r.Find("list", "Finished").Find("list item", "Ask Bob about the hall").Click()
	r.Find("button", "Open Thread").Press()
	r.FindText("Mail from Bob")
	r.inspect("mail")
}

func TestThePersonEditsAMemoryAndSwitchesToolsOff(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	remember := func(text string) {
		call(r, client.EditMemory, client.MemoryEdit{Bot: "Ada", Text: &text, Append: true})
	}
	r.menu("Memory…")
	r.awaitFocus("Memory")
	remember("- Likes tea")
	r.awaitText("Memory", "- Likes tea")
	r.Key("ctrl+End")
	r.Type("\n- Lives in Leeds")
	r.awaitText("Memory", "- Likes tea\n- Lives in Leeds")
	remember("- Has a cat")
	r.inspect("memory")
	r.Find("button", "Save").Press()
	r.AwaitGone("text box", "Memory")

	r.Key("ctrl+e")
	r.awaitFocus("Name")
	r.tabTo("switch", "Mail")
	r.Key("space")
	r.inspect("tools")
	r.Find("button", "Save").Press()
	r.AwaitGone("switch", "Mail")
	r.send("Hello")
	r.awaitRest("You said: Hello")
	asked := r.model.Last()
	for _, line := range []string{"Likes tea", "Lives in Leeds", "Has a cat"} {
		if !strings.Contains(asked.System, line) {
			t.Errorf("the model was not told %q", line)
		}
	}
	if slices.Contains(asked.Tools, "mcp__crew__send_bot_message") ||
		!slices.Contains(asked.Tools, "mcp__crew__spawn_workers") {
		t.Errorf("the model was offered %q", asked.Tools)
	}
}

func TestUsageShowsTheBotsOfTheDayThatIsChosen(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) {
		for i, name := range []string{"Ada", "Bob"} {
			used := store.Usage{InputTokens: 40_000, Cost: 1.5 + float64(i)}
			h.check(h.RecordUsage(h.thread(h.bot(name), "Hello", "Hello to you."), store.UsageReport{Usage: used}))
		}
	})
	r.start()
	r.FindText("Hello to you.")
	r.Key("ctrl+t")
	r.Find("list", "Bots and Workers").Find("list item", "Bob")
	r.inspect("team-no-workers")
	r.Find("tab", "Usage").Click()
	r.Find("list", "Today").Find("label", "40k tokens · $2.50")
	r.inspect("team-bars")
	r.Find("", "Today · 80k tokens · $4.00").Click()
	r.Key("Left")
	r.Key("space")
	r.AwaitGone("list", "Today")
	r.Find("list item", "Nothing Used")
}
