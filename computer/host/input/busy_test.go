package input

import (
	"net"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/bendahl/uinput"

	"omacrew/computer/host/compositor"
	"omacrew/computer/host/hosttest"
)

func TestOurKeyboardDoesNotRepeatOnHyprland(t *testing.T) {
	r, h, d := newRecordedRig(t)
	d.onEvent = func() {
		if !slices.Contains(h.Requests(), `/eval hl.device({ name = "omacrew-keyboard", repeat_rate = 0 })`) {
			t.Errorf("a key was sent after only %q", h.Requests())
		}
	}
	r.call("type_text", keys(h.Open("notes", "Notes"), "text", "a"))
	expect(t, d.take(), "+30 -30")
}

func TestAKeyThatX11MayHaveRepeatedIsAnError(t *testing.T) {
	r := newRig(t, hosttest.NewX11(t))
	keyboard := must(openXTest(r.seat().(compositor.X11)))(t).(*xTest)
	defer keyboard.close()
	must(0, keyboard.key(uinput.KeyA, true))(t)
	keyboard.pressed = keyboard.pressed.Add(-time.Second) // as if we had not been given the processor since
	expect(t, keyboard.key(uinput.KeyA, false), errMayHaveRepeated)
}

func TestASlowBusIsNotCalledALock(t *testing.T) {
	r, h, d := newRecordedRig(t)
	silent := must(net.Listen("unix", filepath.Join(h.Runtime, "bus")))(t)
	defer silent.Close()
	r.expectRefusal("click", `{"x": 1, "y": 1}`, "logind did not answer in time")
	expect(t, d.take(), "")
}
