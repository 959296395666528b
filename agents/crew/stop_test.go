package crew_test

import (
	"database/sql"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/crew"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestStopHoldsTheQueueAcrossARestart(t *testing.T) {
	r := newRig(t)
	first, _ := r.hold("")
	thread := first.Thread
	r.send(thread, "B")
	last := r.send(thread, "C")
	r.check(r.StopBot("Ada"))
	if outcome := r.finish(first, store.TurnStopped); outcome.Text != "Half a" {
		t.Errorf("the Bot said %q", outcome.Text)
	}
	r.finish(last, store.TurnStopped)

	r.restart()
	r.converse("", "Elsewhere") // by now a resumed queue would have moved
	r.expectLines(thread, "user: Take your time", "text (interrupted): Half a", "notice: Stopped.", "held: B", "held: C")

	r.check(r.ReleaseQueue(thread))
	r.finish(last, store.TurnDone)
	r.expectPrompts("Take your time", "B", "C")
}

func TestAHeldMessageDoesNotSlipIntoTheNextTurn(t *testing.T) {
	r := newRig(t)
	first, _ := r.hold("")
	pid := r.pid("pi")
	r.send(first.Thread, "B")
	r.check(r.StopThread(first.Thread))

	r.converse(first.Thread, "Instead")
	r.expectPrompts("Take your time", "Instead")
	r.expectLines(first.Thread, "user: Take your time", "text (interrupted): Half a", "notice: Stopped.",
		"user: Instead", "text: You said: Instead", "held: B")
	if r.pid("pi") != pid {
		t.Error("Stop cost Pi its process")
	}
}

func TestAStopHoldsWhenTheClockIsSetBack(t *testing.T) {
	r := newRig(t)
	thread := r.converse("", "One")
	database, err := sql.Open("sqlite3", filepath.Join(r.home, "data", "omacrew.db"))
	r.check(err)
	defer database.Close()
	_, err = database.Exec(`UPDATE turns SET started = started + 3600000, ended = ended + 3600000`)
	r.check(err)
	bot, err := r.FindBot("Ada")
	r.check(err)
	caller := crew.Caller{Bot: bot.ID, Thread: thread}

	r.check(r.StopThread(thread))
	if _, err := r.TurnOver(caller); err == nil {
		t.Error("a call went through after the Stop")
	}
	r.converse(thread, "Two")
	if _, err := r.TurnOver(caller); err != nil {
		t.Errorf("the Stop outlasted the next Turn: %v", err)
	}
}

func TestStopWhilePiIsStarting(t *testing.T) {
	r := newRig(t)
	r.model.When("Never mind", agenttest.Answer{agenttest.NewGate().Hold()})
	message := r.send("", "Never mind")
	r.check(r.StopThread(message.Thread))
	r.finish(message, store.TurnStopped)

	r.model.When("Two", agenttest.Answer{agenttest.Say("Ready.")}) // a recap has the Message that Pi never got
	r.converse(message.Thread, "Two")
	r.expectLines(message.Thread, "user: Never mind", "notice: Stopped.", "user: Two", "text: Ready.")
}

func TestStopKillsAPiThatIgnoresIt(t *testing.T) {
	r := newRig(t, func(config *crew.Config) { config.StopGrace = 100 * time.Millisecond })
	first, _ := r.hold("")
	pid := r.pid("pi")
	r.check(syscall.Kill(pid, syscall.SIGSTOP))
	r.check(r.StopThread(first.Thread))
	r.expectLines(first.Thread, "user: Take your time", "text (interrupted): Half a", "notice: Stopped.")
	testbed.AwaitExit(t, pid, "the frozen Pi")

	r.converse(first.Thread, "Two")
	r.expectPrompts("Take your time", "Two")
}

func TestPauseStopsTurnsAndQueuesMessagesAcrossARestart(t *testing.T) {
	r := newRig(t)
	first, _ := r.hold("")
	r.check(r.SetPaused(true))
	later := r.send(first.Thread, "Later")
	r.restart()
	r.check(r.ReleaseQueue(first.Thread)) // returns once the Thread's runner has been at work
	r.expectLines(first.Thread, "user: Take your time", "text (interrupted): Half a", "notice: Paused.", "queued: Later")
	if !r.Paused() {
		t.Fatal("the restart ended the pause")
	}

	r.check(r.SetPaused(false))
	r.finish(later, store.TurnDone)
	r.expectPrompts("Take your time", "Later")
}
