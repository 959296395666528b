package conformance

import (
	"math"
	"omacrew/build-aux/testbed"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
)

// answer has the model reply to a Message that ends with a word. A recap may have the same word earlier.
func (r *rig) answer(word string, answers ...agenttest.Answer) {
	r.Model.Add(func(request agenttest.Request) agenttest.Answer {
		if !strings.HasSuffix(strings.TrimSpace(request.Prompt().Text), word) {
			return nil
		}
		return answers[min(request.Round(), len(answers)-1)]
	})
}

func says(words string) agenttest.Answer { return agenttest.Answer{agenttest.Say(words)} }

func (r *rig) converse(text string) {
	r.t.Helper()
	r.send(text)
	r.finish("done")
}

// expectKnown checks that the provider was last sent each of known, and nothing of unknown.
func (r *rig) expectKnown(known, unknown string) {
	r.t.Helper()
	shown := r.shown()
	for words, want := range map[string]bool{known: true, unknown: false} {
		for word := range strings.FieldsSeq(words) {
			if strings.Contains(shown, word) != want {
				r.t.Errorf(
					"the provider was sent %q: %t. It got, at the end:\n%s",
					word,
					!want,
					shown[max(0, len(shown)-1500):],
				)
			}
		}
	}
}

// fork runs a verb of "thread" that forks, and goes on in the new Thread.
func (r *rig) fork(method string, args ...string) {
	r.t.Helper()
	original := r.transcript()
	forked := apptest.JSON[client.Forked](r.App, append([]string{"thread"}, args...)...)
	r.thread, r.seen = forked.ID, 0
	if forked.Method != method {
		r.t.Fatalf("the method is %q, want %q", forked.Method, method)
	}
	id, _, _ := strings.Cut(forked.NativeSession, " ")
	if id != "" && strings.HasPrefix(original.NativeSession, id) {
		r.t.Errorf("both Threads have the Native Session %q", id)
	}
}

func TestAForkSendsTheProviderAllUpToItsPointAndNothingAfter(t *testing.T) {
	onEach(t, append(slices.Clone(realAgents), eca), func(t *testing.T, s subject) {
		r := newRig(t, s)
		method, proof, disproof := "recap", "<recap>", ""
		if slices.Contains([]string{"pi", "claude", "codex", "opencode", "eca"}, s.id) {
			// Only the Agent's own record has what a tool has printed.
			method, proof, disproof = "native", "printed-42", "<recap>"
		}
		r.Model.ChargeFlat(1000)
		r.Model.When("", says("Fine"))
		r.answer("aardvark", agenttest.Answer{s.shell("echo printed-$((6*7))")}, says("Answer-A"))
		r.answer("bison", says("Answer-B"))
		r.answer("coyote", says("Answer-C"))
		r.answer("dingo", says("Answer-D"))
		r.converse("aardvark")
		r.converse("bison")
		before := r.transcript().Usage
		r.converse("coyote")
		original := r.transcript()
		reply, message := r.expect("text", "Answer-B").ID, r.expect("user", "bison").ID

		t.Log("a fork at a reply")
		r.fork(method, "fork", original.ID, "--at", reply)
		r.converse("dingo")
		r.expectKnown("aardvark Answer-A bison Answer-B dingo Marigold "+proof, "coyote Answer-C "+disproof)
		used, oneTurn := r.transcript().Usage, original.Usage.Cost-before.Cost
		if math.Abs(used.Cost-oneTurn) > oneTurn/10 ||
			used.InputTokens > original.Usage.InputTokens-before.InputTokens {
			t.Errorf(
				"one Turn of the fork has used %+v. The last of the original went from %+v to %+v",
				used,
				before,
				original.Usage,
			)
		}
		forked := r.thread

		t.Log("an edit")
		r.thread = original.ID
		r.fork(method, "edit", original.ID, message, "echidna")
		r.finish("done")
		r.expectKnown("aardvark Answer-A echidna "+proof, "bison Answer-B coyote Answer-C dingo "+disproof)

		t.Log("the original is as it was")
		r.thread = original.ID
		r.converse("ferret")
		r.expectKnown("aardvark bison coyote Answer-C ferret", "dingo echidna")

		t.Log("a retry in a fork whose original is gone")
		r.Must("thread", "delete", original.ID, "--yes")
		r.thread = forked
		r.converse("gecko")
		r.fork(method, "retry", forked)
		r.finish("done")
		r.expectKnown("aardvark Answer-B dingo Answer-D gecko", "coyote echidna ferret")
		if count := strings.Count(r.shown(), "gecko"); count != 1 {
			t.Errorf("the provider was sent the Message %d times", count)
		}
	})
}

func TestAForkIsTheAgentsOwnWithFullAccessAndAcrossAChangeOfAccess(t *testing.T) {
	onEach(t, []subject{pi, claude, codex, opencode}, func(t *testing.T, s subject) {
		testbed.Slow(t)
		r := newRig(t, s)
		r.Model.When("", says("Fine"))
		r.converse("aardvark")
		r.converse("bison")
		r.Must("bot", "edit", "Ada", "--access", "full")
		method := "native"
		if s.id == codex.id { // whose index of replies is not carried out of the sandbox
			method = "recap"
		}
		r.fork(method, "edit", r.thread, r.expect("user", "bison").ID, "coyote")
		r.finish("done")
		r.expectKnown("aardvark coyote", "bison")

		r.converse("dingo")
		r.fork("native", "edit", r.thread, r.expect("user", "dingo").ID, "echidna")
		r.finish("done")
		r.expectKnown("aardvark coyote echidna", "bison dingo")
	})
}
