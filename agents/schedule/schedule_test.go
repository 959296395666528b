package schedule_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/schedule"
	"omacrew/store"
)

func TestAnIntervalDoesNotDrift(t *testing.T) {
	r := newRig(t)
	id := r.hourly("Read the tides")
	r.expectAlarm("09:00")
	r.jump("09:00:40")
	r.expectRuns(id, "done 09:00")
	r.expectPrompt("[From your Schedule “Read the tides”")
	r.expectAlarm("10:00")
	if run := must(r.store.Runs(id))[0]; !run.Started.Local().Equal(at("09:00:40")) || run.Finished != run.Started {
		t.Errorf("the run is %+v", run)
	}
	r.jump("10:00")
	r.expectRuns(id, "done 09:00", "done 10:00")
	r.expectThreads(2)
	r.expectMissed(0)
	must(r.core.Bots.DeleteBot("Ada"))
	r.expectAlarm("none")
}

func TestAClockSetBackRepeatsNoRun(t *testing.T) {
	r := newRig(t)
	id := r.hourly("Read the tides")
	r.jump("09:00")
	r.expectRuns(id, "done 09:00")
	r.restartAt("08:30")
	r.expectAlarm("10:00")
	r.jump("09:00")
	r.jump("10:00")
	r.expectRuns(id, "done 09:00", "done 10:00")
	r.expectThreads(2)
	r.expectMissed(0)
}

func TestOnceRunsLateRatherThanNever(t *testing.T) {
	r := newRig(t)
	id := r.hourly("Remind me", func(d *schedule.Draft) { d.Timing = must(schedule.When{In: "10m"}.Timing(r.Now())) })
	r.expectAlarm("08:10")
	r.restartAt("12:00")
	r.expectRuns(id, "done 08:10")
	r.expectAlarm("none")
}

func TestCatchUpsAreSingleAndStaggered(t *testing.T) {
	for name, away := range map[string]func(*rig){
		"suspend": func(r *rig) { r.jump("17:30") },
		"restart": func(r *rig) { r.restartAt("17:30") },
		"pause": func(r *rig) {
			r.check(r.core.Crew.SetPaused(granttest.Person, true))
			r.expectAlarm("none")
			r.jump("17:30")
			r.check(r.core.Crew.SetPaused(granttest.Person, false))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			one, two := r.hourly("One"), r.hourly("Two")
			r.expectAlarm("09:00")
			away(r)
			r.expectRuns(one, "missed 09:00 ×8", "done 17:00")
			r.expectAlarm("17:30:20")
			r.expectRuns(two, "missed 09:00 ×8", "due 17:00")
			r.expectMissed(16)
			r.check(r.core.Threads.MarkAllRead())
			r.expectMissed(0)

			r.restartAt("19:30") // between coming due and starting
			r.expectRuns(one, "missed 09:00 ×8", "done 17:00", "missed 18:00", "done 19:00")
			r.jump("19:30:20")
			r.expectRuns(two, "missed 09:00 ×8", "missed 17:00", "missed 18:00", "done 19:00")
			r.expectThreads(3)
		})
	}
}

func TestAClaimedRunIsTheCatchUp(t *testing.T) {
	r := newRig(t)
	id := r.hourly("One")
	r.check(r.core.Crew.SetPaused(granttest.Person, true))
	r.check(
		r.store.AddRuns(
			id,
			store.Time(at("10:00").UnixMilli()),
			store.Run{State: store.RunDue, Due: store.Time(at("09:00").UnixMilli())},
		),
	)
	run, fresh := must(r.store.Runs(id))[0], store.Thread{Bot: r.bot.ID, Folder: r.core.Workspace.Shared()}
	run.Text = "One"
	must(r.store.ClaimRun(run, fresh, store.ChainLimits{}))
	if _, err := r.store.ClaimRun(run, fresh, store.ChainLimits{}); !errors.Is(err, store.ErrNotFound) {
		t.Errorf("a second claim gave %v", err)
	}
	gate := agenttest.NewGate()
	r.model.When("One", agenttest.Answer{gate.Hold(), agenttest.Say("Done.")})
	r.restartAt("18:30")
	r.check(r.core.Crew.SetPaused(granttest.Person, false))
	r.expectRuns(id, "running 09:00", "missed 10:00 ×9")
	gate.Open()
	r.expectRuns(id, "done 09:00", "missed 10:00 ×9")
	r.expectThreads(1)
}

func TestARunNeverOverlapsTheOneBefore(t *testing.T) {
	r := newRig(t)
	gate := agenttest.NewGate()
	r.model.When("Slow", agenttest.Answer{gate.Hold(), agenttest.Say("Done.")})
	id := r.hourly("Slow", func(d *schedule.Draft) { d.OneThread = true })
	r.jump("09:00")
	r.expectRuns(id, "running 09:00")
	expectError(t, r.RunNow(id), "still running")
	r.jump("10:00")
	r.expectRuns(id, "running 09:00", "missed 10:00")
	r.jump("12:30")
	r.expectAlarm("13:00")
	r.expectRuns(id, "running 09:00", "missed 10:00", "missed 11:00", "due 12:00")
	gate.Open()
	r.expectRuns(id, "done 09:00", "missed 10:00", "missed 11:00", "done 12:00")
	r.expectThreads(1)
}

