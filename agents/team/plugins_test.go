package team_test

import (
	"testing"

	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func TestAWorkerHasThePluginsOfItsLead(t *testing.T) {
	m := crewtest.NewTeam(t)
	choose := func(elements ...string) func(*store.Bot) {
		return func(bot *store.Bot) { bot.Plugins = elements }
	}
	must(m.Bots.EditBot(granttest.Barred, "Lea", choose("hub", "wiki")))
	leaf := m.Hire(m.Hire(m.Lead(), "middle"), "leaf")
	must(m.Bots.EditBot(granttest.Barred, "Lea", choose("hub/get")))
	for _, wider := range []func(*store.Bot){choose(), choose("hub"), choose("hub/push"), choose("hub/get", "wiki")} {
		m.ExpectError(errorOf(m.Bots.EditBot(granttest.Barred, "Lea", wider)), granttest.Refusal)
	}
	m.ExpectError(errorOf(m.Bots.EditBot(granttest.Person, leaf.Bot, choose("hub"))), "Plugins of its lead")
	if has := must(m.Store.PluginsOf(leaf.Bot)); !has.Equal(store.PluginChoice{"hub/get"}) {
		t.Errorf("the Worker has %q", has)
	}
}
