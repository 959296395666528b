package main_test

import (
	"testing"

	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
	"omacrew/agents/roles"
)

func TestABotStartsFromARole(t *testing.T) {
	r := newRig(t)
	r.expectContains(r.Must("bot", "roles"), "coder", "researcher", "brief", "Morning Brief")
	r.Start("--headless")
	for _, listed := range apptest.JSON[[]roles.Role](r.App, "bot", "roles") {
		created := apptest.JSON[client.Bot](
			r.App, "bot", "create", listed.Name, "--agent", "pi", "--role", listed.ID, "--instructions", "Be brief.",
		)
		if created.Instructions != listed.Instructions+"\n\nBe brief." {
			t.Errorf("the Instructions of %s are %q", listed.ID, created.Instructions)
		}
		if role, _ := roles.Of(created.Instructions); role.ID != listed.ID || len(role.Starters) == 0 {
			t.Errorf("a Bot from the role %s is offered the starters of %+v", listed.ID, role)
		}
	}
	r.expectFailure(r.Run("bot", "create", "Eve", "--agent", "pi", "--role", "chef"), 1, "The roles are: coder, ")
}
