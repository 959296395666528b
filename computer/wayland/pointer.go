package wayland

import (
	"cmp"
	"context"
	"image"
	"slices"
	"time"

	"omacrew/computer/delay"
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

	// A drag goes in steps, because apps begin one only after some movement, and look for its target as it moves.
	dragSteps = 12
	dragPause = 20 * time.Millisecond
)

// Button is a pointer button, by its evdev code.
type Button uint32

// The buttons of a mouse.
const (
	LeftButton    Button = 0x110
	RightButton   Button = 0x111
	MiddleButton  Button = 0x112
	BackButton    Button = 0x113
	ForwardButton Button = 0x114
)

// Pointer is a virtual pointer confined to one output. Positions are that output's pixels. It is not safe for
// concurrent use.
type Pointer struct {
	output *Output
	id     object
	down   []Button
}

// NewPointer adds a pointer to the seat. Close it before its output.
func (o *Output) NewPointer(ctx context.Context) (*Pointer, error) {
	c := o.conn
	p := &Pointer{output: o, id: c.create(nil, func(id uint32) message {
		return request(c.registry.pointers, pointersCreateWithOutput, uint32(c.registry.seat), uint32(o.id), id)
	})}
	if err := c.Sync(ctx); err != nil {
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

// Move moves to a position.
func (p *Pointer) Move(ctx context.Context, to image.Point) error {
	return p.deliver(ctx, []message{p.motion(to)})
}

// Press holds a button down until [Pointer.Release] or [Pointer.ReleaseAll].
func (p *Pointer) Press(ctx context.Context, button Button) error {
	if slices.Contains(p.down, button) {
		return nil
	}
	p.down = append(p.down, button)
	return p.deliver(ctx, []message{request(p.id, pointerButton, p.output.conn.now(), uint32(button), pressed)})
}

// Release lets go of a button, if it is down. It does so even if ctx has ended.
func (p *Pointer) Release(ctx context.Context, button Button) error {
	i := slices.Index(p.down, button)
	if i < 0 {
		return nil
	}
	p.down = slices.Delete(p.down, i, i+1)
	return p.deliver(
		context.WithoutCancel(ctx),
		[]message{request(p.id, pointerButton, p.output.conn.now(), uint32(button), released)},
	)
}

// ReleaseAll lets go of every button that is down.
func (p *Pointer) ReleaseAll(ctx context.Context) (err error) {
	for len(p.down) > 0 {
		err = p.Release(ctx, p.down[0])
	}
	return err
}

// Drag presses a button at one position and releases it at another.
func (p *Pointer) Drag(ctx context.Context, from, to image.Point, button Button) error {
	err := p.Move(ctx, from)
	if err == nil {
		err = p.Press(ctx, button)
	}
	// The last steps stay in place, for the app to take in what it is over.
	for step := 1; step <= dragSteps+3 && err == nil; step++ {
		err = delay.For(ctx, dragPause)
		if err == nil {
			err = p.Move(ctx, from.Add(to.Sub(from).Mul(min(step, dragSteps)).Div(dragSteps)))
		}
	}
	return cmp.Or(err, p.Release(ctx, button))
}

// Stroke holds a button down along straight lines through some points, of which there must be two or more.
func (p *Pointer) Stroke(ctx context.Context, points []image.Point, button Button) error {
	err := p.Move(ctx, points[0])
	if err == nil {
		err = p.Press(ctx, button)
	}
	// An app may draw only once a frame, and would cut the corners of a quicker stroke.
	for _, next := range append(points[1:len(points):len(points)], points[len(points)-1]) {
		if err == nil {
			err = delay.For(ctx, strokePause)
		}
		if err == nil {
			err = p.Move(ctx, next)
		}
	}
	return cmp.Or(err, p.Release(ctx, button))
}

const strokePause = 35 * time.Millisecond

// Scroll moves to a position and turns the wheel there. Positive notches go right and down.
func (p *Pointer) Scroll(ctx context.Context, at, notches image.Point) error {
	events := []message{p.motion(at)}
	for axis, turn := range []int{verticalAxis: notches.Y, horizontalAxis: notches.X} {
		if turn != 0 {
			events = append(
				events,
				request(
					p.id,
					pointerAxisDiscrete,
					p.output.conn.now(),
					uint32(axis),
					uint32(turn*notchDistance),
					uint32(turn),
				),
			)
		}
	}
	return p.deliver(ctx, events)
}

func (p *Pointer) motion(to image.Point) message {
	size := p.output.Size()
	// A quarter of a pixel in, so that the compositor's floating point cannot round down to the pixel before.
	return request(
		p.id,
		pointerMotionAbsolute,
		p.output.conn.now(),
		uint32(4*to.X+1),
		uint32(4*to.Y+1),
		uint32(4*size.X),
		uint32(4*size.Y),
	)
}

func (p *Pointer) deliver(ctx context.Context, events []message) error {
	var framed []message
	for _, event := range events {
		framed = append(framed, event, request(p.id, pointerFrame))
	}
	p.output.conn.send(framed...)
	return p.output.conn.Sync(ctx)
}
