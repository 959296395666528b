package wayland

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"golang.org/x/sys/unix"
)

const (
	shmCreatePool    = 0
	poolCreateBuffer = 0
	poolDestroy      = 1
	bufferDestroy    = 0

	screencopyCaptureOutput = 0
	screencopyDestroy       = 2

	frameCopy           = 0
	frameDestroy        = 1
	frameCopyWithDamage = 2

	frameBuffer = 0
	frameFlags  = 1
	frameReady  = 2
	frameFailed = 3
	frameDamage = 4

	upsideDownFlag = 1
)

// caretWidth is the widest change that is taken for a blinking caret.
const caretWidth = 3

var errQuiet = errors.New("nothing changed")

// PNG captures the output as it is now.
func (o *Output) PNG(ctx context.Context) ([]byte, error) {
	cam, err := o.newCamera()
	if err != nil {
		return nil, err
	}
	defer cam.close()
	f, err := cam.shoot(ctx, frameCopy)
	if err != nil {
		return nil, err
	}
	return picture{layout: cam.layout, pixels: cam.pixels, upsideDown: f.upsideDown}.png()
}

// Settle waits until nothing but a caret has changed on the output for the quiet period. It reports false if
// that has not happened within limit.
func (o *Output) Settle(ctx context.Context, quiet, limit time.Duration) (settled bool, err error) {
	cam, err := o.newCamera()
	if err != nil {
		return false, err
	}
	defer cam.close()
	// A camera's first frame comes at once. Waiting for it keeps a busy compositor from passing for a quiet one.
	if _, err := cam.shoot(ctx, frameCopyWithDamage); err != nil {
		return false, err
	}
	for deadline := time.Now().Add(limit); time.Now().Before(deadline); {
		if changed, err := cam.awaitChange(ctx, quiet); !changed {
			return err == nil, err
		}
	}
	return false, nil
}

// camera copies frames of one output into a buffer of its own. The compositor keeps account of damage for each
// binding of screencopy, so cameras do not disturb each other, and an output that nobody captures costs no memory.
type camera struct {
	output     *Output
	screencopy object
	buffer     object
	layout     layout
	pixels     []byte
}

func (o *Output) newCamera() (*camera, error) {
	screencopy, err := o.conn.bindOnly(screencopyProtocol)
	return &camera{output: o, screencopy: screencopy}, err
}

func (cam *camera) close() {
	cam.dropBuffer()
	cam.output.conn.send(request(cam.screencopy, screencopyDestroy))
}

func (cam *camera) awaitChange(ctx context.Context, within time.Duration) (bool, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, within, errQuiet)
	defer cancel()
	for {
		f, err := cam.shoot(ctx, frameCopyWithDamage)
		switch {
		case errors.Is(err, errQuiet):
			return false, nil
		case err != nil:
			return false, err
		case f.damage.Dx() > caretWidth:
			return true, nil
		}
	}
}

// frame collects the events of one capture. Its layout may be read after offered, and the rest after finished.
type frame struct {
	offered, finished chan struct{}
	layout            layout
	damage            image.Rectangle
	upsideDown, ready bool
}

func (f *frame) onEvent(opcode uint16, args *arguments) {
	switch opcode {
	case frameBuffer:
		f.layout = layout{format: args.word(), width: int(args.word()), height: int(args.word()), stride: int(args.word())}
		signal(f.offered)
	case frameFlags:
		f.upsideDown = args.word()&upsideDownFlag != 0
	case frameDamage:
		corner, size := image.Pt(int(args.word()), int(args.word())), image.Pt(int(args.word()), int(args.word()))
		f.damage = f.damage.Union(image.Rectangle{corner, corner.Add(size)})
	case frameReady, frameFailed:
		f.ready = opcode == frameReady
		signal(f.offered)
		signal(f.finished)
	}
}

func (cam *camera) shoot(ctx context.Context, copyOpcode uint16) (*frame, error) {
	c := cam.output.conn
	f := &frame{offered: make(chan struct{}, 1), finished: make(chan struct{}, 1)}
	id := c.create(f.onEvent, func(id uint32) message {
		const withoutCursor = 0
		return request(cam.screencopy, screencopyCaptureOutput, id, withoutCursor, uint32(cam.output.id))
	})
	defer c.send(request(id, frameDestroy))
	if err := c.await(ctx, f.offered); err != nil {
		return nil, err
	}
	if f.layout != (layout{}) {
		if err := cam.fitBuffer(f.layout); err != nil {
			return nil, err
		}
		c.send(request(id, copyOpcode, uint32(cam.buffer)))
	}
	if err := c.await(ctx, f.finished); err != nil {
		return nil, err
	}
	if !f.ready {
		return nil, errors.New("the compositor could not capture the output")
	}
	return f, nil
}

func (cam *camera) fitBuffer(l layout) error {
	if l == cam.layout {
		return nil
	}
	cam.dropBuffer()
	pixels, fd, err := sharedMemory(l.stride * l.height)
	if err != nil {
		return fmt.Errorf("capture: %w", err)
	}
	defer unix.Close(fd)
	c := cam.output.conn
	pool := c.create(nil, func(id uint32) message { return request(c.registry.shm, shmCreatePool, id, uint32(len(pixels))) }, fd)
	cam.layout, cam.pixels = l, pixels
	cam.buffer = c.create(nil, func(id uint32) message {
		return request(pool, poolCreateBuffer, id, 0, uint32(l.width), uint32(l.height), uint32(l.stride), l.format)
	})
	c.send(request(pool, poolDestroy))
	return nil
}

func (cam *camera) dropBuffer() {
	if cam.pixels != nil {
		cam.output.conn.send(request(cam.buffer, bufferDestroy))
		_ = unix.Munmap(cam.pixels) // fails only for memory that is not mapped
		cam.layout, cam.pixels = layout{}, nil
	}
}
