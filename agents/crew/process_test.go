package crew_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestARestartContinuesTheNativeSession(t *testing.T) {
	r := crewtest.New(t)
	thread := r.Converse("", "One")
	native := r.NativeSession(thread)
	r.Hold(thread)
	r.Restart()
	r.ExpectLines(thread, "user: One", "text: You said: One", "user: Take your time", "text (interrupted): Half a",
		"notice: Omacrew closed before this Turn was finished.")
	if notice, _ := r.LastEntry(thread); notice.Offer != store.OfferContinue {
		t.Errorf("the notice offers %q", notice.Offer)
	}

	r.Check(r.Messages.Continue(thread))
	r.AwaitLine(thread, "text: You said: Continue where you left off.")
	r.ExpectPrompts("One", "Take your time", "Continue where you left off.")
	if now := r.NativeSession(thread); native == "" || now != native {
		t.Errorf("the Native Session was %q and is %q", native, now)
	}
}

func TestEditedInstructionsApplyFromTheNextTurn(t *testing.T) {
	testbed.Slow(t)
	r := crewtest.NewPi(t)
	r.ConfigurePi("APPEND_SYSTEM.md", "The person likes tea.")
	first, gate := r.Hold("")
	_, err := r.Bots.EditBot(granttest.Person, "ada", func(bot *store.Bot) {
		bot.Instructions = "Answer in limericks."
	})
	r.Check(err)
	gate.Open()
	r.Finish(first, store.TurnDone)
	r.ExpectContains(r.Model.Last().System, "You are Ada", "Answer in haiku.", "The person likes tea.")

	r.Converse(first.Thread, "Two")
	system := r.Model.Last().System
	r.ExpectContains(system, "Answer in limericks.", "The person likes tea.")
	if strings.Contains(system, "haiku") {
		t.Errorf("the old Instructions remain in %q", system)
	}
	r.ExpectPrompts("Take your time", "Two")
}

// fileOfNativeSession returns where that of a Thread on Pi lies outside its sandbox.
func fileOfNativeSession(r *crewtest.Rig, thread string) string {
	file := must(must(r.Launcher.Sandbox(r.Bot.ID, thread)).Open(r.NativeSession(thread)))
	defer file.Close()
	return file.Name()
}

func TestALostNativeSessionStartsAfreshOnce(t *testing.T) {
	testbed.Slow(t)
	for name, lose := range map[string]func(r *crewtest.Rig, file string){
		"deleted": func(r *crewtest.Rig, file string) {
			r.Restart()
			r.Check(os.Remove(file))
		},
		"damaged": func(r *crewtest.Rig, file string) {
			r.Restart()
			r.Check(os.WriteFile(file, []byte("\x00\x00 not a session\n"), 0o600))
		},
		"deleted under a resting Pi": func(r *crewtest.Rig, file string) { r.Check(os.RemoveAll(filepath.Dir(file))) },
	} {
		t.Run(name, func(t *testing.T) {
			r := crewtest.NewPi(t)
			r.Model.When("", agenttest.Answer{agenttest.Say("Noted.")})
			thread := r.Converse("", "The code is 4711")
			lose(r, fileOfNativeSession(r, thread))

			r.Converse(thread, "Two")
			recapped := r.Model.Last().Prompt().Text
			r.ExpectContains(recapped, "Person: The code is 4711", "You: Noted.", "</recap>\n\nTwo")
			r.Converse(thread, "Three")
			r.ExpectPrompts(recapped, "Three")
			r.ExpectLines(
				thread,
				"user: The code is 4711",
				"text: Noted.",
				"user: Two",
				"notice: Pi no longer has its record of this Thread. It starts afresh with a recap.",
				"text: Noted.",
				"user: Three",
				"text: Noted.",
			)
			_, err := os.Stat(fileOfNativeSession(r, thread))
			r.Check(err)
		})
	}
}

func TestAnIdleAgentIsClosedWithItsTokenAndResumed(t *testing.T) {
	testbed.Slow(t)
	r := crewtest.NewPi(t, func(config *core.Config) { config.IdleAfter = time.Millisecond })
	first, gate := r.Hold("")
	pid, token := r.Pid("pi"), testbed.Receive(t, r.Tokens, "a token")
	if caller, _, _ := r.Launcher.Connect(token); caller != (agents.Caller{Bot: r.Bot.ID, Thread: first.Thread}) {
		t.Errorf("the token stands for %+v", caller)
	}
	gate.Open()
	testbed.AwaitExit(t, pid, "the idle Pi")

	r.Converse(first.Thread, "Two")
	r.ExpectPrompts("Take your time", "Two")
	if _, _, alive := r.Launcher.Connect(token); alive || testbed.Receive(t, r.Tokens, "a second token") == token {
		t.Error("the token outlived its process")
	}
}

func TestNothingThatAnAgentStartedOutlivesTheCrew(t *testing.T) {
	testbed.Slow(t)
	r := crewtest.NewPi(t)
	r.Model.When(
		"Detach",
		agenttest.Answer{
			agenttest.Call(
				"bash",
				`{"command":"mkfifo up; setsid -f sh -c 'echo >up; sleep 1000' >/dev/null 2>&1; cat up"}`,
			),
		},
		agenttest.Answer{agenttest.Say("Done.")},
	)
	r.Converse("", "Detach")
	r.Pid("sh -c echo >up; sleep 1000")
	running := r.Processes()

	r.Close()
	for pid := range testbed.Processes() {
		if command, was := running[pid]; was {
			t.Errorf("%q is still running", command)
		}
	}
	if left, _ := os.ReadDir(filepath.Join(r.Home, "run")); len(left) > 0 {
		t.Errorf("the runtime folder holds %v", left)
	}
}
