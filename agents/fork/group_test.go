package fork_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/bots"
	"omacrew/agents/fork"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func TestEachMemberOfAForkedGroupKnowsAllUpToThePointAndNoMore(t *testing.T) {
	for forks, method := range map[bool]fork.Method{true: fork.Native, false: fork.Recap} {
		t.Run(fmt.Sprint(method), func(t *testing.T) {
			r := newRig(t, forks)
			bo := must(r.Bots.CreateBot(granttest.Person, store.Bot{Name: "Bo", Agent: r.Bot.Agent}))
			must(r.Groups.CreateGroup(granttest.Person, store.Bot{Name: "Pair", Members: []store.Bot{r.Bot, bo}}))
			say := func(thread, text string) string {
				message := must(
					r.Messages.Send(granttest.Person, bots.Outgoing{Bot: "Pair", Thread: thread, Text: text}),
				)
				r.Finish(message, store.TurnDone)
				return message.Thread
			}
			earlier := say(say(say("", "apples"), "@Bo bananas"), "cherries")

			forked := r.fork(
				fork.Request{Kind: fork.Plain, Thread: earlier, Entry: r.entry(earlier, "Yellow.")},
				method,
			)
			notice, _ := r.LastEntry(forked)
			r.ExpectContains(notice.Text, ": Ada, Bo.")
			say(forked, "Go on")
			r.expectKnown("apples Red. bananas Yellow.", "cherries Dark.")
			r.Check(r.Bots.DeleteThread(earlier))
			say(forked, "@Bo And you")
			r.expectKnown("apples Red. bananas Yellow. Fine.", "cherries Dark.")

			edit := fork.Request{
				Kind:   fork.Edit,
				Thread: forked,
				Entry:  r.entry(forked, "@Bo bananas"),
				Text:   "@Boo plums",
			}
			_, err := r.try(edit)
			r.ExpectError(err, "Nobody in Pair")
			edit.Text = "@Bo plums"
			edited := r.fork(edit, method)
			r.awaitDone(edited)
			r.expectKnown("apples Red. plums", "bananas Yellow.")
			var speakers []string
			for _, entry := range r.Entries(edited) {
				speakers = append(speakers, entry.Member)
			}
			if !slices.Equal(speakers, []string{"", "Ada", "", "", "Bo"}) {
				t.Errorf("the speakers are %q in %q", speakers, r.Lines(edited))
			}
			r.ExpectError(r.Terminals.Check(edited), "several Agents share it")
		})
	}
}

func TestAForkKeepsTheStandInWhoseNativeSessionItHas(t *testing.T) {
	r := newRig(t, true)
	r.Model.Add(func(request agenttest.Request) agenttest.Answer {
		if request.Model == "spare" {
			return nil
		}
		return agenttest.Answer{agenttest.Refuse(agenttest.UsageLimit)}
	})
	must(r.Bots.EditBot(granttest.Person, r.Bot.ID, func(bot *store.Bot) {
		bot.StandIn.Agent, bot.StandIn.Model = bot.Agent, "spare"
	}))
	thread := r.threeTurns()
	asked := len(r.Model.Requests())
	retried := r.fork(fork.Request{Kind: fork.Retry, Thread: thread}, fork.Native)
	r.awaitDone(retried)
	r.expectKnown("Red. bananas Yellow. cherries", "Dark.")
	if len(r.Model.Requests()) != asked+1 || strings.Contains(strings.Join(r.Lines(retried)[5:], ""), "usage limit") {
		t.Errorf("the Agent at its limit was tried again: %q", r.Lines(retried))
	}
}
