package conformance

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
)

// newRigWithCodex is Ada on Claude Code, with Codex and Pi signed in beside it.
func newRigWithCodex(t *testing.T, flags ...string) *rig {
	t.Helper()
	t.Parallel()
	all := claude
	all.flags = flags
	all.signIn = func(a *apptest.App) {
		claude.signIn(a)
		codex.signIn(a)
		pi.signIn(a)
	}
	return newRig(t, all)
}

func isFromClaude(request agenttest.Request) bool { return strings.HasPrefix(request.Model, "claude") }

// expectAsked checks whose provider was last called, and the Prompt that it got.
func (r *rig) expectAsked(model string, parts ...string) agenttest.Request {
	r.t.Helper()
	last := r.Model.Last()
	if !strings.HasPrefix(last.Model, model) {
		r.t.Fatalf("the model %q was asked, want %q", last.Model, model)
	}
	for _, part := range parts {
		if !strings.Contains(last.Prompt().Text, part) {
			r.t.Errorf("%q is not in the Prompt for %s: %q", part, last.Model, last.Prompt().Text)
		}
	}
	if !strings.Contains(r.shown(), "Sign as Marigold.") {
		r.t.Errorf("%s lacks the Bot's Instructions", last.Model)
	}
	return last
}

func (r *rig) expectLedger(want string) {
	r.t.Helper()
	if ledger, _ := os.ReadFile(r.inWorkspace("ledger.txt")); string(ledger) != want {
		r.t.Errorf("the ledger has %q, want %q", ledger, want)
	}
}

// sendInvoices scripts a Turn in which Claude Code sends one of two invoices and then meets that refusal. Codex, like a
// real model, sends the first again unless it is told that this is done.
func (r *rig) sendInvoices(refusal func() agenttest.Step, beforeTheLastWord ...agenttest.Step) {
	const first, second = "echo first >> ledger.txt", "echo second >> ledger.txt"
	r.Model.Add(func(request agenttest.Request) agenttest.Answer {
		prompt := request.Prompt().Text
		switch {
		case !strings.HasSuffix(strings.TrimSpace(prompt), "Send the invoices"):
			return nil
		case isFromClaude(request) && request.Round() == 0:
			return agenttest.Answer{claude.shell(first)}
		case isFromClaude(request):
			return agenttest.Answer{refusal()}
		case request.Round() > 0:
			return append(slices.Clone(beforeTheLastWord), agenttest.Say("Both are sent."))
		case strings.Contains(prompt, first+" (done)"):
			return agenttest.Answer{codex.shell(second)}
		default:
			return agenttest.Answer{codex.shell(first + "; " + second)}
		}
	})
}

func TestAThreadMovesFromClaudeCodeToCodexAtAUsageLimitAndBack(t *testing.T) {
	r := newRigWithCodex(t)
	r.Must("bot", "edit", "Ada", "--stand-in", "codex")
	r.Model.When("The code is 4711", agenttest.Answer{agenttest.Say("Noted.")})
	r.send("The code is 4711")
	r.finish("done")
	ownSession := r.transcript().NativeSession

	// Omacrew adds a minute to any reset, so one that has just passed is lifted soon.
	var lifted atomic.Int64
	gate := agenttest.NewGate()
	r.sendInvoices(func() agenttest.Step {
		lifted.CompareAndSwap(0, time.Now().Add(-30*time.Second).Unix())
		return agenttest.Fail(400, fmt.Sprintf("Claude AI usage limit reached|%d", lifted.Load()))
	}, gate.Hold())
	sender := r.Begin(r.Command("omacrewctl", "send", "Ada", "Send the invoices", "--thread", r.thread, "--wait"))
	r.await("Codex to stand in", func() bool { return r.transcript().StandIn == "codex" })
	r.expect("notice", "Claude Code has reached a usage limit. Codex stands in until that is lifted.")
	gate.Open()
	if result := sender.Wait(); result.Status != 0 || !strings.Contains(result.Stdout, "Both are sent.") {
		t.Fatalf("the sender got %+v", result)
	}
	r.expectAsked("gpt", "Person: The code is 4711", "You: Noted.", "Do not repeat", "in place of Claude Code")
	r.expectLedger("first\nsecond\n")
	if news := apptest.JSON[[]client.News](r.App, "news"); len(news) != 1 || news[0].Text != "Both are sent." {
		t.Errorf("the Inbox has %+v", news)
	}

	r.await("the limit to be lifted", func() bool { return r.transcript().StandIn == "" })
	r.send("What is left?")
	r.finish("done")
	back := r.expectAsked("claude", "echo second >> ledger.txt", "You: Both are sent.", "in place of Codex")
	if strings.Contains(back.Prompt().Text, "4711") || !slices.Contains(back.Texts(agenttest.Assistant), "Noted.") ||
		r.transcript().NativeSession != ownSession {
		t.Errorf("Claude Code has not resumed its own record: %q", back.Texts(agenttest.User))
	}
	r.expect("notice", "Claude Code takes over from Codex")
	r.expectLedger("first\nsecond\n")
}

