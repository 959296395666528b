package computer_test

import (
	"io"
	"strings"
	"syscall"
	"testing"
	"time"

	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/act"
	"omacrew/computer/browser"
	"omacrew/computer/computertest"
)

// eachFault runs a test for a program that dies, and for one that hangs.
func eachFault(t *testing.T, test func(*testing.T, syscall.Signal)) {
	t.Parallel()
	for name, fault := range map[string]syscall.Signal{"killed": syscall.SIGKILL, "hung": syscall.SIGSTOP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, fault)
		})
	}
}

func TestSwayFailsMidBatch(t *testing.T) {
	testbed.Slow(t)
	eachFault(t, func(t *testing.T, fault syscall.Signal) {
		r := newRig(t)
		viewer := r.view(t, "bob")
		r.expectChange(t, "bob", true)
		path, typing := fifo(t)
		batch := r.start(bounded(t), computer.Caller{Bot: "ada"},
			openTerminal("aa2200", "head -n1 > "+path+"; cat"), typeText(strings.Repeat("a\n", act.MaxText/2)))
		testbed.Receive(t, typing, "the first line")
		r.expectChange(t, "ada", true)
		waiting := r.start(bounded(t), computer.Caller{Bot: "bob"}, click(0, 0))
		r.awaitWaiting(t, "bob", "")

		signal(t, r.onlyPid(t, "sway"), fault)
		expectError(t, testbed.Receive(t, batch, "the batch").err, "Action 2 of 2", "The Bot Computer stopped")
		expectError(t, testbed.Receive(t, waiting, "the batch that waited").err, "The Bot Computer stopped")
		_, err := io.Copy(io.Discard, viewer)
		must(t, err)
		for range 2 {
			testbed.Receive(t, r.changes, "a Screen to go")
		}
		r.expectNothingRunning(t)

		r.act(t, "ada", openTerminal("00aa22", "cat"))
		r.expectChange(t, "ada", true)
		r.awaitColour(t, "ada", "00aa22")
		r.view(t, "ada")
	})
}

func TestWayVNCFailsMidBatch(t *testing.T) {
	testbed.Slow(t)
	eachFault(t, func(t *testing.T, fault syscall.Signal) {
		r := newRig(t, limited(computer.Limits{Silence: 3 * time.Second}))
		firstPath, first := fifo(t)
		restPath, rest := fifo(t)
		r.act(t, "ada", openTerminal("aa2200", "head -n1 > "+firstPath+"; head -n1 > "+restPath+"; cat"))
		viewer, supervisor := r.view(t, "ada"), r.onlyPid(t, "crew-supervisor", "wayvnc")
		long := strings.Repeat("still here ", 100) + "\n"
		batch := r.start(bounded(t), computer.Caller{Bot: "ada"}, typeText("begun\n"+long))
		expectNext(t, first, "begun\n")

		signal(t, r.onlyPid(t, "wayvnc"), fault)
		must(t, testbed.Receive(t, batch, "the batch").err)
		expectNext(t, rest, long)
		_, err := io.Copy(io.Discard, viewer)
		must(t, err)
		testbed.AwaitExit(t, supervisor, "WayVNC")
		if again := r.pids("wayvnc"); len(again) > 0 {
			t.Errorf("WayVNC was restarted unasked: %v", again)
		}
		r.view(t, "ada")
	})
}

func TestChromiumFailsMidBatch(t *testing.T) {
	testbed.Slow(t)
	eachFault(t, func(t *testing.T, fault syscall.Signal) {
		r := newRig(t, limited(computer.Limits{Silence: 15 * time.Second}))
		site := computertest.NewSite(t, map[string]string{
			"/button": `<button onclick="report('pressed')">Press</button>`,
			"/editor": `<textarea autofocus oninput="value.length == 1 && report('typing')"></textarea>`,
			"/thanks": thanksPage,
		})
		bob := computer.Caller{Bot: "bob"}
		r.act(t, "cy", openTerminal("123456", "cat"))
		r.act(t, "ada", openURL(site.URL+"/editor"))
		press := browser.Action{
			Action: "click",
			Ref:    refOf(t, r.browse(t, bob, navigate(site.URL+"/button")).Text, "button"),
		}
		ctx, browsing := bounded(t), make(chan error, 1)
		go func() {
			_, err := r.Browse(ctx, bob, []browser.Action{press, {Action: "wait", Text: "never", Seconds: 30}})
			browsing <- err
		}()
		site.Expect(t, "pressed")
		typing := r.start(ctx, computer.Caller{Bot: "ada"}, typeText(strings.Repeat("a", act.MaxText)))
		site.Expect(t, "typing")

		supervisor := r.onlyPid(t, "crew-supervisor", "chromium")
		signal(t, r.onlyPid(t, "crew-browser", "--no-startup-window"), fault)
		expectError(
			t,
			testbed.Receive(t, typing, "the typing").err,
			"Action 1 of 1",
			"of 10000 characters",
			"Chromium has stopped",
		)
		expectError(t, testbed.Receive(t, browsing, "the browsing"), "Chromium has stopped")
		testbed.AwaitExit(t, supervisor, "Chromium")
		r.awaitColour(t, "cy", "123456")
		if again := r.pids("crew-browser"); len(again) > 0 {
			t.Errorf("Chromium was restarted unasked: %v", again)
		}

		_, err := r.Browse(bounded(t), bob, []browser.Action{navigate(site.URL + "/button"), press})
		expectStale(t, err)
		picture, _ := r.act(t, "ada", openURL(site.URL+"/thanks"))
		picture.Expect(t, 1350, 200, "20a040") // where an offer to restore pages would be
	})
}
