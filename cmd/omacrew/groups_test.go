package main

import (
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// scriptBot has the model give those answers, one after each round of calls, whenever that Bot asks it.
func (r *rig) scriptBot(name string, answers ...agenttest.Answer) {
	r.model.Add(func(request agenttest.Request) agenttest.Answer {
		if !strings.Contains(request.System, "You are "+name+",") {
			return nil
		}
		return answers[min(request.Round(), len(answers)-1)]
	})
}

func TestThePersonMakesAGroupAndWorksInIt(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	for _, name := range []string{"Basil", "Cleo"} {
		call(r, client.CreateBot, client.NewBot{Name: name, Agent: "pi"})
	}
	r.goTo("new group", "New Group")
	r.awaitFocus("Name")
	r.Type("Release Desk")
	for _, name := range []string{"Ada", "Basil", "Cleo"} {
		r.Find("checkbox", name).Click()
	}
	r.inspect("group-dialog")
	r.Find("button", "Create").Press()
	r.FindText("Ada answers first")
	r.FindText("Ada will answer")
	r.inspect("group-blank")

	r.send("@Bazil hello")
	r.FindText("Nobody in Release Desk is called “Bazil”")
	r.Find("button", "Dismiss").Press()
	r.awaitText("Message", "@Bazil hello")
	r.FindText("No member is called “Bazil”")
	r.Key("ctrl+a")
	r.Type("@")
	r.Find("list item", "@everyone")
	r.inspect("group-mentions")
	r.Type("cl")
	r.AwaitGone("list item", "@Ada")
	r.Key("Tab")
	r.awaitText("Message", "@Cleo ")
	r.Type("@Ada is the release ready?")
	r.FindText("Cleo, Ada will answer, in that order")

	working := agenttest.NewGate()
	r.scriptBot(
		"Cleo",
		agenttest.Answer{agenttest.Say("The changelog is written, and all **14 pages** of the manual are current.")},
	)
	r.scriptBot(
		"Ada",
		agenttest.Answer{
			agenttest.Call("bash", `{"command": "echo 0.2.0 > VERSION"}`),
			agenttest.Call("hand_over", `{"to": "Basil", "text": "Install it on a clean machine, and run the tour."}`),
		},
		agenttest.Answer{
			agenttest.Say("The version is set. "),
			working.Hold(),
			agenttest.Say("Basil tries the install."),
		},
	)
	r.scriptBot("Basil", agenttest.Answer{agenttest.Say("It installs, and the tour runs to its end.")})
	r.Key("Return")
	r.FindText("Ada is working…")
	r.FindText("Next to speak")
	r.FindText("Basil, for Ada: Install it")
	r.inspect("group-working")
	working.Open()
	r.awaitRest("the tour runs to its end")
	r.FindText("Ada hands over to Basil")
	for _, name := range []string{"Cleo", "Ada", "Basil"} {
		r.Find("log", "Transcript").Find("heading", name)
	}
	if strings.Contains(r.Tree(), "Handed over to Basil") {
		t.Error("one handover has two cards")
	}
	r.inspect("group")

	// A member that passes leaves nothing, and one that is deleted leaves its words.
	r.scriptBot("Basil", agenttest.Answer{agenttest.Say("PASS")})
	r.scriptBot("Ada", agenttest.Answer{agenttest.Say("Then it can go out.")})
	r.send("@Basil @Ada anything else?")
	r.awaitRest("Then it can go out.")
	r.AwaitGone("label", "PASS")
	call(r, client.DeleteBot, client.Target{Bot: "Cleo"})
	r.FindText("no longer in the Group")
	r.FindText("The changelog is written")

	r.scriptBot("Basil", agenttest.Answer{agenttest.Say("The PKGBUILD still has the old version.")})
	r.AwaitGone("button", "Choose a Reviewer")
	r.Find("button", "Second Opinion").Press()
	r.awaitRest("still has the old version")
	r.FindText("Second opinion: @Cleo")
	r.inspect("second-opinion")

	r.menu("Delete Group…")
	r.Find("button", "Delete").Press()
	r.AwaitGone("list item", "Release Desk")
	r.Find("list item", "Basil")
}
