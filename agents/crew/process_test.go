package crew_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/crew"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestARestartContinuesTheNativeSession(t *testing.T) {
	r := newRig(t)
	thread := r.converse("", "One")
	native := r.nativeSession(thread)
	r.hold(thread)
	r.restart()
	r.expectLines(thread, "user: One", "text: You said: One", "user: Take your time", "text (interrupted): Half a",
		"notice: Omacrew closed before this Turn was finished.")
	if notice, _ := r.lastEntry(thread); notice.Offer != store.OfferContinue {
		t.Errorf("the notice offers %q", notice.Offer)
	}

	r.check(r.Continue(thread))
	r.awaitLine(thread, "text: You said: Continue where you left off.")
	r.expectPrompts("One", "Take your time", "Continue where you left off.")
	if now := r.nativeSession(thread); native == "" || now != native {
		t.Errorf("the Native Session was %q and is %q", native, now)
	}
}

func TestEditedInstructionsApplyFromTheNextTurn(t *testing.T) {
	r := newRig(t)
	r.configurePi("APPEND_SYSTEM.md", "The person likes tea.")
	first, gate := r.hold("")
	_, err := r.EditBot("ada", func(bot *store.Bot) { bot.Instructions = "Answer in limericks." })
	r.check(err)
	gate.Open()
	r.finish(first, store.TurnDone)
	r.expectContains(r.model.Last().System, "You are Ada", "Answer in haiku.", "The person likes tea.")

	r.converse(first.Thread, "Two")
	system := r.model.Last().System
	r.expectContains(system, "Answer in limericks.", "The person likes tea.")
	if strings.Contains(system, "haiku") {
		t.Errorf("the old Instructions remain in %q", system)
	}
	r.expectPrompts("Take your time", "Two")
}

func TestALostNativeSessionStartsAfreshOnce(t *testing.T) {
	for name, lose := range map[string]func(r *rig, file string){
		"deleted": func(r *rig, file string) {
			r.restart()
			r.check(os.Remove(file))
		},
		"damaged": func(r *rig, file string) {
			r.restart()
			r.check(os.WriteFile(file, []byte("\x00\x00 not a session\n"), 0o600))
		},
		"deleted under a resting Pi": func(r *rig, file string) { r.check(os.RemoveAll(filepath.Dir(file))) },
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.model.When("", agenttest.Answer{agenttest.Say("Noted.")})
			thread := r.converse("", "The code is 4711")
			lose(r, r.nativeSession(thread))

			r.converse(thread, "Two")
			recapped := r.model.Last().Prompt().Text
			r.expectContains(recapped, "Person: The code is 4711", "You: Noted.", "</recap>\n\nTwo")
			r.converse(thread, "Three")
			r.expectPrompts(recapped, "Three")
			r.expectLines(thread, "user: The code is 4711", "text: Noted.",
				"user: Two", "notice: Pi no longer has its record of this Thread. It starts afresh with a recap.", "text: Noted.",
				"user: Three", "text: Noted.")
			_, err := os.Stat(r.nativeSession(thread))
			r.check(err)
		})
	}
}

func TestAnIdleAgentIsClosedWithItsTokenAndResumed(t *testing.T) {
	r := newRig(t, func(config *crew.Config) { config.IdleAfter = time.Millisecond })
	first, gate := r.hold("")
	pid, token := r.pid("pi"), testbed.Receive(t, r.tokens, "a token")
	if caller, _ := r.Caller(token); caller != (crew.Caller{Bot: r.bot.ID, Thread: first.Thread}) {
		t.Errorf("the token stands for %+v", caller)
	}
	gate.Open()
	testbed.AwaitExit(t, pid, "the idle Pi")

	r.converse(first.Thread, "Two")
	r.expectPrompts("Take your time", "Two")
	if _, alive := r.Caller(token); alive || testbed.Receive(t, r.tokens, "a second token") == token {
		t.Error("the token outlived its process")
	}
}

func TestNothingThatAnAgentStartedOutlivesTheCrew(t *testing.T) {
	r := newRig(t)
	r.model.When("Detach",
		agenttest.Answer{agenttest.Call("bash", `{"command":"mkfifo up; setsid -f sh -c 'echo >up; sleep 1000' >/dev/null 2>&1; cat up"}`)},
		agenttest.Answer{agenttest.Say("Done.")})
	r.converse("", "Detach")
	r.pid("sh -c echo >up; sleep 1000")
	running := r.processes()

	r.Close()
	for pid := range testbed.Processes() {
		if command, was := running[pid]; was {
			t.Errorf("%q is still running", command)
		}
	}
	if left, _ := os.ReadDir(filepath.Join(r.home, "run")); len(left) > 0 {
		t.Errorf("the runtime folder holds %v", left)
	}
}
