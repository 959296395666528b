package browser

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"time"
)

//go:embed scripts/landed.js
var landedScript string

type mouseEvent struct {
	Type string `json:"type"`
	point
	Button    string  `json:"button"`
	Buttons   int     `json:"buttons"`
	Count     int     `json:"clickCount"`
	Modifiers int     `json:"modifiers"`
	DeltaX    float64 `json:"deltaX"`
	DeltaY    float64 `json:"deltaY"`
}

const mouseMethod = "Input.dispatchMouseEvent"

var buttonBits = map[string]int{"left": 1, "right": 2, "middle": 4}

func moveTo(at point) mouseEvent { return mouseEvent{Type: "mouseMoved", point: at, Button: "none"} }

// clicks are the events of an action's clicks at a point.
func (a Action) clicks(at point) []any {
	button := cmp.Or(a.Button, "left")
	modifiers, _ := parseModifiers(a.Key) // the batch has been checked
	var events []any
	for count := 1; count <= max(a.Count, 1); count++ {
		release := mouseEvent{Type: "mouseReleased", point: at, Button: button, Count: count, Modifiers: modifiers}
		press := release
		press.Type, press.Buttons = "mousePressed", buttonBits[button]
		events = append(events, press, release)
	}
	return events
}

// clickOn clicks an element and waits for what comes of it. See [Tab.provoke] for the rest.
func (act *actor) clickOn(ctx context.Context, h *handle, a Action, timeout time.Duration) (*chooser, error) {
	return h.tab.provoke(ctx, h.document, timeout, func() error {
		// An element may move or shrink as the pointer arrives. A press that misses does nothing, and is made again.
		for range aimTries {
			found, err := h.pointAt(ctx, aimOptions{Guard: true})
			if err != nil {
				return err
			}
			act.owner.Clicking(ctx, act.tabs.current.Page, found.At.pixel(), found.Viewport.pixel())
			if err := h.tab.input(ctx, h.session, mouseMethod, a.clicks(found.local)...); err != nil {
				return err
			}
			landed := h.landing(ctx)
			if err := landed.Left.check(); err != nil || !landed.Missed {
				return err
			}
		}
		return errors.New("it moves away from the pointer, so nothing was clicked")
	})
}

// landing is what landed.js returns.
type landing struct {
	Missed bool
	Left   leftField
}

// landing has no miss for a page that has moved on or is blocked, since only a click that landed can have done that.
func (h *handle) landing(ctx context.Context) (landed landing) {
	if state, _ := h.tab.watch(); state.awaitingServer || h.run(ctx, landedScript, struct{}{}, &landed) != nil {
		return landing{}
	}
	return landed
}

func (act *actor) click(ctx context.Context, h *handle, a Action) error {
	switch {
	case h.kind.List:
		return errors.New("it is a native list; use select")
	case h.kind.FileInput:
		return errChooser
	}
	opened, err := act.clickOn(ctx, h, a, 0)
	if err != nil {
		return err
	}
	if opened != nil {
		return errChooser
	}
	if a.Count > 1 || cmp.Or(a.Button, "left") != "left" {
		return nil
	}
	return h.checkToggled(ctx)
}

// checkToggled fails if a click has left a checkbox, a radio button or a switch as it was.
func (h *handle) checkToggled(ctx context.Context) error {
	before := h.kind
	state, _ := h.tab.watch()
	if before.Checked == nil || before.Radio && *before.Checked || state.awaitingServer {
		return nil
	}
	var now struct{ Connected, Checked bool }
	if h.run(ctx, inspectScript, struct{}{}, &now) != nil || !now.Connected || now.Checked != *before.Checked {
		return nil
	}
	return errors.New("it was clicked, and the page has left it as it was")
}

func (h *handle) hover(ctx context.Context) error {
	found, err := h.steadyAim(ctx, aimOptions{})
	if err != nil {
		return err
	}
	return h.tab.settleAfter(ctx, h.document, h.tab.move(ctx, h.session, moveTo(found.local)))
}

// move sends a move of the pointer, and waits until the page has had it.
func (t *Tab) move(ctx context.Context, session sessionID, event mouseEvent) error {
	return t.input(ctx, session, mouseMethod, event)
}

// input sends events together, and waits for the last to be handled. So nothing is left pressed, and a move is not
// held for a frame that a hidden window never draws. It is no error that they open a dialog or close the page.
func (t *Tab) input(ctx context.Context, session sessionID, method string, events ...any) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	last := len(events) - 1
	for _, event := range events[:last] {
		t.pipe.send(session, method, event)
	}
	err := t.await(ctx, 2*t.pipe.limit, t.pipe.send(session, method, events[last]), nil)
	if refused(err) || errors.Is(err, errUnready) {
		return nil
	}
	return err
}
