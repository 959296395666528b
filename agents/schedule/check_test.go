package schedule_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/schedule"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func command(line string) func(*schedule.Draft) { return func(d *schedule.Draft) { d.Command = line } }

func TestACheckSkipsTheModel(t *testing.T) {
	for prompt, check := range map[string]func(*rig, *schedule.Draft){
		"<output>\nhigh\n</output>": func(_ *rig, d *schedule.Draft) { d.Command = "cat tides/today" },
		"tides has changed":         func(r *rig, d *schedule.Draft) { d.Folder = filepath.Join(r.home, "tides") },
	} {
		t.Run("", func(t *testing.T) {
			r := newRig(t)
			r.write("tides/today", "low")
			id := r.hourly("Report", func(d *schedule.Draft) { check(r, d) })
			r.jump("09:00")
			r.expectRuns(id, "done 09:00")
			r.restartAt("10:00")
			r.expectRuns(id, "done 09:00", "unchanged 10:00")
			r.expectThreads(1)

			r.write("tides/today", "high")
			r.offline.Store(true)
			r.jump("11:00")
			r.expectAlarm("11:00:30")
			r.offline.Store(false)
			r.jump("12:00") // the change has not been dealt with
			r.expectRuns(id, "done 09:00", "unchanged 10:00", "failed 11:00", "done 12:00")
			r.expectPrompt(prompt)
		})
	}
}

func TestACheckIsBounded(t *testing.T) {
	for line, note := range map[string]string{"sleep 1000": "longer than", "yes": "more than 1 MiB"} {
		t.Run(line, func(t *testing.T) {
			r := newRig(t)
			if line != "yes" {
				r.timeout = 100 * time.Millisecond
				r.restartAt("08:00")
			}
			id := r.hourly("Report", command(line))
			r.jump("09:00")
			r.expectRuns(id, "failed 09:00")
			if missed := must(r.store.MissedRuns(1)); len(missed) != 1 || !strings.Contains(missed[0].Note, note) {
				t.Errorf("the Inbox would show %+v", missed)
			}
			r.expectThreads(0)
		})
	}
}

func TestABotsCommandWaitsForApproval(t *testing.T) {
	r := newRig(t)
	caller := r.caller(r.bot)
	id := must(r.AddAs(caller, r.draft("Report", command("touch ran")))).ID
	r.restartAt("09:30")
	request := r.expectRequests("check")[0]
	if request.Command != "touch ran" {
		t.Errorf("the person is asked %+v", request)
	}
	expectError(t, r.RunNow(id), "to be approved")
	r.check(r.Edit(granttest.Person, id, r.draft("Report in full", command("touch ran"), func(d *schedule.Draft) {
		d.Timing = must(r.store.Schedule(id)).Timing
	})))
	other := request
	other.Command = "true"
	expectError(t, r.core.Inbox.Approve(granttest.Person, other), "not waiting")

	r.check(r.core.Inbox.Approve(granttest.Person, request))
	r.expectRequests()
	r.expectAlarm("10:00")
	if _, err := os.Stat(filepath.Join(r.home, "ran")); err == nil {
		t.Fatal("the command ran before it was approved")
	}
	r.jump("10:00")
	r.expectRuns(id, "done 10:00")
	must(os.Stat(filepath.Join(r.home, "ran")))
}

func TestAnUnapprovedScheduleEndsWithItsRequest(t *testing.T) {
	r := newRig(t)
	for name, end := range map[string]func(store.Request) error{
		"rejecting":           r.core.Inbox.Reject,
		"removing":            func(request store.Request) error { return r.Remove(request.About) },
		"deleting the Thread": func(request store.Request) error { return r.core.Bots.DeleteThread(request.Thread) },
	} {
		must(r.AddAs(r.caller(r.bot), r.draft("Report", command("true"))))
		r.check(end(r.expectRequests("check")[0]))
		r.expectRequests()
		if left := must(r.store.Schedules("")); len(left) > 0 {
			t.Fatalf("%s left %+v", name, left)
		}
	}
}

func TestWhatABotMayDo(t *testing.T) {
	r := newRig(t)
	ada, bob := agents.Caller{
		Bot: r.bot.ID,
	}, agents.Caller{
		Bot: must(r.core.Bots.CreateBot(granttest.Person, store.Bot{Name: "Bob", Agent: "scripted"})).ID,
	}
	id := r.hourly("Report")
	act := func(caller agents.Caller, action string) error {
		_, err := r.ActAs(caller, action, "report")
		return err
	}
	for _, action := range []string{"pause", "resume", "run", "remove"} {
		expectError(t, act(bob, action), "There is no Schedule")
	}
	r.check(act(ada, "pause"))
	r.check(act(ada, "resume"))
	r.check(r.Pause(id))
	r.check(act(ada, "pause"))
	expectError(t, act(ada, "resume"), "The person has paused")
	expectError(t, act(ada, "run"), "The person has paused")
	_, err := r.AddAs(ada, r.draft("Again", func(d *schedule.Draft) {
		d.Timing = must(schedule.When{In: "5s"}.Timing(r.Now()))
	}))
	expectError(t, err, "at least a minute")
	if added := must(r.AddAs(bob, r.draft("For Ada"))); added.Bot != bob.Bot {
		t.Errorf("Bob gave %s a Schedule", added.BotName)
	}
}

func TestACheckCommandRunsInTheBotsSandbox(t *testing.T) {
	r := newRig(t)
	secret := filepath.Join(testbed.Dir(t), "key")
	r.check(os.WriteFile(secret, []byte("the key"), 0o600))
	id := must(r.Add(granttest.Person, r.draft("Report", command("cat "+secret+" >> seen; echo ran >> seen")))).ID
	r.jump("09:00")
	r.expectRuns(id, "done 09:00")
	must(r.core.Bots.EditBot(granttest.Person, r.bot.ID, func(bot *store.Bot) { bot.FullAccess = true }))
	r.jump("10:00")
	r.expectRuns(id, "done 09:00", "unchanged 10:00")
	if seen := string(must(os.ReadFile(filepath.Join(r.home, "seen")))); seen != "ran\nthe keyran\n" {
		t.Errorf("in the sandbox and then outside, the check has read %q", seen)
	}
}
