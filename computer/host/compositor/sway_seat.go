package compositor

import (
	"context"
	"errors"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"omacrew/computer/sway"
)

// Locked implements [Seat].
func (s Sway) Locked(ctx context.Context) (bool, error) { return seemsLocked(ctx, s.Session) }

// Pointer implements [Seat].
func (Sway) Pointer(context.Context) (image.Point, error) { return image.Point{}, ErrPointerUnknown }

func (s Sway) input(ctx context.Context, kind, name string) (found sway.Input, err error) {
	err = s.With(ctx, func(client *sway.Client) error {
		inputs, err := client.Inputs()
		if err != nil {
			return err
		}
		i := slices.IndexFunc(inputs, func(input sway.Input) bool { return input.Type == kind && input.Name == name })
		if i < 0 {
			return ErrNoDevice
		}
		found = inputs[i]
		return nil
	})
	return found, err
}

// Mouse implements [Seat].
func (s Sway) Mouse(ctx context.Context, device string) (Mouse, error) {
	input, err := s.input(ctx, "pointer", device)
	return Mouse{
		LeftHanded:    input.Libinput.LeftHanded == "enabled",
		NaturalScroll: input.Libinput.NaturalScroll == "enabled",
	}, err
}

// Keyboard implements [Seat]. Sway may share Caps Lock between keyboards and does not tell, so this fails while any
// has its light on.
func (s Sway) Keyboard(ctx context.Context, device string) (Keyboard, error) {
	input, err := s.input(ctx, "keyboard", device)
	if err == nil && capsLockLit() {
		err = errors.New("Caps Lock is on. Ask the person to turn it off.")
	}
	return Keyboard{Layout: input.Layout, Group: input.Group}, err
}

// StopRepeats implements [Seat].
func (s Sway) StopRepeats(ctx context.Context, device string) error {
	input, err := s.input(ctx, "keyboard", device)
	if err != nil {
		return err
	}
	return s.run(ctx, "input "+strconv.Quote(input.Identifier)+" repeat_rate 0")
}

// Overlay implements [Seat].
func (Sway) Overlay(context.Context) (string, bool, error) { return "", false, nil }

func capsLockLit() bool {
	lights, _ := filepath.Glob("/sys/class/leds/*::capslock/brightness")
	return slices.ContainsFunc(lights, func(light string) bool {
		brightness, err := os.ReadFile(light)
		return err == nil && strings.TrimSpace(string(brightness)) != "0"
	})
}

// Keymap implements [Seat].
func (s Sway) Keymap(ctx context.Context) (string, error) { return waylandKeymap(ctx, s.Session) }
