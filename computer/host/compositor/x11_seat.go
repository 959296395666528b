package compositor

import (
	"context"
	"errors"
	"image"

	"github.com/jezek/xgb/xproto"
)

// Locked implements [Seat].
func (x X11) Locked(ctx context.Context) (bool, error) { return seemsLocked(ctx, x.Session) }

// Pointer implements [Seat].
func (x X11) Pointer(ctx context.Context) (image.Point, error) {
	return askX11(ctx, x, X11Conn.pointer)
}

func (c X11Conn) pointer() (image.Point, error) {
	reply, err := xproto.QueryPointer(c.Conn, c.Root).Reply()
	if err != nil {
		return image.Point{}, err
	}
	return image.Pt(int(reply.RootX), int(reply.RootY)), nil
}

// Mouse implements [Seat].
func (x X11) Mouse(ctx context.Context, _ string) (Mouse, error) {
	return askX11(ctx, x, func(c X11Conn) (Mouse, error) {
		reply, err := xproto.GetPointerMapping(c.Conn).Reply()
		if err != nil || len(reply.Map) < 5 {
			return Mouse{}, err
		}
		return Mouse{LeftHanded: reply.Map[0] == 3, NaturalScroll: reply.Map[3] == 5}, nil
	})
}

// Keyboard implements [Seat]. It fails while a modifier is down, since all keyboards share them.
func (x X11) Keyboard(ctx context.Context, _ string) (Keyboard, error) {
	const (
		held       = xproto.ModMaskShift | xproto.ModMaskControl | xproto.ModMask1 | xproto.ModMask4 | xproto.ModMask5
		groupShift = 13
	)
	return askX11(ctx, x, func(c X11Conn) (Keyboard, error) {
		reply, err := xproto.QueryPointer(c.Conn, c.Root).Reply()
		if err != nil {
			return Keyboard{}, err
		}
		if reply.Mask&held != 0 {
			return Keyboard{}, errors.New("The person is holding a modifier key down.")
		}
		return Keyboard{
			Group:    int(reply.Mask>>groupShift) & 3,
			CapsLock: reply.Mask&xproto.ModMaskLock != 0,
			NumLock:  reply.Mask&xproto.ModMask2 != 0,
		}, nil
	})
}

// StopRepeats implements [Seat], but does nothing: X11 has one setting for all keyboards, which is the person's.
func (X11) StopRepeats(context.Context, string) error { return nil }

// Overlay implements [Seat].
func (X11) Overlay(context.Context) (string, bool, error) { return "", false, nil }

// Keymap implements [Seat]. xgb lacks the XKB extension, and no X server runs without xkbcomp.
func (x X11) Keymap(ctx context.Context) (string, error) {
	const xtestKeyboard = "5" // the server makes its four core devices first, from 2 on
	return x.Session.Output(ctx, "xkbcomp", "-w", "0", "-i", xtestKeyboard, "-xkb", x.Session.Get("DISPLAY"), "-")
}
