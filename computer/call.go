package computer

import (
	"context"
	"image"
	"time"

	"omacrew/computer/browser"
	"omacrew/computer/sway"
	"omacrew/computer/wayland"
)

// Result is the answer to a batch of actions.
type Result struct {
	// Text is for the model: remarks on the actions, and the state of the Screen.
	Text string
	// Zooms are the pictures that actions have asked for, as PNGs: enlarged parts of the Screen, or those of a page.
	Zooms [][]byte
	// PNG is the Screen as [Call.NewPicture] gives it. It is nil if the Turn's last picture still holds.
	PNG []byte
	// Frames are for the replay of the Turn.
	Frames []Frame
	// Visited has the addresses of the pages that the browser was on.
	Visited []string
}

// Call is one use of a Screen by its Bot. Its methods only look: input takes a [Seat], from [Call.WithSeat]. A Call
// is valid until the function that [Computer.Use] gave it to returns, and is not safe for concurrent use.
type Call struct {
	*turn
	// seatTimeout is how long the call may wait for the seat: what its wait for the Screen has left of Limits.Wait.
	seatTimeout time.Duration
	cancel      context.CancelCauseFunc
	frames      []Frame
}

// Size returns the size of the Screen, which does not change during a Call.
func (c *Call) Size() image.Point { return c.screen.output.Size() }

// Windows lists the windows on the Screen, with their bounds in the Screen's pixels.
func (c *Call) Windows() ([]sway.Window, error) {
	windows, err := c.screen.windows()
	if err != nil {
		return nil, err
	}
	for i := range windows {
		windows[i].Bounds = windows[i].Bounds.Sub(c.screen.head.corner())
	}
	return windows, nil
}

// ShownBrowser returns the shared browser if it is running and has a window on the Screen, and otherwise nil.
func (c *Call) ShownBrowser() *browser.Browser {
	shown := c.screen.shownChromium()
	if shown == nil {
		return nil
	}
	return shown.Browser
}

// Capture gives use a full-size picture of the Screen, which is valid only until use returns.
func (c *Call) Capture(ctx context.Context, use func(wayland.Picture) error) error {
	return c.screen.output.Capture(ctx, use)
}

// navigationDelay is the time that input gets to start a page loading, before the page is asked whether it is ready.
const navigationDelay = 100 * time.Millisecond

// Settle waits for the page in the focused window to load, if there is one, and then for the Screen to be still for
// the quiet time. It gives up on the second wait after the timeout. If either wait was given up, the remark tells the
// model why.
func (c *Call) Settle(ctx context.Context, quiet, timeout time.Duration) (remark string, err error) {
	output := c.screen.output
	if _, err := output.Settle(ctx, navigationDelay, navigationDelay); err != nil {
		return "", err
	}
	remark, err = c.screen.awaitPage(ctx)
	if err != nil {
		return "", err
	}
	settled, err := output.Settle(ctx, quiet, timeout)
	if err != nil {
		return "", err
	}
	if !settled && remark == "" {
		remark = "The Screen is still changing."
	}
	return remark, nil
}

// Explain turns the error of a broken connection to Sway into one that says what this means for the Bot. It returns
// any other error as it is. [Computer.Use] does the same to the whole of an error, so call this before adding words
// that must be kept.
func (c *Call) Explain(err error) error { return c.screen.desktop.explain(err) }
