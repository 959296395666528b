package computer

import (
	"context"
	"fmt"

	"omacrew/computer/sway"
)

// withSeat runs work while the keyboard, the pointer and the focus are this Screen's. Callers are served in the
// order that they came, and one whose ctx ends while it waits does nothing.
func (s *screen) withSeat(ctx context.Context, work func() error) error {
	d := s.desktop
	if d.seat.Acquire(ctx, 1) != nil {
		return context.Cause(ctx)
	}
	defer d.seat.Release(1)
	defer d.seatTo(nil) //nolint:errcheck // it fails only with Sway, and the work is over
	if err := d.seatTo(s); err != nil {
		return err
	}
	return work()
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
