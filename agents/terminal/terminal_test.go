package terminal_test

import (
	"context"
	"fmt"
	"omacrew/agents/fork"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/terminal"
	"omacrew/build-aux/testbed"
	"omacrew/computer/pty"
	"omacrew/store"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// must unwraps a result whose failure would make the rest of a test meaningless.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// interpreter takes a line that begins with "!" for a command, and any other for a Message.
const interpreter = `echo "Ready in mode $MODE on $TERM"
	while read -r line; do case $line in
		!*) eval "${line#!}" ;;
		*) echo "$line" >> "$SAID"; echo "Heard $line" ;;
	esac; done`

const (
	opened = "notice: You have opened this Thread in scripted, in a terminal."
	back   = "notice: The Thread is back from the terminal."
)

type rig struct {
	*crewtest.Rig
	thread string
}

func newRig(t *testing.T, changes ...func(*agenttest.Agent)) rig {
	r := rig{Rig: crewtest.New(t, func(config *core.Config) {
		agent := config.BuiltIn[0].(*agenttest.Agent)
		agent.Terminal = interpreter
		for _, change := range changes {
			change(agent)
		}
		config.SilentAfter = time.Millisecond
	})}
	r.Model.When("", agenttest.Answer{agenttest.Say("Hello")})
	r.thread = r.Converse("", "Hi")
	return r
}

// stay is the person at a terminal.
type stay struct {
	agenttest.Screen
	input  chan terminal.Input
	hangUp context.CancelFunc
	ended  chan error
}

func (r rig) open() *stay {
	r.T.Helper()
	ctx, hangUp := context.WithCancel(r.T.Context())
	s := &stay{input: make(chan terminal.Input, 10), hangUp: hangUp, ended: make(chan error, 1)}
	display := terminal.Display{Size: pty.Size{Columns: 90, Rows: 30}, Kind: "foot", Input: s.input, Output: s}
	terminals := r.Terminals
	go func() { s.ended <- terminals.Open(ctx, granttest.Person, r.thread, display) }()
	s.Await(r.T, "Ready in mode careful on foot")
	return s
}

func (s *stay) enter(line string) { s.input <- terminal.Input{Keys: []byte(line + "\r")} }

func (r rig) say(s *stay, words string) {
	r.T.Helper()
	s.enter(words)
	s.Await(r.T, "Heard "+words)
}

func (r rig) leave(s *stay) {
	r.T.Helper()
	s.enter("!exit")
	r.Check(testbed.Receive(r.T, s.ended, "the end of the stay"))
}

// expectSaid checks what follows the first Turn.
func (r rig) expectSaid(want ...string) {
	r.T.Helper()
	r.ExpectLines(r.thread, slices.Concat([]string{"user: Hi", "text: Hello"}, want)...)
}

func TestMessagesWaitWhileAThreadIsLentAndFollowWhatWasSaidThere(t *testing.T) {
	r := newRig(t)
	s := r.open()
	r.say(s, "Again")
	waiting := r.Send(r.thread, "Meanwhile")
	r.ExpectError(r.Terminals.Check(r.thread), "already open in a terminal")
	r.expectSaid(opened, "queued: Meanwhile")
	if live := r.Crew.Live(r.thread); !live.InTerminal || !live.SilentSince.IsZero() {
		t.Errorf("the Thread is %+v", live)
	}
	r.leave(s)
	r.Finish(waiting, store.TurnDone)

	s = r.open()
	r.say(s, "Again")
	r.leave(s)
	r.expectSaid(opened, "user: Again", "text: Heard", back, "user: Meanwhile", "text: Hello",
		opened, "user: Again", "text: Heard", back)
	if r.Crew.Live(r.thread).InTerminal {
		t.Error("the Thread is still lent")
	}
}

func TestHoweverAStayEndsTheThreadGetsWhatWasSaidOnce(t *testing.T) {
	for name, end := range map[string]func(rig, *stay){
		"the terminal closes": func(_ rig, s *stay) { s.hangUp() },
		"Ctrl+C":              func(_ rig, s *stay) { s.enter("\x03") },
		"it is taken back":    func(r rig, _ *stay) { r.Check(r.Terminals.TakeBack(r.thread)) },
		"a Stop":              func(r rig, _ *stay) { r.Check(r.Crew.StopThread(r.thread)) },
		"the app ends":        func(r rig, _ *stay) { r.Restart() },
		"a Pause": func(r rig, _ *stay) {
			r.Check(r.Crew.SetPaused(granttest.Person, true))
			r.ExpectError(r.Terminals.Check(r.thread), "paused")
			r.Check(r.Crew.SetPaused(granttest.Person, false))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			s := r.open()
			r.say(s, "Remember this")
			end(r, s)
			r.Check(testbed.Receive(t, s.ended, "the end of the stay"))
			r.Converse(r.thread, "Next")
			lines := r.Lines(r.thread)
			at := slices.Index(lines, "user: Remember this")
			if at < 0 || at > slices.Index(lines, "user: Next") || slices.Contains(lines[at+1:], lines[at]) {
				t.Errorf("the Thread is %q", lines)
			}
		})
	}
}

