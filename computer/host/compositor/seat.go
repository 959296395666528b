package compositor

import (
	"context"
	"errors"
	"image"

	"omacrew/computer/host/session"
)

// Seat is a Compositor with what it tells of its pointer, keyboard and lock. A device is given by name. X11 ignores
// that, and answers for its XTEST devices.
type Seat interface {
	Compositor
	// Locked is also true while another session has the screen, since input would go there.
	Locked(ctx context.Context) (bool, error)
	// Pointer is in layout coordinates. It fails with [ErrPointerUnknown] on Sway.
	Pointer(ctx context.Context) (image.Point, error)
	// Mouse and Keyboard fail with [ErrNoDevice] while the compositor does not have the device.
	Mouse(ctx context.Context, device string) (Mouse, error)
	Keyboard(ctx context.Context, device string) (Keyboard, error)
	// StopRepeats keeps apps from repeating a key of that device, as they would if its release came late.
	StopRepeats(ctx context.Context, device string) error
	// Overlay finds a menu, launcher or prompt that would get the keys meant for the focused window. Only Hyprland has
	// such: on the others, no window is focused meanwhile.
	Overlay(ctx context.Context) (name string, open bool, err error)
	// Keymap is the one that apps are given, in XKB's text format. On Wayland it is that of the last keyboard used.
	Keymap(ctx context.Context) (string, error)
}

// The errors that callers of a [Seat] can work around.
var (
	ErrPointerUnknown = errors.New(
		"Sway does not tell where the pointer is. It is known only after a tool has moved it.",
	)
	ErrNoDevice = errors.New(
		"The desktop has not taken up Omacrew's input devices. Another session may have the screen.",
	)
)

// Mouse holds the settings that change what a device's buttons and wheel mean.
type Mouse struct{ LeftHanded, NaturalScroll bool }

// Keyboard holds all that decides what a device's keys mean. It is comparable.
type Keyboard struct {
	// Names are zero if they would not give the keymap. [Seat.Keymap] then does.
	Names RuleNames
	// Layout is the name of the active layout, such as “German”, and Group its index. Where there is a name, that
	// counts.
	Layout            string
	Group             int
	CapsLock, NumLock bool
}

// RuleNames are what XKB makes a keymap from.
type RuleNames struct{ Rules, Model, Layout, Variant, Options string }

// SeatOf is [Of] for those who send input.
func SeatOf(s session.Session) (Seat, error) {
	c, err := Of(s)
	if err != nil {
		return nil, err
	}
	return c.(Seat), nil
}

var _ = []Seat{Hyprland{}, Sway{}, X11{}}
