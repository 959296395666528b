package schedule_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/schedule"
	"omacrew/store"
)

func (r *rig) addAs(caller agents.Caller, text string, typed schedule.When) store.Schedule {
	return must(r.AddAs(caller, schedule.Draft{Text: text, Timing: must(typed.Timing(r.Now()))}))
}

func TestABotsSchedulesNeedApprovalPastAHundredTurnsADay(t *testing.T) {
	for _, approve := range []bool{true, false} {
		t.Run(fmt.Sprint(approve), func(t *testing.T) {
			r := newRig(t)
			caller := r.caller(r.bot)
			r.hourly("The person's own do not count")
			r.addAs(caller, "96 a day", schedule.When{Every: "15m"})
			r.addAs(caller, "4 a day", schedule.When{Cron: "0 1,2,3,4 * * *"})
			r.expectRequests()

			once := r.addAs(caller, "One more", schedule.When{In: "1h"})
			r.addAs(caller, "On Sundays", schedule.When{Cron: "* * * * 0"})
			r.restartAt("08:01")
			request := r.expectRequests("schedules")[0]
			if !strings.Contains(request.Summary, "1541 Turns a day") || strings.Count(request.Command, "\n") != 1 {
				t.Errorf("the person is asked %+v", request)
			}
			expectError(t, r.RunNow(once.ID), "to be approved")

			want := 5
			if approve {
				r.check(r.core.Inbox.Approve(granttest.Person, request))
				r.check(r.RunNow(once.ID))
			} else {
				r.check(r.core.Inbox.Reject(request))
				want = 3
			}
			r.expectRequests()
			if left := must(r.store.Schedules("")); len(left) != want {
				t.Errorf("there are %d Schedules, want %d", len(left), want)
			}
		})
	}
}

func TestRunsThatABotStartsAtOnceStayInItsChain(t *testing.T) {
	r := newRig(t)
	must(r.core.Prefs.EditSettings(granttest.Person, func(settings *store.Settings) { settings.ChainMails = 2 }))
	caller := r.caller(r.bot)
	follow := func(id int64) { caller.Thread = must(r.store.Runs(id))[0].Thread }

	asked := r.addAs(caller, "Asked for", schedule.When{In: "5h"}).ID
	must(r.ActAs(caller, "run", "Asked for"))
	r.expectRuns(asked, "done 08:00")
	follow(asked)
	soon := r.addAs(caller, "Soon", schedule.When{In: "1m"}).ID
	r.jump("08:01")
	r.expectRuns(soon, "done 08:01")
	follow(soon)
	third := r.addAs(caller, "Third", schedule.When{Every: "1h", In: "1m"}).ID
	r.jump("08:02")
	request := r.expectRequests("chain")[0]
	r.expectRuns(third, "queued 08:02")
	if !strings.Contains(request.Summary, "2 times with Schedules") {
		t.Errorf("the person is asked %+v", request)
	}

	r.check(r.core.Inbox.Approve(granttest.Person, request))
	r.expectRuns(third, "done 08:02")
	r.check(r.core.Chains.StopChain(request.About))
	_, err := r.ActAs(caller, "run", "Soon")
	expectError(t, err, "stopped this line of work")
	r.jump("09:02") // a later run is a Chain of its own
	r.expectRuns(third, "done 08:02", "done 09:02")
}

func TestSingleRunsCountEvenOnceTheyAreGone(t *testing.T) {
	r := newRig(t)
	must(r.core.Prefs.EditSettings(granttest.Person, func(settings *store.Settings) { settings.ScheduleTurns = 3 }))
	caller := r.caller(r.bot)
	for range 3 {
		r.check(r.Remove(r.addAs(caller, "Again", schedule.When{In: "6m"}).ID))
	}
	r.addAs(caller, "Again", schedule.When{In: "6m"})
	r.check(r.core.Inbox.Approve(granttest.Person, r.expectRequests("schedules")[0]))
	r.addAs(caller, "And again", schedule.When{In: "6m"})
	r.expectRequests()
}

func TestARunThatIsPausedAtALimitIsNotDoneTwice(t *testing.T) {
	r := newRig(t)
	must(r.core.Prefs.EditSettings(granttest.Person, func(settings *store.Settings) { settings.DailyTurns = 1 }))
	read := agenttest.Call("read", `{"path": "gone.txt"}`)
	r.model.When("Pay it", append(slices.Repeat(agenttest.Answer{read}, 15), agenttest.NewGate().Hold()))
	r.write("invoices/first.pdf", "")
	id := r.hourly("Pay it", func(d *schedule.Draft) { d.Folder = r.home + "/invoices" })
	r.jump("09:00")
	r.check(r.core.Inbox.Approve(granttest.Person, r.expectRequests("loop")[0]))
	atCap := r.expectRequests("cap")[0]
	r.jump("10:00")
	r.expectRuns(id, "running 09:00", "missed 10:00")
	r.check(r.core.Inbox.Approve(granttest.Person, atCap))
	r.expectRuns(id, "done 09:00", "missed 10:00")
	r.jump("11:00")
	r.expectRuns(id, "done 09:00", "missed 10:00", "unchanged 11:00")
}