func TestAnInterfaceThatFailsIsReportedAndLosesNothing(t *testing.T) {
	r := newRig(t)
	s := r.open()
	r.say(s, "Before")
	s.enter("!exit 3")
	r.ExpectError(testbed.Receive(t, s.ended, "the end of the stay"), "status 3")
	r.expectSaid(
		opened,
		"user: Before",
		"text: Heard",
		back,
		"notice (failed): The Agent did not work in the terminal.",
	)
}

func TestTheInterfaceHasTheBotsSandboxAndATerminalOfItsOwn(t *testing.T) {
	r := newRig(t)
	secret := r.Write("secret", "The key")
	s := r.open()
	s.enter(fmt.Sprintf("!cat %s; echo made > made; stty size < /dev/tty", secret))
	s.Await(t, "30 90")
	s.input <- terminal.Input{Size: pty.Size{Columns: 100, Rows: 50}}
	s.input <- terminal.Input{Keys: []byte("\x1a")} // which would suspend it for good
	s.enter(`!printf '\033]52;c;?\a\033[21t\033[1m'; stty size`)
	s.Await(t, "50 100")
	if raw := s.Raw(); s.Has("The key") || strings.Contains(raw, "\x1b]52") || strings.Contains(raw, "\x1b[21t") ||
		!strings.Contains(raw, "\x1b[1m") {
		t.Errorf("the terminal got %q", raw)
	}
	r.leave(s)

	must(os.Stat(filepath.Join(r.Workspace.Shared(), "made")))
	turn := must(r.Store.LastTurn(r.thread))
	if first := must(r.Store.Turns(r.thread))[0]; turn.Chain == first.Chain {
		t.Error("it is part of the Chain before it")
	}
	if files := must(r.Store.Record(store.Work{Thread: r.thread, Turn: turn.ID})).Files; len(files) != 1 {
		t.Errorf("the Changes are %+v", files)
	}
}

func TestDeletingAThreadEndsItsInterface(t *testing.T) {
	r := newRig(t)
	s := r.open()
	r.Check(r.Bots.DeleteThread(r.thread))
	r.Check(testbed.Receive(t, s.ended, "the end of the stay"))
	if loans := must(r.Store.Loans()); len(loans) > 0 {
		t.Errorf("these are left: %+v", loans)
	}
}

func TestOnlyThePersonOpensAThreadAndOnlyOneThatRestsAndHasARecord(t *testing.T) {
	r := newRig(t)
	r.ExpectError(r.Terminals.Open(t.Context(), granttest.Barred, r.thread, terminal.Display{}), granttest.Refusal)
	r.ExpectError(r.Terminals.TakeBack(r.thread), "not open in a terminal")
	held, gate := r.Hold(r.thread)
	r.ExpectError(r.Terminals.Check(r.thread), "The Bot is working")
	gate.Open()
	r.Finish(held, store.TurnDone)
	r.Check(r.Threads.MoveThread(granttest.Person, r.thread, t.TempDir()))
	r.ExpectError(r.Terminals.Check(r.thread), "Send a Message first")

	r.Bot = r.AddBot("Lea")
	lead := r.Lead()
	worker := r.Hire(lead, "Count")
	r.ExpectError(r.Terminals.Check(worker.Thread), "A Worker’s Thread")
	r.End(lead, "Waiting")
	r.ExpectError(r.Terminals.Check(lead.Thread), "no interface for terminals")
}

func TestAStayLeavesAThreadSetToCarryOn(t *testing.T) {
	r := newRig(t)
	r.Check(r.Config.Store.SetLimitReset(r.thread, store.Time(time.Now().Add(time.Hour).UnixMilli())))
	r.Check(r.Budget.CarryOnAtReset(r.thread, true))
	r.leave(r.open())
	if next, err := r.Store.NextToCarryOn(); err != nil || next.ID != r.thread {
		t.Errorf("the next to carry on is %+v, %v", next, err)
	}
}

func TestLessAccessEndsAStayAndSetsNobodyToWork(t *testing.T) {
	r := newRig(t)
	share := func(folders ...string) {
		must(r.Bots.EditBot(granttest.Person, r.Bot.ID, func(bot *store.Bot) { bot.Shared = folders }))
	}
	share(filepath.Dir(r.Write("papers/one", "")))
	s := r.open()
	share()
	r.Check(testbed.Receive(t, s.ended, "the end of the stay"))
	if queue, turns := must(r.Store.Queue(r.thread)), must(r.Store.Turns(r.thread)); len(queue) > 0 || len(turns) != 2 {
		t.Errorf("the Thread is %q", r.Lines(r.thread))
	}
}

func TestAThreadIsNotOpenedOnANativeSessionThatLacksPartOfIt(t *testing.T) {
	r := newRig(t, func(agent *agenttest.Agent) { agent.Forks = true })
	second := r.Send(r.thread, "Again")
	r.Finish(second, store.TurnDone)
	message := must(r.Store.LastMessage(r.thread, store.Latest))
	request := fork.Request{Kind: fork.Plain, Thread: r.thread, Entry: message.ID}
	forked := must(r.Forks.Fork(t.Context(), granttest.Person, request))
	r.ExpectError(r.Terminals.Check(forked.Thread.ID), "has not been told all")
}
