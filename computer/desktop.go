package computer

import (
	"context"
	"errors"
	"sync"

	"omacrew/computer/process"
	"omacrew/computer/sway"
	"omacrew/computer/wayland"
	"omacrew/resources/i18n"
)

// desktop is one run of Sway and everything that lives and dies with it.
type desktop struct {
	computer *Computer
	config   Config
	// x11Display is empty where XWayland is not to be had.
	x11Display string
	life       *lifetime
	stopped    chan struct{} // closed when all its processes are gone

	sway    *process.Process
	ipc     *sway.Client
	events  *sway.WindowEvents
	wayland *wayland.Conn

	// These are for the holder of the seat.
	keyboard  *wayland.Keyboard
	clipboard *wayland.Clipboard

	// arranging is held to add or remove a Screen, and to move or focus a window. It is held across calls to
	// Sway and Chromium.
	arranging sync.Mutex
	outputs   outputPool
	routes    routes

	startingChromium sync.Mutex
	// relayed maps the process id by which Sway knows a relayed program to that program's own.
	relayed sync.Map

	// mu is never held across a call.
	mu        sync.Mutex
	screens   map[string]*screen
	chromiums map[string]*chromium // by profile
}

// startDesktop gives up when ctx ends. The caller must run supervise.
func startDesktop(ctx context.Context, c *Computer) (*desktop, error) {
	d := &desktop{
		computer:  c,
		config:    c.config,
		stopped:   make(chan struct{}),
		routes:    newRoutes(),
		screens:   map[string]*screen{},
		chromiums: map[string]*chromium{},
	}
	if err := d.start(ctx); err != nil {
		d.stop()
		return nil, err
	}
	d.life = newLifetime(c.life.ctx)
	windowsChanged := make(chan struct{}, 1)
	d.life.spawn(func() { d.watchWindows(windowsChanged) })
	d.life.spawn(func() { d.routeWindows(windowsChanged) })
	return d, nil
}

func (d *desktop) start(ctx context.Context) (err error) {
	d.sway, d.x11Display, err = startSway(ctx, d.config)
	if err != nil {
		return err
	}
	if err := d.connect(ctx); err != nil {
		return swayProgram.startError(ctx, err, d.sway.Output())
	}
	return nil
}

func (d *desktop) connect(ctx context.Context) (err error) {
	d.ipc, err = sway.Dial(d.config.runtimeFile(swaySocket))
	if err != nil {
		return err
	}
	d.events, err = sway.WatchWindows(d.config.runtimeFile(swaySocket))
	if err != nil {
		return err
	}
	d.wayland, err = wayland.Dial(ctx, d.config.runtimeFile(waylandSocket))
	if err != nil {
		return err
	}
	d.keyboard, err = d.wayland.NewKeyboard(ctx)
	if err != nil {
		return err
	}
	d.clipboard, err = d.wayland.NewClipboard(ctx)
	return err
}

// supervise waits until the desktop ends or a part of it fails, and then stops all of it.
func (d *desktop) supervise() {
	select {
	case <-d.life.ctx.Done():
	case <-d.sway.Exited():
		d.fail(swayProgram.exitReason(d.sway))
	case <-d.ipc.Done():
		d.fail(d.ipc.Err())
	case <-d.wayland.Done():
		d.fail(d.wayland.Err())
	}
	d.disconnect() // so that nothing goes on waiting for a hung Sway
	d.life.wait()
	d.stop()
	close(d.stopped)
	for _, s := range d.allScreens() {
		d.config.Changed(s.bot)
	}
}

func (d *desktop) fail(cause error) {
	d.life.end(
		i18n.Errorf("The Bot Computer stopped (%w). Its windows are gone, and it starts afresh when next used.", cause),
	)
}

// explain replaces the error of a broken connection with what that means for the caller.
func (d *desktop) explain(err error) error {
	for _, broken := range []error{d.ipc.Err(), d.wayland.Err()} {
		if broken != nil && errors.Is(err, broken) {
			d.fail(broken)
			if stopped := context.Cause(d.life.ctx); !errors.Is(err, stopped) {
				return stopped
			}
		}
	}
	return err
}

func (d *desktop) disconnect() {
	if d.ipc != nil {
		d.ipc.Close()
	}
	if d.events != nil {
		d.events.Close()
	}
	if d.wayland != nil {
		d.wayland.Close()
	}
}

func (d *desktop) stop() {
	d.disconnect()
	if d.sway != nil {
		d.sway.Stop()
	}
}
