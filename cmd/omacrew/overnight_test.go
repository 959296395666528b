package main

import (
	"os"
	"path/filepath"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/store/setting"
)

func TestTheLimitsForTheNightAreSetInPreferencesAndAskInTheInbox(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	r.openPreferences("Limits")
	r.tabTo("spin button", "Repeats of the Same Call")
	r.Key("ctrl+a")
	r.Type("5\t")
	r.inspect("preferences-limits")
	r.Key("Escape")
	r.Await("the new limit", func() bool { return call(r, client.EditSettings, setting.Edit{}).LoopRepeats == 5 })

	r.model.When("Find the notes", agenttest.Answer{agenttest.Call("read", `{"path": "notes.txt"}`)})
	r.model.When("can go on now", agenttest.Answer{agenttest.Say("There are no notes.")})
	r.send("Find the notes")
	r.FindText("Ada is going in circles")
	r.FindText("the same call 5 times")
	r.inspect("loop")

	r.addBot("Bob")
	everyMinute := agenttest.Call("schedule", `{"action": "add", "name": "Prices", "text": "Check", "every": "1m"}`)
	r.model.When("Watch the prices", agenttest.Answer{everyMinute}, agenttest.Answer{agenttest.Say("I have asked.")})
	call(r, client.Send, client.Outgoing{Target: client.Target{Bot: "Bob"}, Text: "Watch the prices", Wait: true})
	r.Key("ctrl+shift+h")
	r.FindText("Waits for approval")
	r.inspect("schedule-unapproved")
	r.Key("ctrl+i")
	r.FindText("would start up to 1440 Turns a day")
	r.inspect("inbox-limits")

	r.Find("button", "Reject").Press()
	r.AwaitGone("button", "Reject")
	if left := call(r, client.ListSchedules, client.Target{}); len(left) > 0 {
		t.Errorf("the rejected Schedule is still there: %+v", left)
	}
	r.Find("button", "Go On").Press()
	r.FindText("There are no notes.")
}

func TestAWorkersFilesAreListedUntilThePersonDiscardsThem(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)
	repository := filepath.Dir(r.homeFile("Work/garden/.gitignore", "out/\n"))
	r.must("git", "init", "--quiet", repository)
	r.must("git", "-C", repository, "add", ".")
	r.must(
		"git",
		"-C",
		repository,
		"-c",
		"user.name=Someone",
		"-c",
		"user.email=someone@example.org",
		"commit",
		"-m",
		"Begin",
	)
	spawn := agenttest.Call("spawn_workers", `{"workers": [{"name": "Charts", "task": "Draw the beds"}]}`)
	draw := agenttest.Call("bash", `{"command": "mkdir out && seq 20000 > out/beds.csv"}`)
	r.model.When("Plan the garden", agenttest.Answer{spawn}, agenttest.Answer{agenttest.Say("Handed out.")})
	r.model.When("Draw the beds", agenttest.Answer{draw}, agenttest.Answer{agenttest.Say("Drawn.")})
	r.model.When("From your Worker", agenttest.Answer{agenttest.Say("All is planned.")})
	call(
		r,
		client.Send,
		client.Outgoing{Target: client.Target{Bot: "Ada"}, Text: "Plan the garden", Folder: repository},
	)

	r.Key("ctrl+t")
	r.Find("list", "Kept Files").Find("list item", "Charts")
	r.inspect("team-kept")
	r.Find("tab", "Usage").Click()
	r.FindText("2 of 300")
	r.inspect("team-unattended")
	drawn, _ := filepath.Glob(filepath.Join(r.paths.Data, "worktrees", "*", "out", "beds.csv"))
	if len(drawn) != 1 {
		t.Fatalf("the Worker's files are %q", drawn)
	}

	r.Find("tab", "Bots").Click()
	r.Find("button", "Discard…").Press()
	r.FindText("Discard the Files of Charts?")
	r.inspect("team-discard")
	r.Find("button", "Discard").Press()
	r.AwaitGone("list", "Kept Files")
	if _, err := os.Stat(drawn[0]); err == nil {
		t.Error("the discarded file is still there")
	}
}
