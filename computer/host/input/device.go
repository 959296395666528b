package input

import (
	"image"

	"omacrew/computer/host/input/layout"
)

// device sends raw events. It knows nothing of layouts, locks or what is down.
type device interface {
	// move takes a spot within the extent of all monitors.
	move(to spot, extent image.Rectangle) error
	button(b button, down bool) error
	// wheel turns by one notch. Positive is down or right.
	wheel(notch image.Point) error
	key(k layout.Key, down bool) error
	close()
}

// spot is in layout coordinates. On a scaled monitor, pixels lie between the whole numbers.
type spot struct{ x, y float64 }

// button has X11's numbers.
type button byte

const (
	leftButton button = iota + 1
	middleButton
	rightButton
)