func TestAnInterruptedRunIsNotRepeated(t *testing.T) {
	r := newRig(t)
	r.model.When("Slow", agenttest.Answer{agenttest.NewGate().Hold()})
	id := r.hourly("Slow")
	r.jump("09:00")
	r.expectRuns(id, "running 09:00")
	r.restartAt("09:05")
	r.expectRuns(id, "interrupted 09:00")
	r.expectAlarm("10:00")
}

func TestARunSupersedesOneThatWaits(t *testing.T) {
	r := newRig(t)
	r.agent.AsksFirst = true
	r.model.When(
		"Tidy",
		agenttest.Answer{agenttest.Call("bash", `{"command":"true"}`)},
		agenttest.Answer{agenttest.Say("Done.")},
	)
	id := r.hourly("Tidy")
	r.jump("09:00")
	earlier := r.expectRequests("approval")[0]
	r.expectRuns(id, "running 09:00")
	r.jump("10:00")
	r.expectRuns(id, "superseded 09:00", "running 10:00")
	later := r.expectRequests("approval")[0]
	if later.Thread == earlier.Thread {
		t.Error("the earlier Request is still open")
	}
	r.check(r.core.Inbox.Approve(granttest.Person, later))
	r.expectRuns(id, "superseded 09:00", "done 10:00")
}

func TestRetriesAreBounded(t *testing.T) {
	r := newRig(t)
	r.offline.Store(true)
	id := r.hourly("Read the tides")
	r.jump("09:00")
	for i, again := range []string{"09:00:30", "09:02:30", "09:10:30", "09:40:30"} {
		r.expectAlarm(again)
		r.expectRuns(id, strings.TrimSuffix(fmt.Sprintf("due 09:00 #%d", i+1), " #1"))
		r.jump(again)
	}
	r.expectRuns(id, "failed 09:00 #5")
	r.expectMissed(0) // its Thread tells of it
	if failures := must(r.store.Failures()); failures != 1 {
		t.Errorf("the Inbox's badge counts %d failures", failures)
	}
	r.expectThreads(1)

	r.jump("10:00")
	r.expectAlarm("10:00:30")
	r.offline.Store(false)
	r.restartAt("10:00:30")
	r.expectRuns(id, "failed 09:00 #5", "done 10:00 #2")
	r.expectPrompt("Read the tides")
}

func TestARunThatHasActedIsNotRetried(t *testing.T) {
	r := newRig(t)
	r.model.When(
		"Pay",
		agenttest.Answer{agenttest.Call("bash", `{"command":"true"}`)},
		agenttest.Answer{agenttest.Fail(400, "bad request")},
	)
	id := r.hourly("Pay")
	r.jump("09:00")
	r.expectRuns(id, "failed 09:00")
	r.expectAlarm("10:00")
	r.expectMissed(0)
}

func TestAPausedScheduleMissesNothing(t *testing.T) {
	r := newRig(t)
	id := r.hourly("One")
	r.expectAlarm("09:00")
	r.check(r.Pause(id))
	r.expectAlarm("none")
	r.jump("12:30")
	r.check(r.RunNow(id))
	r.expectRuns(id, "done 12:30")
	r.check(r.Resume(id))
	r.expectAlarm("13:00")
	r.check(r.Edit(granttest.Person, id, r.draft("Two")))
	r.expectAlarm("13:30")
	r.expectRuns(id, "done 12:30")
	r.check(r.Remove(id))
	r.expectAlarm("none")
	r.expectThreads(1)
	expectError(t, r.RunNow(id), "There is no Schedule")
}

func TestLimits(t *testing.T) {
	r := newRig(t)
	for want, spoil := range map[string]func(*schedule.Draft){
		"needs a Message":     func(d *schedule.Draft) { d.Text = " " },
		"at most 32000":       func(d *schedule.Draft) { d.Text = strings.Repeat("a", 32_001) },
		"at most 80":          func(d *schedule.Draft) { d.Name = strings.Repeat("a", 81) },
		"invisible":           func(d *schedule.Draft) { d.Command = "echo \u202e" },
		"not both":            func(d *schedule.Draft) { d.Command, d.Folder = "true", r.home },
		"full path":           func(d *schedule.Draft) { d.Folder = "." },
		"has passed":          func(d *schedule.Draft) { d.Timing = store.Timing{At: 1} },
		"between a minute":    func(d *schedule.Draft) { d.Timing.Every = time.Second },
		"There is no Thread ": func(d *schedule.Draft) { d.Thread = "thr_none" },
	} {
		_, err := r.Add(granttest.Person, r.draft("One", spoil))
		expectError(t, err, want)
	}
	id := r.hourly("One")
	_, err := r.Add(granttest.Person, r.draft("One"))
	expectError(t, err, "does that already")
	for i := 1; i < schedule.MaxPerBot; i++ {
		r.hourly(fmt.Sprint("Number ", i))
	}
	_, err = r.Add(granttest.Person, r.draft("One too many"))
	expectError(t, err, "at most 50 Schedules")

	missed := make([]store.Run, store.RunsKept+5)
	for i := range missed {
		missed[i].State = store.RunMissed
	}
	r.check(r.store.AddRuns(id, 0, missed...))
	if kept := len(must(r.store.Runs(id))); kept != store.RunsKept {
		t.Errorf("the history has %d runs", kept)
	}
}
