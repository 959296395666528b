package browser

import (
	"context"
	_ "embed"
	"errors"
	"image"
	"time"

	"omacrew/computer/delay"
)

//go:embed scripts/aim.js
var aimScript string

const (
	// aimTries and aimPause give an element time to come to rest, or to be uncovered.
	aimTries = 8
	aimPause = 80 * time.Millisecond
)

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

func (p point) pixel() image.Point { return image.Pt(int(p.X), int(p.Y)) }

// aim is where a click reaches an element.
type aim struct {
	// At and Viewport are of the top frame.
	At, Viewport point
	// Scrolled says that the page may still be moving.
	Scrolled bool
	// local is in the outermost frame of the element's own process.
	local point
}

// aimOptions are the arguments of aim.js.
type aimOptions struct {
	Within *point `json:"within"`
	// Guard keeps a press that misses the element from doing anything. Loose takes the middle, whatever covers that.
	Guard bool `json:"guard"`
	Loose bool `json:"loose"`
}

// aim follows a point on the element out through the frames around it.
func (h *handle) aim(ctx context.Context, within aimOptions) (found aim, err error) {
	for each, local := h, true; ; {
		var step aim
		if err := each.run(ctx, aimScript, within, &step); err != nil {
			return aim{}, err
		}
		found.At, found.Viewport, found.Scrolled = step.At, step.Viewport, found.Scrolled || step.Scrolled
		local = local && each.session == h.session
		if local {
			found.local = step.At
		}
		if each.holder.document == nil {
			return found, nil
		}
		within = aimOptions{Within: &step.At, Loose: within.Loose}
		each, err = each.holder.hold(ctx)
		if err != nil {
			return aim{}, err
		}
	}
}

func (h *handle) steadyAim(ctx context.Context, options aimOptions) (aim, error) {
	for try := 1; ; try++ {
		found, err := h.aim(ctx, options)
		if _, objected := errors.AsType[*objection](err); try == aimTries || !objected && !found.Scrolled {
			return found, err
		}
		if err != nil && h.holder.document != nil {
			// Only this scrolls the frames around it to the element, and not merely to its frame.
			if err := h.tab.call(ctx, h.session, "DOM.scrollIntoViewIfNeeded", nodeParams{h.node}, nil); err != nil &&
				!refused(err) {
				return aim{}, err
			}
		}
		if err := delay.For(ctx, aimPause); err != nil {
			return aim{}, err
		}
	}
}

// pointAt moves the pointer until an element has come to rest under it.
func (h *handle) pointAt(ctx context.Context, options aimOptions) (aim, error) {
	found, err := h.steadyAim(ctx, aimOptions{})
	for range aimTries {
		if err != nil {
			return aim{}, err
		}
		at := found.local
		if err := h.tab.move(ctx, h.session, moveTo(at)); err != nil {
			return aim{}, err
		}
		found, err = h.steadyAim(ctx, options)
		if err == nil && found.local.pixel() == at.pixel() {
			return found, nil
		}
	}
	// It may only be in constant motion. Then the latest place is the best.
	return found, err
}
