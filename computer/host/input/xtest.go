package input

import (
	"errors"
	"image"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"omacrew/computer/host/compositor"
	"omacrew/computer/host/input/layout"
)

// xTest is the pointer and keyboard that every X server has for programs.
type xTest struct {
	conn compositor.X11Conn
	// pressed is when the last key went down. It is zero once any has come up.
	pressed time.Time
}

// repeatDelay is how long a key may be down before X11 repeats it, as desktops usually set that.
const repeatDelay = 500 * time.Millisecond

var errMayHaveRepeated = errors.New(
	"The computer is so busy that a key stayed down and may have repeated. Look at the window before you go on.",
)

func openXTest(x compositor.X11) (device, error) {
	conn, err := x.Dial("XTEST")
	if err != nil {
		return nil, err
	}
	// A window manager may grab the server during a drag, and wait for the release that we could then not send.
	xtest.GrabControl(conn.Conn, true)
	return &xTest{conn: conn}, nil
}

// send returns when the server has taken the event.
func (x *xTest) send(event, detail byte, at image.Point) error {
	return xtest.FakeInputChecked(
		x.conn.Conn, event, detail, xproto.TimeCurrentTime, x.conn.Root, int16(at.X), int16(at.Y), 0,
	).Check()
}

func (x *xTest) move(to spot, _ image.Rectangle) error {
	return x.send(xproto.MotionNotify, 0, to.point())
}

func (x *xTest) button(b button, down bool) error {
	if down {
		return x.send(xproto.ButtonPress, byte(b), image.Point{})
	}
	return x.send(xproto.ButtonRelease, byte(b), image.Point{})
}

var wheelButtons = map[image.Point]button{{Y: -1}: 4, {Y: 1}: 5, {X: -1}: 6, {X: 1}: 7}

func (x *xTest) wheel(notch image.Point) error {
	if err := x.button(wheelButtons[notch], true); err != nil {
		return err
	}
	return x.button(wheelButtons[notch], false)
}

func (x *xTest) key(k layout.Key, down bool) error {
	const offset = 8 // from the kernel's key codes
	if down {
		x.pressed = time.Now()
		return x.send(xproto.KeyPress, byte(k+offset), image.Point{})
	}
	err := x.send(xproto.KeyRelease, byte(k+offset), image.Point{})
	late := !x.pressed.IsZero() && time.Since(x.pressed) > repeatDelay
	x.pressed = time.Time{}
	if err == nil && late {
		return errMayHaveRepeated
	}
	return err
}

func (x *xTest) close() { x.conn.Close() }
