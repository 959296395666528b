package computer_test

import (
	"image"
	"testing"
	"time"

	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/computer/computertest"
	"omacrew/computer/process"
	"omacrew/computer/wayland"
)

func TestBotsDoNotIntrudeOnATakeover(t *testing.T) {
	t.Parallel()
	reminders := make(chan string, 10)
	r := newRig(t, func(c *computer.Config) {
		c.Limits = computer.Limits{Wait: time.Millisecond, Reminder: time.Millisecond}
		c.Remind = func(_, thread string) func() {
			reminders <- thread
			return func() { reminders <- "withdrawn" }
		}
	})
	path, entered := fifo(t)
	laterPath, typed := fifo(t)
	r.act(t, "ada", openConsole("foot", "echo selected; head -n1 > "+path+"; head -n1 > "+laterPath+"; cat"))
	control, copied := r.takeControl(t, t.Context(), "ada")

	t.Run("a Bot's copy stays off the Host", func(t *testing.T) {
		r.shell(t, "bob", "wl-copy --foreground planted") // which ends once the takeover has dealt with it
		r.shell(t, "bob", "wl-copy --foreground again")
		expectNone(t, copied, "copied out")
	})

	t.Run("a selection cannot be read", func(t *testing.T) {
		control.Move(image.Pt(10, 8))
		for _, down := range []bool{true, false, true, false} {
			control.Button(wayland.LeftButton, down)
		}
		control.Type("\n")
		testbed.Receive(t, entered, "the key after the double click")
		_, got, _ := r.shell(t, "bob", "wl-paste --primary --no-newline")
		if got != "" {
			t.Errorf("wl-paste got %q", got)
		}
	})

	t.Run("a window of the Bot's own does not take the keys", func(t *testing.T) {
		intruder, err := process.Start(process.Spec{
			Args: terminal("00ff00", "cat"), Owner: "ada",
			Env: []string{"PATH=" + r.config.Path, "LANG=C.UTF-8", "WAYLAND_DISPLAY=" + r.config.Display()},
		})
		must(t, err)
		defer intruder.Stop()
		// The first window has the whole Screen until the second brings a row of tabs.
		for before, now := r.screenshot(t), r.screenshot(t); now.Colour(1400, 5) == before.Colour(1400, 400); {
			now = r.screenshot(t)
		}
		control.Type("private\n")
		if got := testbed.Receive(t, typed, "the keys in the first window"); got != "private\n" {
			t.Errorf("the first window got %q", got)
		}
	})

	t.Run("a Thread that was stopped no longer waits", func(t *testing.T) {
		bob, _ := newTurn(t, "bob", "b")
		expectError(
			t, testbed.Receive(t, r.start(bounded(t), bob, typeText("x")), "Bob's batch").err, "busy, nothing done",
		)
		expectNext(t, reminders, "b")
		r.Forget("bob", "b")
		expectNext(t, reminders, "withdrawn")
		r.awaitWaiting(t, "bob")
		must(t, control.HandBack(granttest.Person))
		testbed.Receive(t, control.Done(), "the takeover to end")
		expectNone(t, r.woken, "woken")
	})
}

func (r *rig) screenshot(t *testing.T) computertest.Picture {
	t.Helper()
	png, err := r.Screenshot(bounded(t), "ada")
	must(t, err)
	return computertest.Decode(t, png)
}
