package main

import (
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func TestSchedulesPage(t *testing.T) {
	testbed.Slow(t)
	r := startWithBot(t)
	r.model.When("Read the tides", agenttest.Answer{agenttest.Say("High water is at noon.")})
	first := func() client.Schedule { return call(r, client.ListSchedules, client.Target{})[0] }
	choose := func(item string) {
		r.Find("toggle button", "More for Tides").Press()
		r.Find("", item).Press()
	}
	r.Key("ctrl+shift+h")
	r.FindText("No Schedules")
	r.inspect("schedules-empty")

	r.Find("button", "New Schedule").Press()
	r.awaitFocus("Name")
	r.Type("Tides")
	r.fill("What to Do", "Read the tides")
	r.fill("Time", "25:00")
	r.FindText("is not a time of day")
	r.fill("Time", "7:30am")
	r.FindText("at 07:30 ·")
	r.inspect("schedule-dialog")
	r.Find("button", "Add").Press()
	r.FindText("Every day at 07:30")
	r.AwaitGone("text box", "Name")

	call(
		r,
		client.AddSchedule,
		client.NewSchedule{Bot: "Ada", Text: "Sort <new> files & tell me", When: client.When{Every: "2h"}},
	)
	r.FindText("Sort <new> files & tell me")
	r.Find("switch", "Run Tides on schedule").Press()
	r.FindText("Paused")
	r.inspect("schedules")

	choose("Edit…")
	r.awaitText("Time", "07:30")
	r.fill("Time", "18:00")
	r.Key("Return")
	r.FindText("Every day at 18:00")
	r.AwaitGone("text box", "Name")
	if edited := first(); edited.Cron != "0 18 * * *" || edited.State != "paused" || edited.Text != "Read the tides" {
		t.Errorf("the Schedule is %+v", edited)
	}

	choose("Edit…")
	r.awaitFocus("Name")
	r.Find("combo box", "Repeat").Click()
	r.Find("label", "At an Interval").Click()
	r.Find("spin button", "Every")
	r.inspect("schedule-interval")
	r.Find("button", "Save").Press()
	r.FindText("Every hour")
	r.AwaitGone("text box", "Name")

	choose("Run Now")
	choose("History")
	r.Find("label", "Done")
	r.inspect("schedule-history")
	r.Settle()
	r.Find("label", "Done").Click()
	r.awaitRest("High water is at noon.")

	r.Key("ctrl+shift+h")
	choose("Delete Its Threads…")
	r.FindText("daily copies")
	r.inspect("schedule-delete-threads")
	r.Find("button", "Delete").Press()
	r.FindText("Deleted 1 Thread")
	choose("Remove…")
	r.Find("button", "Remove").Press()
	r.AwaitGone("toggle button", "More for Tides")
	if left := first(); left.Name == "Tides" {
		t.Error("the Schedule is still there")
	}
}
