package schedule_test

import (
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func TestARunThatAStandInFinishesIsDoneAtTheFirstAttempt(t *testing.T) {
	r := newRig(t)
	must(r.core.Bots.EditBot(granttest.Person, "Ada", func(bot *store.Bot) {
		bot.StandIn.Agent, bot.StandIn.Model = "scripted", "spare"
	}))
	r.model.Add(func(request agenttest.Request) agenttest.Answer {
		if request.Model == "spare" {
			return nil
		}
		return agenttest.Answer{agenttest.Refuse(agenttest.UsageLimit)}
	})
	id := r.hourly("Report")
	r.jump("09:00")
	r.expectRuns(id, "done 09:00")
	if failures := must(r.store.Failures()); failures != 0 || r.model.Last().Model != "spare" {
		t.Errorf("the Inbox has %d failures, and %q has answered", failures, r.model.Last().Model)
	}
}
