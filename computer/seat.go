package computer

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"omacrew/computer/sway"
	"omacrew/computer/wayland"
)

const willWake = " End your turn or do other work: you will get a message when you can go on."

// Why a call did not get the seat, or lost it. They are for the model.
var (
	errSeatBusy = errors.New(
		"busy, nothing done: others have the keyboard and the pointer. The browser and app tools need neither." +
			willWake,
	)
	errLeaseOver = errors.New(
		"the batch had the keyboard and the pointer for as long as one may; use shorter batches",
	)
	errPersonAtSeat = errors.New("the person took the keyboard and the pointer." + willWake)
)

// Seat is the keyboard, the pointer, the clipboard and the focus, which all Screens share, while one Screen has them.
// It is valid until the function that [Call.WithSeat] gave it to returns.
type Seat struct {
	Pointer   *wayland.Pointer
	Clipboard *wayland.Clipboard

	screen *screen
}

// Hold keeps just these modifiers down.
func (s *Seat) Hold(ctx context.Context, modifiers wayland.Modifiers) error {
	return s.screen.desktop.keyboard.Hold(ctx, modifiers)
}

// Press presses and releases a chord. It fails if no window on the Screen has the focus.
func (s *Seat) Press(ctx context.Context, chord wayland.Chord) error {
	if _, err := s.screen.keyTarget(); err != nil {
		return err
	}
	return s.screen.desktop.keyboard.Press(ctx, chord)
}

// Type types into the focused window. If that closes first, it stops with [ErrWindowClosed].
func (s *Seat) Type(ctx context.Context, text []rune) error { return s.screen.typeText(ctx, text) }

// FocusWindow brings one of the [Call.Windows] to the front.
func (s *Seat) FocusWindow(window sway.WindowID) { s.screen.desktop.command(window, "focus") }

// CloseWindow asks one of the [Call.Windows] to close, as its close button would. The app may want to save first.
func (s *Seat) CloseWindow(window sway.WindowID) { s.screen.desktop.command(window, "kill") }

// OpenURL loads an address from [browser.Address] in the Screen's browser window, which it opens or raises.
func (s *Seat) OpenURL(ctx context.Context, address string) error {
	return s.screen.openURL(ctx, address)
}

// OpenApp starts a command and waits for a new window on the Screen. If none comes, the remark tells the model so.
func (s *Seat) OpenApp(ctx context.Context, command []string) (remark string, err error) {
	return s.screen.openApp(ctx, command)
}

// WithSeat waits in line for the seat, and runs work while the Screen has it. Work does not run if the wait is too
// long or ctx ends first. Its context also ends when the lease does, as [Limits] sets out. No key or button stays
// down afterwards.
func (c *Call) WithSeat(ctx context.Context, work func(context.Context, *Seat) error) error {
	noteUse := func() { c.screen.drivers.seatUsed.Store(time.Now().UnixNano()) }
	noteUse()
	defer noteUse()
	s := c.screen
	computer := s.desktop.computer
	lease := &claim{caller: c.caller}
	err := computer.seat.acquire(ctx, lease, c.seatTimeout)
	if errors.Is(err, errWaitedTooLong) {
		return errSeatBusy
	}
	if err != nil {
		return err
	}
	defer computer.seat.release(lease)

	var keeper sync.WaitGroup
	defer keeper.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	keeper.Go(func() { cancel(computer.awaitEndOfLease(ctx)) })
	seat := &Seat{Pointer: s.pointer, Clipboard: s.desktop.clipboard, screen: s}
	err = s.seated(func() error { return work(ctx, seat) })
	if errors.Is(err, errPersonAtSeat) {
		computer.seat.park(c.caller)
	}
	return err
}

// awaitEndOfLease returns why a batch that has just got the seat has to give it up.
func (c *Computer) awaitEndOfLease(ctx context.Context) error {
	limits, began := c.config.Limits, time.Now()
	var yield <-chan time.Time
	for {
		crowd, length := c.seat.crowd(), limits.Lease
		switch {
		case !crowd.person:
			yield = nil
		case yield == nil:
			yield = time.After(limits.Grace)
		}
		if crowd.calling && !crowd.person {
			length = limits.ContestedLease
		}
		select {
		case <-crowd.changed:
		case <-yield:
			return errPersonAtSeat
		case <-time.After(time.Until(began.Add(length))):
			return errLeaseOver
		case <-ctx.Done():
			return nil
		}
	}
}

// seated points the seat at the Screen while work runs, and leaves no key or button down. The caller holds a claim
// on the seat.
func (s *screen) seated(work func() error) error {
	d := s.desktop
	defer d.seatTo(nil) //nolint:errcheck // it fails only with Sway, and the work is over
	defer s.letGo()
	if err := d.seatTo(s); err != nil {
		return err
	}
	return work()
}

// letGo has no error: it fails only with Sway, which takes the keys with it.
func (s *screen) letGo() {
	_ = s.pointer.ReleaseAll(s.life.ctx)
	_ = s.desktop.keyboard.Hold(s.life.ctx, 0)
}

func (d *desktop) seatTo(holder *screen) error {
	return d.arrange(func() error {
		d.routes.holder = holder
		if holder == nil {
			d.raiseWaiting()
			return nil
		}
		d.routes.lastHolder = holder
		return d.ipc.Run("workspace " + holder.head.workspace)
	})
}

// raise brings a window to the front of its Screen. That takes the focus, so it waits while another Screen holds
// the seat. The caller holds arranging.
func (d *desktop) raise(window sway.WindowID, on *screen) {
	if holder := d.routes.holder; holder != nil && holder != on {
		d.routes.toRaise = append(d.routes.toRaise, window)
		return
	}
	d.command(window, "focus")
}

// bringForward is raise for a caller that does not hold arranging.
func (s *screen) bringForward(window sway.WindowID) error {
	return s.desktop.arrange(func() error {
		s.desktop.raise(window, s)
		return nil
	})
}

func (d *desktop) raiseWaiting() {
	for _, window := range d.routes.toRaise {
		if d.routes.owners[window] != nil {
			d.command(window, "focus")
		}
	}
	d.routes.toRaise = nil
}

// command applies a Sway command to a window. It has no error: a refusal means that the window has just closed,
// and a broken connection ends the desktop.
func (d *desktop) command(window sway.WindowID, command string) {
	_ = d.ipc.Run(fmt.Sprintf("[con_id=%d] %s", window, command))
}
