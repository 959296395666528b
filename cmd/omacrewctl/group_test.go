package main_test

import (
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
)

func TestGroups(t *testing.T) {
	r := newRig(t).withAda()
	r.Must("bot", "create", "Bo", "--agent", "pi")
	r.Must("bot", "create", "Cy", "--agent", "pi")
	r.expectFailure(r.Run("group", "create", "Alone", "Ada"), 1, "2 to 6")
	created := apptest.JSON[struct {
		ID, Name string
		Members  []struct{ ID, Name string }
	}](r.App, "group", "create", "Tide Desk", "ada", "Cy")
	if created.Name != "Tide Desk" || len(created.Members) != 2 || created.Members[0].Name != "Ada" {
		t.Fatalf("the Group is %+v", created)
	}
	r.expectFailure(r.Run("group", "edit", created.ID, "--remove", "Bo"), 1, "Bo is not in Tide Desk")
	r.Must("group", "edit", "tide desk", "--add", "Bo", "--remove", "Cy", "--name", "Desk")
	r.expectOutputs("Ada, Bo", `"members"`, "group", "list")
	r.expectFailure(r.Run("send", "Desk", "@Cy hello"), 1, "Nobody in Desk is called “Cy”")
	r.expectFailure(r.Run("send", "Desk", "hello", "--model", "any"), 1, "each Bot keeps its own model")
	r.expectFailure(r.Run("bot", "edit", "Desk", "--access", "full"), 1, "is a Group")

	r.Model.When("Write it down",
		agenttest.Answer{
			agenttest.Call("bash", `{"command": "echo noon > tide.txt"}`),
			agenttest.Call("hand_over", `{"to": "Bo", "text": "Read the attachment"}`),
		},
		agenttest.Answer{agenttest.Say("Written.")})
	r.Model.Add(func(request agenttest.Request) agenttest.Answer {
		_, path, _ := strings.Cut(request.Prompt().Text, "saved at ")
		switch {
		case !strings.Contains(request.System, "You are Bo"):
			return nil
		case request.Round() == 0:
			return agenttest.Answer{agenttest.Call("bash", `{"command": "cat `+strings.Fields(path)[0]+`"}`)}
		}
		return agenttest.Answer{
			agenttest.Say("It has " + strings.Join(strings.Fields(request.LastMessage().Text), " ")),
		}
	})
	answer := r.send("Desk", "Write it down", "--attach", r.WriteFile("port.txt", "Dover"), "--wait")
	if answer.Text != "Ada: Written.\n\nBo: It has Dover" {
		t.Errorf("the answer is %+v", answer)
	}
	r.expectContains(r.Must("thread", "show", answer.Thread), "[text Ada]", "[user Ada → Bo]", "[text Bo]")
	r.expectContains(r.Must("thread", "list", "Desk"), answer.Thread)
	r.expectContains(r.Must("search", "dover"), answer.Thread)
	r.expectContains(r.Must("news"), "Desk")
	r.expectContains(r.Must("changes", "diff", answer.Thread), "+noon")
	r.expectContains(r.Must("changes", "opinion", answer.Thread, "Bo", "--wait"), "It has diff --git", "+noon")
	r.Must("changes", "undo", answer.Thread, "--yes")

	r.expectFailure(r.Run("schedule", "add", "Desk", "@Cy report", "--every", "1h"), 1, "Nobody in Desk")
	r.Must("group", "edit", "Desk", "--lead", "Bo")
	r.Model.When("Morning report", agenttest.Answer{agenttest.Say("Calm seas.")})
	r.Must(
		"schedule",
		"add",
		"Desk",
		"@Ada Morning report",
		"--every",
		"1h",
		"--name",
		"Report",
		"--check-command",
		"echo @Bo wind",
	)
	r.Must("schedule", "run", "Report")
	r.Await("the run", func() bool { return strings.Contains(r.Must("schedule", "list", "Desk"), "Ada: Calm seas.") })

	if shown := r.Must("thread", "show", r.threadsOf("Desk")[0].ID); strings.Contains(shown, "[text Bo]") {
		t.Errorf("the output of a check has chosen who answers: %s", shown)
	}

	r.expectFailure(r.Run("group", "delete", "Ada", "--yes"), 1, "no Group named")
	r.Must("group", "delete", "Desk", "--yes")
	r.expectOutputs("", "[]", "group", "list")
	r.expectContains(r.Must("bot", "list"), "Ada", "Bo")
}
