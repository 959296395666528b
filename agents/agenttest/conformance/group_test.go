package conformance

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

// isOf reports whether a request is for a Turn of that Bot, and no side call of its Agent's.
func isOf(request agenttest.Request, bot string) bool {
	text := request.System
	for _, message := range request.Messages {
		text += message.Text
	}
	return len(request.Tools) > 0 && strings.Contains(text, "You are "+bot+", a Bot")
}

func TestAGroupOfThreeAgentsSurvivesKillsInMidHandover(t *testing.T) {
	t.Parallel()
	r := newRig(t, claude)
	pi.signIn(r.App)
	codex.signIn(r.App)
	r.Must("quit") // so that it starts again with all three signed in
	r.Must("bot", "create", "Bo", "--agent", "pi")
	r.Must("bot", "create", "Cy", "--agent", "codex")
	r.Must("group", "create", "Trio", "Ada", "Bo", "Cy")

	handOver := func(to, text string) agenttest.Answer {
		return agenttest.Answer{agenttest.Call("hand_over", fmt.Sprintf(`{"to": %q, "text": %q}`, to, text))}
	}
	script := func(bot string, answers ...agenttest.Answer) {
		r.Model.Add(func(request agenttest.Request) agenttest.Answer {
			if !isOf(request, bot) {
				return nil
			}
			return answers[min(request.Round(), len(answers)-1)]
		})
	}
	// Each of the first two is killed once it has handed over, before its Turn has ended.
	adaHasHandedOver, boHasHandedOver := agenttest.NewGate(), agenttest.NewGate()
	script(
		"Ada",
		handOver("Bo", "Count the gulls"),
		agenttest.Answer{agenttest.Say("Bo counts. "), adaHasHandedOver.Hold()},
	)
	script(
		"Bo",
		handOver("Cy", "Check my nine"),
		agenttest.Answer{agenttest.Say("Nine gulls. "), boHasHandedOver.Hold()},
	)
	script("Cy", agenttest.Answer{agenttest.Say("Nine is right.")})

	r.thread = apptest.JSON[client.Sent](r.App, "send", "Trio", "Survey the harbour").Thread
	for _, killed := range []struct {
		gate *agenttest.Gate
		said string
	}{{adaHasHandedOver, "Bo counts"}, {boHasHandedOver, "Nine gulls"}} {
		r.await(killed.said, func() bool {
			_, found := r.find("text", killed.said)
			return found
		})
		testbed.Receive(t, killed.gate.Reached(), "the handover")
		r.Kill()
		r.Start("--headless")
	}
	r.finish("interrupted")

	// Ada goes on, and hands the same over again, as a model that was cut off may.
	script("Ada", handOver("Bo", "Count the gulls"), agenttest.Answer{agenttest.Say("The survey is done.")})
	r.Must("send", "Trio", "Finish up", "--thread", r.thread)
	r.finish("done")

	var got []string
	for _, entry := range r.entries() {
		if entry.Kind == "user" || entry.Kind == "text" {
			got = append(got, strings.TrimSpace(entry.SenderName+">"+entry.Member+" "+entry.Text))
		}
	}
	want := []string{
		"> Survey the harbour", ">Ada Bo counts.", "Ada>Bo Count the gulls", ">Bo Nine gulls.", "Bo>Cy Check my nine",
		">Cy Nine is right.", "> Finish up", ">Ada The survey is done.",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the Thread is\n%q, want\n%q", got, want)
	}
	for bot, heard := range map[string][][]string{
		"Bo":  {{"Survey the harbour", "Bo counts.", "Count the gulls"}},
		"Cy":  {{"Survey the harbour", "Bo counts.", "Count the gulls", "Nine gulls.", "Check my nine"}},
		"Ada": {{"Survey the harbour"}, {"Nine gulls.", "Check my nine", "Nine is right.", "Finish up"}},
	} {
		turns := slices.DeleteFunc(r.Model.Requests(), func(request agenttest.Request) bool {
			return !isOf(request, bot) || request.Round() > 0
		})
		if len(turns) != len(heard) {
			t.Fatalf("%s had %d Turns, want %d", bot, len(turns), len(heard))
		}
		for i, phrases := range heard {
			for _, phrase := range phrases {
				if told := turns[i].Prompt().Text; strings.Count(told, phrase) != 1 {
					t.Errorf("%s was not told %q once: %q", bot, phrase, told)
				}
			}
		}
	}
}
