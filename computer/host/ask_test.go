package host_test

import (
	"bytes"
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/build-aux/testbed"
	"omacrew/computer/host"
	"omacrew/computer/host/hosttest"
	"omacrew/computer/host/verb"
	"omacrew/store"
)

func TestAskWaitsForThePerson(t *testing.T) {
	r := newRig(t)
	c := r.connect("Tester")
	call := c.start("close_window", arguments{Target: "“Notes”", Secret: "hunter2"})
	request := r.awaitRequest()
	if request.Kind != store.HostCall || request.BotName != "Tester" || request.Summary != "Do close_window “Notes”" ||
		request.Details != "hunter2" || len(r.ran) > 0 {
		t.Fatalf("got %+v, with %d runs", request, len(r.ran))
	}
	r.awaitLine("waiting | Tester | Do close_window “Notes”")
	r.expectError(r.core.Inbox.Answer(r.person(), request, "yes"), "approve or reject")
	r.check(r.core.Inbox.Approve(r.person(), request))
	r.expect(call, "done: ")
	r.expectRan("close_window")
	r.expectError(r.core.Inbox.Approve(r.person(), request), "not waiting")

	call = c.start("close_window", arguments{Target: "“Mail”"})
	r.check(r.core.Inbox.Reject(r.awaitRequest()))
	r.expectRefusal(call, "The person has denied this")

	want := []string{
		"attached | Tester | Connected",
		"done | Tester | Do close_window “Notes”",
		"denied | Tester | Do close_window “Mail” | You denied it",
	}
	if !slices.Equal(r.feed(), want) || r.discarded.Load() != 2 {
		t.Errorf("the feed is %q, and %d were discarded", r.feed(), r.discarded.Load())
	}
	for _, file := range must(filepath.Glob(filepath.Join(r.host.Home, "data", "omacrew.db*"))) {
		if bytes.Contains(must(os.ReadFile(file)), []byte("hunter2")) {
			t.Errorf("the details are in %s", file)
		}
	}
}

func TestSilenceDenies(t *testing.T) {
	r := prepareRig(t)
	r.config.AskTimeout = 20 * time.Millisecond
	r.start().connect("Tester").isRefused("close_window", "The person did not answer in time")
	if len(r.requests()) > 0 {
		t.Error("the Request is still open")
	}
	r.awaitLine("denied | Tester | Do close_window | You did not answer in time")
}

// absent is a person who tells how long they were given, and denies.
type absent struct {
	given chan time.Duration
}

func (a absent) AskAboutHost(ctx context.Context, request store.Request) (bool, error) {
	deadline, _ := ctx.Deadline()
	request.Kind = store.HostCall
	if shown, _ := request.Deadline(); int64(shown) != deadline.UnixMilli() {
		deadline = time.Time{} // a countdown to another moment is as bad as no time at all
	}
	a.given <- time.Until(deadline)
	return false, nil
}

func TestThePersonHasAMinute(t *testing.T) {
	r := newRig(t)
	r.Close()
	person, config := absent{make(chan time.Duration, 1)}, r.config
	config.Store, config.Person, config.Changed, config.AskTimeout = r.database, person, func() {}, 0
	config.Pause = r.core.Crew
	r.Gate = must(host.Start(config))
	r.connect("Tester").isRefused("close_window", "The person has denied")
	if given := <-person.given; given > time.Minute || given < time.Minute-testbed.Patience/2 {
		t.Errorf("they had %s", given)
	}
}

func TestWhatIsReadAsThePersonPausesIsWithheld(t *testing.T) {
	r := prepareRig(t)
	r.config.Tools[0].Resolve = verb.Typed(func(context.Context, verb.Caller, arguments) (verb.Action, error) {
		return verb.Action{Run: func(context.Context) (verb.Reply, error) {
			return verb.Reply{JSON: []byte(`"private"`)}, r.core.Crew.SetPaused(r.person(), true)
		}}, nil
	})
	r.start().connect("Tester").isRefused("list_windows", "The person has paused")
}

func TestACallThatIsTakenBackWithdrawsItsRequest(t *testing.T) {
	r := newRig(t)
	c := r.connect("Tester")
	ctx, cancel := context.WithCancel(t.Context())
	for target, giveUp := range []func(){cancel, c.die} {
		name := []string{"cancelled", "dead"}[target]
		c.begin(ctx, "close_window", arguments{Target: name})
		request := r.awaitRequest()
		giveUp()
		r.awaitLine("cancelled | Tester | Do close_window " + name + " | The client took it back")
		r.expectError(r.core.Inbox.Approve(r.person(), request), "not waiting")
		if len(r.requests()) > 0 || len(r.ran) > 0 {
			t.Errorf("%d Requests wait, and %d tools ran", len(r.requests()), len(r.ran))
		}
		ctx = t.Context()
	}
}

