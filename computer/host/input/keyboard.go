package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/bendahl/uinput"

	"omacrew/computer/delay"
	"omacrew/computer/host/compositor"
	"omacrew/computer/host/input/layout"
)

// keyInterval keeps apps from falling behind.
const keyInterval = 6 * time.Millisecond

var (
	errFocusMoved    = errors.New("The window does not have the keyboard focus.")
	errLayoutChanged = errors.New("The keyboard's layout or Caps Lock changed.")
)

// layout reads the keymap that the compositor gives to apps, unless the Keyboard has names.
func (h host) layout(ctx context.Context, k compositor.Keyboard) (*layout.Layout, error) {
	var keymap string
	if k.Names == (compositor.RuleNames{}) {
		var err error
		keymap, err = h.Keymap(ctx)
		if err != nil || keymap == "" {
			return nil, cmp.Or(err, layout.ErrOtherKeymap)
		}
	}
	return layout.New(
		k, keymap, cmp.Or(h.session.Get("LC_ALL"), h.session.Get("LC_CTYPE"), h.session.Get("LANG"), "en_US.UTF-8"),
	)
}

// plan finds the strokes for each of the characters or chords of a call.
type plan func(*layout.Layout) ([][]layout.Stroke, error)

func chordPlan(chord layout.Chord) plan {
	return func(l *layout.Layout) ([][]layout.Stroke, error) {
		stroke, err := l.Press(chord)
		return [][]layout.Stroke{{stroke}}, err
	}
}

// rehearse fails as running would. On Wayland it cannot, since the keyboard may not exist yet.
func (h host) rehearse(ctx context.Context, p plan) error {
	if !h.onX11() {
		return nil
	}
	k, err := h.Keyboard(ctx, keyboardName)
	if err != nil {
		return err
	}
	l, err := h.layout(ctx, k)
	if err != nil {
		return err
	}
	defer l.Close()
	_, err = p(l)
	return err
}

// prepare follows a plan on the layout that our own keyboard has, and returns that keyboard's state too.
func (h *hand) prepare(ctx context.Context, p plan) (k compositor.Keyboard, steps [][]layout.Stroke, err error) {
	if err := await(ctx, adoptionTimeout, compositor.ErrNoDevice, func() (err error) {
		k, err = h.Keyboard(ctx, keyboardName)
		return err
	}); err != nil {
		return k, nil, err
	}
	if err := h.StopRepeats(ctx, keyboardName); err != nil {
		return k, nil, err
	}
	var l *layout.Layout
	if h.onX11() || k.Names != (compositor.RuleNames{}) {
		l, err = h.layout(ctx, k)
	}
	if !h.onX11() && l == nil {
		l, err = h.servedLayout(ctx, k)
	}
	if err != nil {
		return k, nil, err
	}
	defer l.Close()
	steps, err = p(l)
	return k, steps, err
}

// servedLayout makes our keyboard the last one used, with a key that means nothing, so that its keymap is served.
func (h *hand) servedLayout(ctx context.Context, k compositor.Keyboard) (l *layout.Layout, err error) {
	k.Names = compositor.RuleNames{}
	if err := h.takesInput(ctx); err != nil {
		return nil, err
	}
	if err := cmp.Or(h.pressKeys(layout.Stroke{uinput.KeyUnknown}), delay.For(ctx, handOver)); err != nil {
		return nil, err
	}
	err = await(ctx, settleTimeout, layout.ErrOtherKeymap, func() (err error) {
		l, err = h.layout(ctx, k)
		return err
	})
	return l, err
}

func (h host) hasFocus(ctx context.Context, w compositor.Window) error {
	now, err := compositor.Again(ctx, h, w)
	if err == nil && !now.Focused {
		return errFocusMoved
	}
	return err
}

// focus gives a window the keyboard, which ours may have from the person's approval.
func (h host) focus(ctx context.Context, w compositor.Window) error {
	if err := h.hasFocus(ctx, w); !errors.Is(err, errFocusMoved) {
		return err
	}
	if err := h.Focus(ctx, w); err != nil {
		return err
	}
	return await(ctx, settleTimeout, errFocusMoved, func() error { return h.hasFocus(ctx, w) })
}

// enter sends each step only while the window has the focus and the keys mean what they did, and returns how many
// it sent. A step is never cut short, since a dead key would change the person's next letter.
func (h *hand) enter(ctx context.Context, w compositor.Window, p plan) (sent int, err error) {
	keyboard, steps, err := h.prepare(ctx, p)
	if err == nil {
		err = h.uncovered(ctx)
	}
	if err == nil {
		err = h.focus(ctx, w)
	}
	for err == nil && sent < len(steps) {
		err = h.mayStrike(ctx, w, keyboard)
		if err != nil {
			break
		}
		err = h.pressKeys(steps[sent]...)
		if err == nil {
			sent++
		}
	}
	return sent, err
}

func (h host) mayStrike(ctx context.Context, w compositor.Window, planned compositor.Keyboard) error {
	if err := delay.For(ctx, keyInterval); err != nil {
		return err
	}
	if now, err := h.Keyboard(ctx, keyboardName); err != nil || now != planned {
		return cmp.Or(context.Cause(ctx), err, errLayoutChanged)
	}
	if err := h.takesInput(ctx); err != nil {
		return err
	}
	err := cmp.Or(h.hasFocus(ctx, w), h.uncovered(ctx))
	return cmp.Or(context.Cause(ctx), err)
}

// uncovered fails while something above the windows would get the keys, such as a prompt for a password.
func (h host) uncovered(ctx context.Context) error {
	name, open, err := h.Overlay(ctx)
	if open {
		return fmt.Errorf("A menu or prompt (%.60q) is open above the windows and would get the keys. "+
			"Ask the person to close it.", name)
	}
	return err
}
