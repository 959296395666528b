package schedule_test

import (
	"fmt"
	"slices"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/schedule"
	"omacrew/store"
)

// runAt lets an hourly Schedule come due, and waits until that run has ended.
func (r *rig) runAt(id int64, hour int) store.Run {
	r.t.Helper()
	clock := fmt.Sprintf("%02d:00", hour)
	r.jump(clock)
	r.expect(func() []string {
		runs := must(r.store.Runs(id))
		if len(runs) == 0 || runs[0].State.Open() {
			return nil
		}
		return []string{runs[0].Due.Local().UTC().Format("15:04")}
	}, clock)
	return must(r.store.Runs(id))[0]
}

func TestOldThreadsGoUnlessUnreadOrWrittenIn(t *testing.T) {
	r := newRig(t)
	if keep := must(r.store.Schedule(r.hourly("Other"))).Keep; keep != 50 {
		t.Errorf("a new Schedule keeps %d", keep)
	}
	r.check(r.Remove(must(r.Find("", "Other")).ID))
	id := r.hourly("Report", func(d *schedule.Draft) { d.Keep = new(0) })
	var threads []string
	for hour := 9; hour < 15; hour++ {
		threads = append(threads, r.runAt(id, hour).Thread)
	}
	unread, written, drafted := threads[0], threads[1], threads[2]
	message := must(r.core.Messages.Send(granttest.Person, bots.Outgoing{Bot: "Ada", Thread: written, Text: "Why?"}))
	must(r.core.Messages.Wait(t.Context(), message))
	r.check(r.core.Drafts.SaveDraft(store.Place{Bot: r.bot.ID, Thread: drafted}, "I was about to", 0))
	for _, thread := range threads[1:] {
		r.check(r.core.Threads.MarkRead(thread))
	}
	expectLeft := func(want ...string) {
		t.Helper()
		r.expect(func() (left []string) {
			for _, thread := range must(r.store.Threads(r.bot.ID)) {
				left = append(left, thread.ID)
			}
			return slices.Sorted(slices.Values(left))
		}, slices.Sorted(slices.Values(want))...)
	}

	r.check(r.Keep(id, 2))
	expectLeft(unread, written, drafted, threads[4], threads[5])
	latest := r.runAt(id, 15).Thread
	expectLeft(unread, written, drafted, threads[5], latest)
	if deleted := must(r.DeleteThreads(t.Context(), id)); deleted != 1 {
		t.Errorf("it has deleted %d", deleted)
	}
	expectLeft(unread, written, drafted, latest)
	expectError(t, r.Keep(id, -1), "up to 10000")
}

func TestARunThatWritesToItsWatchedFolderSettles(t *testing.T) {
	for command, runs := range map[string]int{"date >> watched/runs.log": 1, "cat watched/runs.log; ./tidy-up": 2} {
		t.Run(command, func(t *testing.T) {
			r := newRig(t)
			log, arriving := "", make(chan string, 1)
			r.write("watched/runs.log", log)
			r.model.Add(func(request agenttest.Request) agenttest.Answer {
				if request.Messages[len(request.Messages)-1].Role == agenttest.Tool {
					return agenttest.Answer{agenttest.Say("Logged.")}
				}
				log += "ran\n"
				r.write("watched/runs.log", log)
				if len(arriving) > 0 {
					r.write(<-arriving, "new")
				}
				return agenttest.Answer{agenttest.Call("bash", fmt.Sprintf(`{"command": %q}`, command))}
			})
			id := r.hourly("File it", func(d *schedule.Draft) { d.Folder = r.home + "/watched" })
			hour := 8
			expect := func(want store.RunState) {
				t.Helper()
				hour++
				if got := r.runAt(id, hour).State; got != want {
					t.Fatalf("the run at %d:00 is %s, want %s", hour, got, want)
				}
			}
			for range runs {
				expect(store.RunDone)
			}
			expect(store.RunUnchanged)
			expect(store.RunUnchanged)

			r.write("watched/first.pdf", "new")
			arriving <- "watched/meanwhile.pdf"
			expect(store.RunDone)
			expect(store.RunDone)
			expect(store.RunUnchanged)
			r.write("watched/runs.log", "The person's own change")
			expect(store.RunDone)
		})
	}
}
