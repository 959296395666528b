// Package computer is the Bot Computer: one private, headless Sway with a Screen for each Bot, and one seat and
// one browser that they share.
package computer

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"omacrew/resources/i18n"
)

// Config says where the Bot Computer lives.
type Config struct {
	// RuntimeDir holds the sockets, so its path must be short. It is made private on first need.
	RuntimeDir string
	// ProfileDir is the lasting HOME of the Bot Computer, with the browser's profile inside.
	ProfileDir string
	// Workspace is the Shared Workspace, the working folder of apps.
	Workspace string
	// Path is the PATH for Sway and apps. The rest of their environment is built from nothing.
	Path string
	// Changed, if set, is told that a Bot's Screen has appeared or gone. It is called on any goroutine with no
	// lock held, and must not call Close.
	Changed func(bot string)
}

// Computer is the Bot Computer. Its methods are safe for concurrent use. Those that need Sway start it, again if
// it has died, and return a [*StartError] if that fails.
type Computer struct {
	config   Config
	life     *lifetime
	starting *semaphore.Weighted
	current  atomic.Pointer[desktop]
}

// New starts nothing. The caller must call [Computer.Close].
func New(config Config) *Computer {
	if config.Changed == nil {
		config.Changed = func(string) {}
	}
	return &Computer{config: config, life: newLifetime(context.Background()), starting: semaphore.NewWeighted(1)}
}

// Close stops every app, the browser and Sway, and waits for them. Calls fail from then on.
func (c *Computer) Close() {
	c.life.end(i18n.Errorf("The Bot Computer has been shut down."))
	c.life.wait()
}

// Display is the absolute path of the Wayland socket, whether or not Sway is running.
func (c *Computer) Display() string { return c.config.runtimeFile(waylandSocket) }

// HasScreen reports whether a Bot has a Screen now. It never waits for Sway.
func (c *Computer) HasScreen(bot string) bool {
	d := c.current.Load()
	return d != nil && d.screenOf(bot) != nil && !d.life.ended()
}

// Release ends a Bot's apps, windows and viewers, and frees its Screen.
func (c *Computer) Release(bot string) {
	if d := c.current.Load(); d != nil && d.release(bot) {
		c.config.Changed(bot)
	}
}

// Screenshot returns a full-size PNG of a Bot's Screen as it is now.
func (c *Computer) Screenshot(ctx context.Context, bot string) (png []byte, err error) {
	err = c.onScreen(ctx, bot, func(ctx context.Context, s *screen) error {
		png, err = s.output.PNG(ctx)
		return err
	})
	return png, err
}

// onScreen runs work on a Bot's Screen, which it provisions if need be. The context given to work also ends
// with the Screen, and the Screen is not taken apart until work has returned.
func (c *Computer) onScreen(ctx context.Context, bot string, work func(context.Context, *screen) error) error {
	d, err := c.desktop(ctx)
	if err != nil {
		return err
	}
	s, err := d.provide(bot)
	if err != nil {
		return d.explain(err)
	}
	return s.life.run(ctx, func(ctx context.Context) error { return d.explain(work(ctx, s)) })
}

// desktop returns the running desktop, and starts one if there is none.
func (c *Computer) desktop(ctx context.Context) (d *desktop, err error) {
	err = c.life.run(ctx, func(ctx context.Context) error {
		if c.starting.Acquire(ctx, 1) != nil {
			return context.Cause(ctx)
		}
		defer c.starting.Release(1)
		if d = c.current.Load(); d != nil {
			if !d.life.ended() {
				return nil
			}
			<-d.stopped // its sockets have the names that the next will use
		}
		if d, err = startDesktop(ctx, c.life.ctx, c.config); err != nil {
			return err
		}
		c.current.Store(d)
		c.life.spawn(d.supervise)
		return nil
	})
	return d, err
}
