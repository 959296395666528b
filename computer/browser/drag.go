package browser

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"time"

	"omacrew/computer/delay"
)

const (
	// dragSteps and dragPause let a page follow a drag, which many do on timers.
	dragSteps = 5
	dragPause = 50 * time.Millisecond
	// dragStart is further than a pointer may move in a click, in pixels.
	dragStart = 10
)

//go:embed scripts/dropped.js
var droppedScript string

// dropStage is the arguments of dropped.js.
type dropStage struct {
	Destination bool `json:"destination"`
	Begin       bool `json:"begin"`
}

func (act *actor) drag(ctx context.Context, from *handle, destination target) error {
	named, err := act.viewer.resolve(ctx, destination)
	if err != nil {
		return err
	}
	if named.session != from.session {
		return errors.New("it cannot be dragged into a frame of another site")
	}
	before, node, err := act.viewer.nodeOf(ctx, named)
	if err != nil {
		return err
	}
	to, err := before.element(node.DropZone()).hold(ctx)
	if err != nil {
		return err
	}
	if _, err := to.steadyAim(ctx, aimOptions{Loose: true}); err != nil {
		return destination.explain(err)
	}
	start, err := from.steadyAim(ctx, aimOptions{})
	if err != nil {
		return err
	}
	err = errors.Join(
		to.run(ctx, droppedScript, dropStage{Destination: true}, nil),
		from.run(ctx, droppedScript, dropStage{Begin: true}, nil),
	)
	if err != nil {
		return err
	}
	act.owner.Clicking(ctx, act.tabs.current.Page, start.At.pixel(), start.Viewport.pixel())
	if err := from.tab.settleAfter(ctx, from.document, from.tab.dragTo(ctx, start.local, to)); err != nil {
		return err
	}
	if !act.viewer.hasChanged(ctx, before) {
		return errors.New("it was dragged, and nothing in the outline has changed")
	}
	err = from.run(ctx, droppedScript, dropStage{}, nil)
	if _, objected := errors.AsType[*objection](err); objected {
		return err
	}
	return nil
}

type dragEvent struct {
	Type string `json:"type"`
	point
	Data json.RawMessage `json:"data"`
}

// dragTo serves both kinds of page: one that follows the pointer, and one that has the browser make the drag. The
// browser's own would need the seat, so it is intercepted and played back.
func (t *Tab) dragTo(ctx context.Context, start point, to *handle) error {
	const intercept = "Input.setInterceptDrags"
	session := to.session
	t.change(func() { t.state.dragged = nil })
	if err := t.call(ctx, session, intercept, switchParams{true}, nil); err != nil {
		return err
	}
	defer t.pipe.send(session, intercept, switchParams{false})
	held := mouseEvent{Type: "mousePressed", point: start, Button: "left", Buttons: 1, Count: 1}
	if err := t.input(ctx, session, mouseMethod, moveTo(start), held); err != nil {
		return err
	}
	at := start
	defer func() {
		t.pipe.send(session, mouseMethod, mouseEvent{Type: "mouseReleased", point: at, Button: "left", Count: 1})
	}()

	entered := false
	moveOn := func(next point) error {
		at = next
		if err := delay.For(ctx, dragPause); err != nil {
			return err
		}
		state, _ := t.watch()
		if state.dragged == nil {
			return t.move(ctx, session, mouseEvent{Type: "mouseMoved", point: at, Button: "left", Buttons: 1})
		}
		events := []any{dragEvent{"dragOver", at, state.dragged}}
		if !entered {
			entered, events = true, []any{dragEvent{"dragEnter", at, state.dragged}, events[0]}
		}
		return t.input(ctx, session, "Input.dispatchDragEvent", events...)
	}
	// The end is found before the page makes room for what is dragged.
	end, err := to.aim(ctx, aimOptions{Loose: true})
	if err != nil {
		return err
	}
	path := []point{{start.X + dragStart/2, start.Y}, {start.X + dragStart, start.Y}}
	for step := 1.0; step <= dragSteps; step++ {
		share := step / dragSteps
		path = append(path, point{start.X + (end.local.X-start.X)*share, start.Y + (end.local.Y-start.Y)*share})
	}
	for _, next := range append(path, end.local) {
		if err := moveOn(next); err != nil {
			return err
		}
	}
	if state, _ := t.watch(); entered {
		return t.input(ctx, session, "Input.dispatchDragEvent", dragEvent{"drop", at, state.dragged})
	}
	return delay.For(ctx, dragPause)
}