func TestOneRequestWaitsAtATime(t *testing.T) {
	r := newRig(t)
	first := r.connect("One").start("close_window", arguments{})
	request := r.awaitRequest()
	second := r.connect("Two").start("close_window", arguments{})
	r.awaitLine("waiting | Two | Do close_window")
	r.connect("Three").succeeds("list_windows")
	if len(r.requests()) != 1 {
		t.Errorf("the Requests are %+v", r.requests())
	}
	r.check(r.core.Inbox.Reject(request))
	r.expectRefusal(first, "The person has denied")
	r.check(r.core.Inbox.Approve(r.person(), r.awaitRequest()))
	r.expect(second, "done: ")
}

// connectBot gives a Bot's server the Host tools beside one of its own.
func (r *rig) connectBot(thread string, allowed *atomic.Bool) *client {
	return r.connectTo("pi", func(ctx context.Context, conn net.Conn) {
		server := mcp.NewServer(&mcp.Implementation{Name: "crew"}, nil)
		mcp.AddTool(
			server,
			&mcp.Tool{Name: "computer"},
			func(context.Context, *mcp.CallToolRequest, arguments) (*mcp.CallToolResult, struct{}, error) {
				return nil, struct{}{}, nil
			},
		)
		defer r.Lend(server, host.Client{Name: "Ada", Bot: "bot_ada", Thread: thread}, allowed.Load)()
		_ = server.Run(ctx, &mcp.IOTransport{Reader: conn, Writer: conn})
	})
}

func TestSettingsAreReadAgainAfterApproval(t *testing.T) {
	r := newRig(t)
	var allowed atomic.Bool
	allowed.Store(true)
	c := r.connectBot("", &allowed)
	r.expect(c.start("computer", arguments{}), "done: ")
	if len(r.feed()) > 0 || len(r.Clients()) > 0 {
		t.Errorf("a Bot's own tool left %q", r.feed())
	}
	call := c.start("close_window", arguments{})
	request := r.awaitRequest()
	allowed.Store(false)
	r.check(r.core.Inbox.Approve(r.person(), request))
	r.expectRefusal(call, "The person has switched this tool off")
	c.isRefused("list_windows", "The person has switched this tool off")
	r.awaitLine("blocked | Ada | Do close_window | The tool is off")
	if tools := r.connectBot("", &allowed).tools(); !slices.Equal(tools, []string{"computer"}) {
		t.Errorf("the Bot is offered %q", tools)
	}
}

func TestPauseBlocksEverythingAndSurvivesARestart(t *testing.T) {
	r := newRig(t)
	c := r.connect("Tester")
	running := c.start("focus_window", arguments{Linger: true})
	r.expectRan("focus_window")
	asking := c.start("close_window", arguments{})
	r.awaitRequest()

	r.check(r.core.Crew.SetPaused(r.person(), true))
	r.expectRefusal(running, "The person has paused")
	r.expectRefusal(asking, "The person has paused")
	c.isRefused("list_windows", "The person has paused")
	r.awaitLine("blocked | Tester | Do list_windows | Paused")
	if len(r.requests()) > 0 || r.discarded.Load() != 2 {
		t.Errorf("%d Requests wait, and %d calls were resolved", len(r.requests()), r.discarded.Load())
	}

	c.die()
	c = r.start().connect("Tester")
	c.isRefused("list_windows", "The person has paused")
	r.check(r.core.Crew.SetPaused(r.person(), false))
	c.succeeds("list_windows")
}

func TestNotificationsOnlyEverOpenTheWindow(t *testing.T) {
	r := prepareRig(t)
	notes := hosttest.NewNotifications(t, r.host.Bus())
	c := r.start().connect("R&D <b>")
	expect := func(title, body string) hosttest.Note {
		t.Helper()
		note := testbed.Receive(t, notes.Shown, title)
		// Critical urgency, or another app's name, would get past Do Not Disturb.
		if note.Title != title || !strings.Contains(note.Body, body) || note.Urgency != 1 || note.App != "Omacrew" ||
			!slices.Equal(note.Actions, []string{"default", "Open"}) {
			t.Errorf("got %+v", note)
		}
		return note
	}
	notes.Click(expect("R&D <b> has connected to your desktop", "").ID)
	r.expect(r.shown, "activity")

	call := c.start("close_window", arguments{Target: "<i>", Secret: "hunter2"})
	notes.Click(expect("R&D <b> wants to use your desktop", "Do close_window &lt;i&gt;").ID)
	r.expect(r.shown, "requests")
	r.check(r.core.Inbox.Reject(r.awaitRequest()))
	r.expectRefusal(call, "The person has denied")

	r.check(r.Apply(r.person(), host.Edit{Announce: new(false)}))
	call = r.connect("Quiet").start("close_window", arguments{})
	note := expect("Quiet wants to use your desktop", "")
	if len(r.shown) > 0 {
		t.Errorf("asking opened %s", <-r.shown)
	}
	r.check(r.core.Inbox.Approve(r.person(), r.awaitRequest()))
	r.expect(call, "done: ")
	for closed := uint32(0); closed != note.ID; {
		closed = testbed.Receive(t, notes.Closed, "the notification to be withdrawn")
	}
}
