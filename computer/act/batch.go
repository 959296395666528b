// Package act runs batches of actions, such as clicks and typing, on a Bot's Screen. It checks a batch, paces its
// actions and words the answer for the model. It keeps no state between batches, and reaches the Screen only through
// a [computer.Call].
package act

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"omacrew/computer"
	"omacrew/computer/browser"
	"omacrew/computer/outline"
	"omacrew/computer/vision"
)

// A Screen has settled once it has been still for the quiet time. One that keeps changing, as with a video, is not
// waited for beyond the timeout. The final picture gets longer than an action does, because the model decides by it.
const (
	actionQuiet    = 100 * time.Millisecond
	actionTimeout  = time.Second
	pictureQuiet   = 250 * time.Millisecond
	pictureTimeout = 3 * time.Second
)

const unchangedRemark = "The Screen has not changed since your last picture."

// Run runs a batch of actions on the caller's Screen. Nothing runs unless all of them are valid. Each waits for the
// Screen to settle after the one before, and no other Bot's input comes between them.
//
// The first action to fail ends the batch. The error says how far it got, and comes with a Result if the Screen
// can still be seen.
func Run(ctx context.Context, c *computer.Computer, caller computer.Caller, actions []Action) (computer.Result, error) {
	// Planning comes first, so that an invalid batch neither starts Sway nor waits for the Screen.
	plannedSize := c.ScreenSize(caller.Bot)
	steps, err := plan(c, plannedSize, actions)
	if err != nil {
		return computer.Result{}, err
	}

	b := batch{actions: actions, steps: steps}
	frames, err := c.Use(ctx, caller, func(ctx context.Context, call *computer.Call) error {
		// The Screen may have been resized while the call waited for it.
		if call.Size() != plannedSize {
			steps, err := plan(c, call.Size(), actions)
			if err != nil {
				return err
			}
			b.steps = steps
		}
		b.call = call
		return b.run(ctx)
	})
	if errors.Is(err, computer.ErrTakenOver) {
		// What was seen may already show the person's input, such as a password.
		return computer.Result{Frames: frames}, err
	}
	return computer.Result{Text: strings.Join(b.remarks, "\n"), Zooms: b.zooms, PNG: b.png, Frames: frames}, err
}

// batch is the state of one [Run].
type batch struct {
	actions []Action
	steps   []step // one for each action

	call *computer.Call
	// seat is nil in a batch that only looks.
	seat *computer.Seat
	// browser is the Chromium that has had a window on the Screen during the batch, if any.
	browser *browser.Browser

	// started is false while the batch waits for the seat.
	started bool
	// needsSettling is set once the Screen may be changing because of the batch.
	needsSettling bool

	remarks []string
	zooms   [][]byte
	png     []byte
}

// run runs the steps. If one fails, it still tries to show the model where that left the Screen.
func (b *batch) run(ctx context.Context) error {
	var err error
	if b.needsSeat() {
		err = b.call.WithSeat(ctx, func(ctx context.Context, seat *computer.Seat) error {
			b.seat = seat
			return b.runSteps(ctx)
		})
	} else {
		err = b.runSteps(ctx)
	}
	if err != nil && b.started && b.png == nil {
		b.needsSettling = true
		_ = b.look(ctx) // the action's error is the one that matters
	}
	return err
}

// needsSeat is false for a batch that only looks. Taking the seat for it would close the menus on other Screens.
func (b *batch) needsSeat() bool {
	return slices.ContainsFunc(b.steps, func(s step) bool { return !s.onlyLooks })
}

// needsPicture is false for a batch that ends in a zoom, which makes a picture of its own, unless it asks for both.
func (b *batch) needsPicture() bool {
	asked := slices.ContainsFunc(b.actions, func(a Action) bool { return a.Action == "screenshot" })
	return asked || b.actions[len(b.actions)-1].Action != zoomAction
}

func (b *batch) runSteps(ctx context.Context) error {
	b.started = true
	for i, s := range b.steps {
		if err := b.runStep(ctx, s); err != nil {
			return outline.Failed(i, len(b.steps), b.actions[i].Action, b.call.Explain(err))
		}
	}
	if !b.needsPicture() {
		return nil
	}
	if err := b.look(ctx); err != nil {
		return fmt.Errorf("Every action ran, but the picture failed: %w", b.call.Explain(err))
	}
	return nil
}

func (b *batch) runStep(ctx context.Context, s step) error {
	if b.needsSettling {
		if _, err := b.call.Settle(ctx, actionQuiet, actionTimeout); err != nil {
			return err
		}
	}
	if s.marks != nil {
		b.call.Record(ctx, nil, s.marks...)
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if !s.onlyLooks {
		if err := b.checkBrowser(); err != nil {
			return err
		}
		b.needsSettling = true
	}

	err := s.run(ctx, b)
	if !b.needsSettling {
		return err
	}
	if errors.Is(err, computer.ErrWindowClosed) && b.browser != nil {
		// When Chromium crashes, its windows can vanish before its pipe closes. Any request waits for the pipe,
		// so that checkBrowser can tell a crash from a window that was merely closed.
		_, _ = b.browser.Pages(ctx)
	}
	browserErr := b.checkBrowser()
	if browserErr != nil && !errors.Is(err, browserErr) {
		return errors.Join(err, browserErr)
	}
	return err
}

// checkBrowser notes the browser once it has a window on the Screen, and fails if it stops after that. The batch must
// not go on then: input that was meant for a page would reach whatever window lay behind it.
func (b *batch) checkBrowser() error {
	if b.browser == nil {
		b.browser = b.call.ShownBrowser()
		return nil
	}
	select {
	case <-b.browser.Done():
		return browser.ErrStopped
	default:
		return nil
	}
}

// look ends a batch with a picture of the Screen and the list of its windows. A picture that the Turn already has is
// not sent again.
func (b *batch) look(ctx context.Context) error {
	if b.needsSettling {
		remark, err := b.call.Settle(ctx, pictureQuiet, pictureTimeout)
		if err != nil {
			return err
		}
		b.remark(remark)
	} else if b.call.PictureIsCurrent(ctx) {
		b.remark(unchangedRemark)
		return nil
	}

	png, err := b.call.NewPicture(ctx)
	if err != nil {
		return err
	}
	if png == nil {
		b.remark(unchangedRemark)
	} else {
		b.png = png
		b.call.Record(ctx, png)
	}

	windows, err := b.call.Windows()
	if err != nil {
		return err
	}
	size := vision.Fit(b.call.Size())
	b.remark(fmt.Sprintf("Screen: %dx%d. Windows: %s.", size.X, size.Y, nameWindows(windows)))
	return nil
}

// remark adds a line to the answer, unless it is empty.
func (b *batch) remark(text string) {
	if text != "" {
		b.remarks = append(b.remarks, text)
	}
}
