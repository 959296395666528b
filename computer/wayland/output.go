package wayland

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"omacrew/computer/delay"
)

const (
	outputRelease = 0

	outputMode = 1
	outputName = 4
)

// outputRetry is how often to look for an output, which newer compositors set up some time after they agree to.
const outputRetry = 10 * time.Millisecond

// Output is one of the compositor's outputs.
type Output struct {
	conn *Conn
	id   object
	size atomic.Pointer[image.Point]
}

// AwaitOutput waits until the output with this name exists at this size. Do not remove an output meanwhile.
func (c *Conn) AwaitOutput(ctx context.Context, name string, size image.Point) (*Output, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, callLimit, fmt.Errorf("output %s did not appear", name))
	defer cancel()
	for {
		if err := c.Sync(ctx); err != nil {
			return nil, err
		}
		globals := c.registry.offering(outputProtocol)
		slices.Sort(globals)
		for _, global := range slices.Backward(globals) { // the one wanted is usually the newest
			output, found, err := c.describeOutput(ctx, global)
			if err != nil {
				return nil, err
			}
			if found == name && output.Size() == size {
				return output, nil
			}
			output.Close()
		}
		if err := delay.For(ctx, outputRetry); err != nil {
			return nil, err
		}
	}
}

func (c *Conn) describeOutput(ctx context.Context, global uint32) (*Output, string, error) {
	var name string
	var size image.Point
	output, named := &Output{conn: c}, make(chan struct{}, 1)
	output.id = c.bind(global, outputProtocol, func(opcode uint16, args *arguments) {
		switch {
		case name != "": // the name follows the mode, and later changes are of no interest
		case opcode == outputMode:
			args.word() // flags
			size = image.Pt(int(args.word()), int(args.word()))
		case opcode == outputName:
			name = args.string()
			signal(named)
		}
	})
	if err := c.await(ctx, named); err != nil {
		output.Close()
		return nil, "", err
	}
	output.size.Store(&size)
	return output, name, nil
}

// Size is the output's width and height.
func (o *Output) Size() image.Point { return *o.size.Load() }

// AwaitSize waits until the output has a size that the compositor has been told to give it.
func (o *Output) AwaitSize(ctx context.Context, name string, size image.Point) error {
	resized, err := o.conn.AwaitOutput(ctx, name, size)
	if err == nil {
		resized.Close()
		o.size.Store(&size)
	}
	return err
}

// Close lets go of the output, which must no longer be in use.
func (o *Output) Close() { o.conn.send(request(o.id, outputRelease)) }
