package conformance

import (
	"omacrew/build-aux/testbed"
	"os"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
)

// openTerminal waits until the Agent shows the end of the Thread.
func (r *rig) openTerminal(lastWords string) *apptest.Terminal {
	r.t.Helper()
	terminal := r.InTerminal("thread", "terminal", r.thread)
	terminal.Await(r.t, lastWords)
	return terminal
}

// enter types a Message, and presses Enter until there is an answer. An Agent ignores that key while it starts, and takes
// it for part of a paste if it comes too soon.
func (r *rig) enter(terminal *apptest.Terminal, text, answer string) {
	r.t.Helper()
	terminal.Type(text)
	terminal.Await(r.t, text)
	terminal.PressUntil("\r", answer)
}

func TestAThreadGoesOnInTheAgentsOwnInterfaceAndComesBack(t *testing.T) {
	onEach(t, []subject{pi, claude, codex, gemini, opencode}, func(t *testing.T, s subject) {
		r := newRig(t, s)
		r.answer("aardvark", says("Answer-A"))
		r.answer("bison", says("Answer-B"))
		r.answer("coyote", says("Answer-C"))
		r.converse("aardvark")

		terminal := r.openTerminal("Answer-A")
		r.enter(terminal, "bison", "Answer-B")
		r.expectKnown("aardvark Answer-A bison Marigold", "coyote")
		r.send("coyote")
		if transcript := r.transcript(); !transcript.InTerminal || len(transcript.Queued) != 1 {
			t.Fatalf("the Message does not wait: %+v", transcript)
		}
		r.Must("thread", "take-back", r.thread)
		if terminal.Wait() != 0 || !terminal.Echoes() {
			t.Errorf("the terminal is left as %q", terminal.Raw())
		}
		r.finish("done")
		r.expectKnown("aardvark Answer-A bison Answer-B coyote", "<recap>")

		if s.id == pi.id || s.id == opencode.id { // the others would welcome a person who has never run them
			r.Must("bot", "edit", "Ada", "--access", "full")
		}
		terminal = r.openTerminal("Answer-C")
		r.enter(terminal, "/quit", "The Thread is back from the terminal.")
		r.expectSaid("aardvark", "Answer-A", "bison", "Answer-B", "coyote", "Answer-C")

		if s.id != gemini.id {
			r.fork("native", "retry", r.thread)
			r.finish("done")
			r.expectKnown("aardvark bison Answer-B coyote", "Answer-C <recap>")
		}
	})
}

func (r *rig) expectSaid(want ...string) {
	r.t.Helper()
	var said []string
	for _, entry := range r.transcript().Entries {
		if entry.Kind == "user" || entry.Kind == "text" {
			said = append(said, strings.TrimSpace(entry.Text))
		}
	}
	if !slices.Equal(said, want) {
		r.t.Errorf("the Thread has %q, want %q", said, want)
	}
}

func TestAnAgentThatAsksFirstAlsoAsksInATerminal(t *testing.T) {
	questions := map[string]string{
		"pi": "Run this?", "claude": "Do you want to proceed?", "codex": "Would you like to run",
		"gemini": "Allow execution", "opencode": "Permission required",
	}
	onEach(t, []subject{pi, claude, codex, gemini, opencode}, func(t *testing.T, s subject) {
		testbed.Slow(t)
		r := newRig(t, s.asking())
		r.answer("aardvark", says("Answer-A"))
		r.answer("bison", agenttest.Answer{s.shell("touch made")}, says("Answer-B"))
		r.converse("aardvark")
		terminal := r.openTerminal("Answer-A")
		r.enter(terminal, "bison", questions[s.id])
		if _, err := os.Stat(r.inWorkspace("made")); err == nil {
			t.Error("the command has run")
		}
	})
}

func TestWhatWasSaidInATerminalSurvivesAKillOfEitherSide(t *testing.T) {
	onEach(t, []subject{pi, codex}, func(t *testing.T, s subject) {
		testbed.Slow(t)
		r := newRig(t, s)
		secret := r.WriteFile("secret", "sesame")
		r.answer("aardvark", says("Answer-A"))
		r.answer("bison", agenttest.Answer{s.shell("cat " + secret)}, says("Answer-B"))
		r.answer("coyote", says("Answer-C"))
		r.answer("dingo", says("Answer-D"))
		r.converse("aardvark")

		terminal := r.openTerminal("Answer-A")
		r.enter(terminal, "bison", "Answer-B")
		terminal.Kill()
		r.finish("done")
		r.expectKnown("No such file", "sesame")
		r.expect("tool", "")

		terminal = r.openTerminal("Answer-B")
		r.enter(terminal, "coyote", "Answer-C")
		r.Kill()
		if terminal.Wait() == 0 || !terminal.Echoes() {
			t.Errorf("the terminal is left as %q", terminal.Raw())
		}
		r.converse("dingo")
		r.expectSaid("aardvark", "Answer-A", "bison", "Answer-B", "coyote", "Answer-C", "dingo", "Answer-D")
		r.expectKnown("bison coyote Answer-C", "<recap>")
	})
}