func TestAKillWhileCodexStandsInLosesAndDoublesNothing(t *testing.T) {
	r := newRigWithCodex(t)
	r.Must("bot", "edit", "Ada", "--stand-in", "codex")
	r.sendInvoices(func() agenttest.Step { return agenttest.Refuse(agenttest.UsageLimit) })
	r.send("Send the invoices")
	r.await("Codex to stand in", func() bool { return r.transcript().StandIn == "codex" })
	r.Kill() // which is mostly before Codex has started

	r.Model.When("Continue where", agenttest.Answer{agenttest.Say("Going on.")})
	r.Must("thread", "continue", r.thread)
	r.finish("done")
	r.expectAsked("gpt")
	if shown := r.shown(); !strings.Contains(shown, "echo first >> ledger.txt (done)") {
		t.Errorf("Codex is not told what has run: %q", r.Model.Last().Texts(agenttest.User))
	}
	if ledger, _ := os.ReadFile(r.inWorkspace("ledger.txt")); strings.Count(string(ledger), "first") != 1 {
		t.Errorf("the ledger has %q", ledger)
	}

	r.Must("thread", "end-stand-in", r.thread)
	r.send("What is left?")
	r.finish("done")
	r.expectAsked("claude", "You: Going on.")
}

func TestABotThatAsksChangesItsAgentAndStillAsks(t *testing.T) {
	r := newRigWithCodex(t, claude.askingFlags...)
	r.Model.When("The code is 4711", agenttest.Answer{agenttest.Say("Noted.")})
	r.send("The code is 4711")
	r.finish("done")

	for _, option := range []string{"--agent", "--stand-in"} {
		result := r.Run("bot", "edit", "Ada", option, "pi")
		if result.Status != 1 || !strings.Contains(result.Stderr, "more without asking") ||
			!strings.Contains(result.Stderr, "--yes") {
			t.Errorf("%s pi gives %+v", option, result)
		}
	}
	bot := apptest.JSON[client.Bot](
		r.App,
		"bot",
		"edit",
		"Ada",
		"--stand-in",
		"pi",
		"--stand-in-effort",
		"low",
		"--yes",
	)
	if bot.StandIn != "pi" || bot.StandInSelection.Effort != "low" || !bot.StandInLooser {
		t.Errorf("the Bot is %+v", bot)
	}
	bot = apptest.JSON[client.Bot](r.App, "bot", "edit", "Ada", "--agent", "codex", "--stand-in", "none")
	if bot.Agent != "codex" || bot.Mode != "read-only" || bot.Access != "sandbox" || bot.StandIn != "" {
		t.Fatalf("the Bot is %+v", bot)
	}

	read := agenttest.Call("search_threads", fmt.Sprintf(`{"from": %s}`, r.transcript().Entries[0].ID))
	r.Model.When("Write it down", agenttest.Answer{read}, agenttest.Answer{codex.shell("echo 4711 > ledger.txt")},
		agenttest.Answer{agenttest.Say("Written.")})
	r.send("Write it down")
	request := r.awaitRequest()
	if !strings.Contains(request.Command, "ledger.txt") {
		t.Errorf("Codex asks %+v", request)
	}
	r.expectLedger("")
	r.finish("done")
	last := r.expectAsked("gpt", "Person: The code is 4711", "You: Noted.", "search_threads")
	if results := last.Texts(agenttest.Tool); !strings.Contains(results[0], "[from the person] The code is 4711") {
		t.Errorf("Codex has read %q", results)
	}
	r.expectLedger("4711\n")
}
