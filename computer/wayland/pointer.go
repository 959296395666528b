package wayland

import (
	"context"
	"image"
)

const (
	pointersCreateWithOutput = 2

	pointerMotionAbsolute = 1
	pointerButton         = 2
	pointerFrame          = 4
	pointerAxisDiscrete   = 7
	pointerDestroy        = 8

	verticalAxis   = 0
	horizontalAxis = 1

	released = 0
	pressed  = 1

	// notchDistance is what libinput reports for one notch of a wheel, in 24.8 fixed point.
	notchDistance = 15 << 8
)

// Button is a pointer button, by its evdev code.
type Button uint32

// The buttons of a mouse.
const (
	LeftButton   Button = 0x110
	RightButton  Button = 0x111
	MiddleButton Button = 0x112
)

// Pointer is a virtual pointer confined to one output. Positions are that output's pixels.
type Pointer struct {
	output *Output
	id     object
}

// NewPointer adds a pointer to the seat. Close it before its output.
func (o *Output) NewPointer(ctx context.Context) (*Pointer, error) {
	c := o.conn
	p := &Pointer{output: o, id: c.create(nil, func(id uint32) message {
		return request(c.registry.pointers, pointersCreateWithOutput, uint32(c.registry.seat), uint32(o.id), id)
	})}
	if err := c.roundTrip(ctx); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close removes the pointer from the seat.
func (p *Pointer) Close() { p.output.conn.send(request(p.id, pointerDestroy)) }

// Click moves to a position and clicks there count times.
func (p *Pointer) Click(ctx context.Context, at image.Point, button Button, count int) error {
	c := p.output.conn
	events := []message{p.motion(at)}
	for range count {
		for _, state := range []uint32{pressed, released} {
			events = append(events, request(p.id, pointerButton, c.now(), uint32(button), state))
		}
	}
	return p.deliver(ctx, events)
}

// Scroll moves to a position and turns the wheel there. Positive notches go right and down.
func (p *Pointer) Scroll(ctx context.Context, at, notches image.Point) error {
	events := []message{p.motion(at)}
	for axis, turn := range []int{verticalAxis: notches.Y, horizontalAxis: notches.X} {
		if turn != 0 {
			events = append(events, request(p.id, pointerAxisDiscrete, p.output.conn.now(), uint32(axis), uint32(turn*notchDistance), uint32(turn)))
		}
	}
	return p.deliver(ctx, events)
}

func (p *Pointer) motion(to image.Point) message {
	size := p.output.size
	// A quarter of a pixel in, so that the compositor's floating point cannot round down to the pixel before.
	return request(p.id, pointerMotionAbsolute, p.output.conn.now(), uint32(4*to.X+1), uint32(4*to.Y+1), uint32(4*size.X), uint32(4*size.Y))
}

func (p *Pointer) deliver(ctx context.Context, events []message) error {
	var framed []message
	for _, event := range events {
		framed = append(framed, event, request(p.id, pointerFrame))
	}
	p.output.conn.send(framed...)
	return p.output.conn.roundTrip(ctx)
}
