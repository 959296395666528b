package computer

import (
	"context"
	"errors"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"omacrew/computer/a11y"
	"omacrew/computer/browser"
	"omacrew/computer/sway"
	"omacrew/computer/wayland"
)

// drivers holds a Screen's references into pages and apps, which outlast a Turn. The holder of driving may use it.
type drivers struct {
	driving *semaphore.Weighted
	// shown is the Turn that has the drivers' last outlines.
	shown atomic.Pointer[turn]
	call  *Call
	// seatUsed is when the Bot last gave up the seat, or took it, in nanoseconds since 1970.
	seatUsed atomic.Int64

	chromium *chromium
	pages    *browser.Driver
	bus      *a11y.Bus
	apps     *a11y.Driver
}

func (d *drivers) forget(t *turn) { d.shown.CompareAndSwap(t, nil) }

// drive runs work, which needs no seat, with the Screen's drivers.
func (c *Computer) drive(
	ctx context.Context,
	caller Caller,
	work func(context.Context, *screen) (string, error),
) (result Result, err error) {
	result.Frames, err = c.Use(ctx, caller, func(ctx context.Context, current *Call) (err error) {
		d := &current.screen.drivers
		if d.driving.Acquire(ctx, 1) != nil {
			return context.Cause(ctx)
		}
		defer d.driving.Release(1)
		d.call = current
		if d.shown.Swap(current.turn) != current.turn {
			if d.pages != nil {
				d.pages.Forget()
			}
			if d.apps != nil {
				d.apps.Forget()
			}
		}
		result.Text, err = work(ctx, current.screen)
		current.Record(ctx, nil)
		return err
	})
	if errors.Is(err, ErrTakenOver) {
		result.Text = ""
	}
	return result, err
}

// Browse runs a batch on a Bot's pages. It gives a picture only on request, and Bots can browse at the same time.
func (c *Computer) Browse(ctx context.Context, caller Caller, actions []browser.Action) (Result, error) {
	if err := browser.Check(actions); err != nil {
		return Result{}, err
	}
	var answer browser.Answer
	result, err := c.drive(ctx, caller, func(ctx context.Context, s *screen) (string, error) {
		running, err := s.needChromium(ctx)
		if err != nil {
			return "", err
		}
		d := &s.drivers
		if d.chromium != running {
			d.chromium, d.pages = running, browser.NewDriver(running.Browser, pageOwner{s, running}, &c.numbers)
		}
		answer, err = d.pages.Run(ctx, actions)
		return answer.Text, err
	})
	if !errors.Is(err, ErrTakenOver) {
		result.Zooms, result.Visited = answer.Pictures, answer.Visited
	}
	return result, err
}

// UseApps is [Computer.Browse] for the Screen's other windows.
func (c *Computer) UseApps(ctx context.Context, caller Caller, actions []a11y.Action) (Result, error) {
	if err := a11y.Check(actions); err != nil {
		return Result{}, err
	}
	return c.drive(ctx, caller, func(ctx context.Context, s *screen) (string, error) {
		d := &s.drivers
		if d.bus == nil || isClosed(d.bus.Done()) {
			if err := s.buses.startAccessibility(ctx); err != nil {
				return "", err
			}
			bus, err := a11y.Dial(ctx, busAddress(s.buses.sockets.accessibilityBus()))
			if err != nil {
				return "", accessibilityProgram.startError(ctx, err, "")
			}
			s.life.spawn(func() {
				defer bus.Close()
				select {
				case <-bus.Done():
				case <-s.life.ctx.Done():
				}
			})
			d.bus, d.apps = bus, a11y.NewDriver(bus, appOwner{s}, &c.numbers)
		}
		return d.apps.Run(ctx, actions)
	})
}

// claimNextWindow makes the Screen the owner of a window that nothing else accounts for, unless one holds the seat.
func (s *screen) claimNextWindow() {
	s.desktop.arranging.Lock()
	defer s.desktop.arranging.Unlock()
	if routes := &s.desktop.routes; routes.holder == nil {
		routes.lastHolder = s
	}
}

// pageOwner gives a [browser.Driver] the pages of one Screen.
type pageOwner struct {
	*screen
	chromium *chromium
}

func (o pageOwner) Pages(ctx context.Context) ([]browser.Page, error) {
	all, err := o.chromium.Pages(ctx)
	o.desktop.arranging.Lock()
	defer o.desktop.arranging.Unlock()
	return slices.DeleteFunc(slices.Clone(all), func(page browser.Page) bool {
		return o.chromium.ownerOf(page, all) != o.screen
	}), err
}

func (o pageOwner) OpenWindow(ctx context.Context) (browser.PageID, error) {
	return o.openBrowserWindow(ctx, o.chromium)
}

// windowOf returns the zero Window for a page whose window has yet to reach the Screen.
func (o pageOwner) windowOf(page browser.Page) sway.Window {
	windows, _ := o.windows() // the next call reports a Sway that has gone
	o.desktop.arranging.Lock()
	defer o.desktop.arranging.Unlock()
	i := slices.IndexFunc(windows, func(w sway.Window) bool { return w.ID == o.chromium.pairs[page.Window].window })
	if i >= 0 {
		return windows[i]
	}
	return sway.Window{}
}

func (o pageOwner) Raise(_ context.Context, page browser.Page) {
	if w := o.windowOf(page); w.ID != 0 && !w.Visible {
		_ = o.bringForward(w.ID) // the next call reports a Sway that has gone
	}
}

func (o pageOwner) Shown(ctx context.Context, page browser.Page) (window *image.RGBA) {
	w := o.windowOf(page)
	if !w.Visible {
		return nil
	}
	_ = o.output.Capture(ctx, func(picture wayland.Picture) error { // the next call reports a Sway that has gone
		whole, err := picture.Shrunk(1)
		if err == nil {
			window = whole.SubImage(w.Bounds.Sub(o.head.corner())).(*image.RGBA)
		}
		return err
	})
	return window
}

func (o pageOwner) SeatUsed() time.Time {
	if used := o.drivers.seatUsed.Load(); used != 0 {
		return time.Unix(0, used)
	}
	return time.Time{}
}

func (o pageOwner) Passwords() ([]browser.StoredPassword, error) {
	return o.desktop.config.Passwords.For(o.bot)
}

func (o pageOwner) Password(ctx context.Context, name string) (browser.Password, error) {
	return o.desktop.config.Passwords.Get(ctx, o.bot, name)
}

func (o pageOwner) Clicking(ctx context.Context, page browser.Page, at, viewport image.Point) {
	o.claimNextWindow()
	if w := o.windowOf(page); w.Visible {
		// The viewport is at the bottom of its window, below the tabs and the address.
		bounds := w.Bounds.Sub(o.head.corner())
		o.drivers.call.Record(ctx, nil, at.Add(image.Pt(bounds.Min.X, bounds.Max.Y-viewport.Y)))
	}
}

// appOwner gives an [a11y.Driver] the windows of one Screen.
type appOwner struct{ *screen }

func (o appOwner) Windows() (apps []a11y.Window, err error) {
	windows, err := o.windows()
	c := o.runningChromium()
	for _, w := range windows {
		if c == nil || !c.Owns(w.Pid) {
			apps = append(apps, a11y.Window{Pid: w.Pid, Title: w.Title})
		}
	}
	return apps, err
}

func (o appOwner) Settle(ctx context.Context) {
	const quiet, timeout = 250 * time.Millisecond, time.Second
	_, _ = o.output.Settle(ctx, quiet, timeout) // the next call reports a Sway that has gone
}
