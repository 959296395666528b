package compositor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
)

// Locked implements [Seat].
func (h Hyprland) Locked(ctx context.Context) (bool, error) {
	state, err := Query[struct{ Locked *bool }](ctx, h, "locked")
	if err != nil || state.Locked == nil {
		return true, cmp.Or(err, errors.New("Hyprland does not say whether it is locked."))
	}
	if *state.Locked {
		return true, nil
	}
	return logindLocked(ctx, h.Session)
}

// Pointer implements [Seat].
func (h Hyprland) Pointer(ctx context.Context) (image.Point, error) {
	return Query[image.Point](ctx, h, "cursorpos")
}

type hyprlandDevice struct {
	RuleNames
	Name              string
	Keymap            string `json:"active_keymap"`
	Group             int    `json:"active_layout_index"`
	CapsLock, NumLock bool
}

type hyprlandDevices struct{ Mice, Keyboards []hyprlandDevice }

// newestNamed allows for the number that Hyprland adds to a name that is taken.
func newestNamed(devices []hyprlandDevice, name string) (hyprlandDevice, error) {
	for _, device := range slices.Backward(devices) {
		number, isOurs := strings.CutPrefix(device.Name, name)
		if isOurs && strings.Trim(number, "-0123456789") == "" {
			return device, nil
		}
	}
	return hyprlandDevice{}, ErrNoDevice
}

// hyprlandOption has a flag as a number or as a boolean, by the kind of configuration.
type hyprlandOption struct {
	Int  int
	Bool bool
	Str  string
}

func (o hyprlandOption) on() bool { return o.Bool || o.Int != 0 }

// Mouse implements [Seat]. Hyprland tells only the settings for all devices.
func (h Hyprland) Mouse(ctx context.Context, device string) (Mouse, error) {
	devices, err := Query[hyprlandDevices](ctx, h, "devices")
	if err != nil {
		return Mouse{}, err
	}
	if _, err := newestNamed(devices.Mice, device); err != nil {
		return Mouse{}, err
	}
	left, leftErr := Query[hyprlandOption](ctx, h, "getoption input:left_handed")
	natural, naturalErr := Query[hyprlandOption](ctx, h, "getoption input:natural_scroll")
	return Mouse{LeftHanded: left.on(), NaturalScroll: natural.on()}, cmp.Or(leftErr, naturalErr)
}

// Keyboard implements [Seat].
func (h Hyprland) Keyboard(ctx context.Context, device string) (Keyboard, error) {
	devices, err := Query[hyprlandDevices](ctx, h, "devices")
	if err != nil {
		return Keyboard{}, err
	}
	k, err := newestNamed(devices.Keyboards, device)
	if err != nil {
		return Keyboard{}, err
	}
	file, err := Query[hyprlandOption](ctx, h, "getoption input:kb_file")
	if file.Str != "" && file.Str != "[[EMPTY]]" {
		k.RuleNames = RuleNames{}
	}
	return Keyboard{Names: k.RuleNames, Layout: k.Keymap, Group: k.Group, CapsLock: k.CapsLock, NumLock: k.NumLock}, err
}

// StopRepeats implements [Seat]. It holds until Hyprland reloads its configuration.
func (h Hyprland) StopRepeats(ctx context.Context, device string) error {
	devices, err := Query[hyprlandDevices](ctx, h, "devices")
	if err != nil {
		return err
	}
	k, err := newestNamed(devices.Keyboards, device)
	if err != nil {
		return err
	}
	return h.command(
		ctx,
		fmt.Sprintf(`/eval hl.device({ name = "%s", repeat_rate = 0 })`, k.Name),
		fmt.Sprintf("/keyword device[%s]:repeat_rate 0", k.Name),
	)
}

// Keymap implements [Seat].
func (h Hyprland) Keymap(ctx context.Context) (string, error) { return waylandKeymap(ctx, h.Session) }
