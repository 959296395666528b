//go:build guest

// These send input that nothing grabs, so they are built only for build-aux/uinput-guest.

package input

import (
	"bufio"
	"fmt"
	"image"
	"regexp"
	"testing"
	"time"

	"omacrew/build-aux/testbed"
	"omacrew/computer/host/hosttest"
	"omacrew/computer/host/verb"
)

func TestUinputTypesOnSway(t *testing.T) {
	sway := hosttest.NewSway(t)
	sway.Run("input type:keyboard xkb_layout de")
	sway.Run(`input type:keyboard xkb_options "compose:caps,ctrl:swap_lalt_lctl"`)
	r := newRig(t, sway.Host)
	r.call("move_pointer", `{"x": 1, "y": 1}`) // a real seat has a keyboard before its apps start
	term := r.openTerminal("foot", "--config=/dev/null", "--title=Terminal")
	sway.Open("Other")

	r.call("type_text", keys(term.address, "text", germanText))
	term.expect(germanText)
	r.expectFailure(r.action("type_text", keys(term.address, "text", "a日")), "character 2")
	r.call("press_key", keys(term.address, "key", "ctrl+l"))
	term.expect("\f")
}

func TestUinputPointsOnSway(t *testing.T) {
	sway := hosttest.NewSway(t)
	sway.Run("create_output")
	sway.Run("output HEADLESS-2 mode 1280x720 scale 2 transform 90 position -360 -100")
	sway.Run("input type:pointer natural_scroll enabled")
	sway.Run("input type:pointer left_handed enabled")
	sway.Run("focus output HEADLESS-2")
	r := newRig(t, sway.Host)
	r.caller.Frame.Store(&verb.Frame{Area: image.Rect(-360, -100, 1280, 720), Size: image.Pt(820, 410)})
	r.call("move_pointer", `{"x": 1, "y": 1}`)

	file := newPipe(t)
	sway.Start("sh", "-c", `exec stdbuf -oL wev -f wl_pointer >"$0"`, file.Name())
	expect(t, r.awaitWindow("wev").Workspace, "2")
	lines := bufio.NewScanner(file)
	see := func(patterns ...string) {
		t.Helper()
		_ = file.SetReadDeadline(time.Now().Add(testbed.Patience))
		for _, pattern := range patterns {
			var skipped string
			for lines.Scan() && !regexp.MustCompile(pattern).MatchString(lines.Text()) {
				skipped += lines.Text() + "\n"
			}
			if lines.Err() != nil {
				t.Fatalf("wev did not see %s, but:\n%s", pattern, skipped)
			}
			t.Log(lines.Text())
		}
	}
	// The middle of a pixel lies on a whole number here, so the axis's steps leave it just short or on it.
	at := func(x, y int) string {
		return fmt.Sprintf(`x, y: (%d\.9|%d\.0)\d*, (%d\.9|%d\.0)`, 2*x, 2*x+1, 2*y, 2*y+1)
	}

	r.call("click", `{"x": 50, "y": 200}`)
	see(at(50, 200), `272 \(left\), state: 1`, `272 \(left\), state: 0`)
	r.call("click", `{"x": 170, "y": 310, "button": "middle"}`)
	see(at(170, 310), `274 \(middle\), state: 1`)
	r.call("scroll", `{"x": 20, "y": 20, "direction": "down", "amount": 1}`)
	see(at(20, 20), `vertical\), value: 15`)
	r.call("drag", `{"x": 10, "y": 10, "to_x": 100, "to_y": 150, "button": "right"}`)
	see(at(10, 10), `273 \(right\), state: 1`, at(100, 150), `273 \(right\), state: 0`)
	expect(t, r.call("get_pointer_position", `{}`), `{"x":100,"y":150,"in_screenshot":true,"may_have_moved":true}`)
}
