// Package computer is the Bot Computer: one private, headless Sway with a Screen for each Bot, and one seat and
// one browser that they share. A Bot works its Screen through [Computer.Use], on which package act builds its batches.
package computer

import (
	"context"
	"errors"
	"image"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"omacrew/computer/outline"
	"omacrew/resources/i18n"
	"omacrew/store/setting"
)

// Config says where the Bot Computer lives, and whom it tells what. Each function may be nil. They are called on
// any goroutine with no lock held, and must not call Close.
type Config struct {
	// RuntimeDir holds the sockets, so its path must be short. It is made private on first need.
	RuntimeDir string
	// ProfileDir is the lasting HOME of the Bot Computer, with the browser's profile inside.
	ProfileDir string
	// Workspace is the Shared Workspace, the working folder of apps.
	Workspace string
	// Path is the PATH for Sway and apps. The rest of their environment is built from nothing.
	Path   string
	Limits Limits
	// Bots may be nil, for full access and the shared browser profile.
	Bots Bots
	// Passwords may be nil, for none.
	Passwords Passwords

	// Changed is told that a Bot's Screen has appeared or gone, and StateChanged that the rest of its [State] has
	// changed.
	Changed, StateChanged func(bot string)
	// Wake is given the words for a Thread that was turned away, once it can go on.
	Wake func(thread, text string)
	// HandedBack is told that the person is done with a Bot's Screen. It is not told when they only cease to hold it.
	HandedBack func(bot string)
	// Remind is told that the person seems to have forgotten a takeover, while a Thread waits for it to end. The
	// function that it returns is called when that is no longer so.
	Remind func(controlled, waitingThread string) (withdraw func())
}

func (c Config) withDefaults() Config {
	for _, tell := range []*func(string){&c.Changed, &c.StateChanged, &c.HandedBack} {
		if *tell == nil {
			*tell = func(string) {}
		}
	}
	if c.Wake == nil {
		c.Wake = func(string, string) {}
	}
	if c.Remind == nil {
		c.Remind = func(string, string) func() { return func() {} }
	}
	if c.Bots == nil {
		c.Bots = unconfined{}
	}
	if c.Passwords == nil {
		c.Passwords = noPasswords{}
	}
	c.Limits = c.Limits.withDefaults()
	return c
}

// Computer is the Bot Computer. Its methods are safe for concurrent use. Those that need Sway start it, again if
// it has died, and return a [*StartError] if that fails.
type Computer struct {
	config   Config
	settings atomic.Pointer[Settings]
	life     *lifetime
	starting *semaphore.Weighted
	current  atomic.Pointer[desktop]
	seat     *line
	numbers  outline.Numbers
	// serveDisplay listens on the first call.
	serveDisplay func() error

	// mu is never held across a call.
	mu      sync.Mutex
	turns   map[Caller]*turn
	lines   map[string]*line // by Bot
	calls   []*Call
	control *Control
}

// New starts nothing. The caller must call [Computer.Close].
func New(config Config) *Computer {
	c := &Computer{
		config: config.withDefaults(), life: newLifetime(context.Background()), starting: semaphore.NewWeighted(1),
		turns: map[Caller]*turn{}, lines: map[string]*line{},
	}
	c.serveDisplay = sync.OnceValue(c.listen)
	defaults := setting.Defaults()
	c.Configure(Settings{Size: image.Pt(defaults.ScreenWidth, defaults.ScreenHeight), MaxScreens: defaults.MaxScreens})
	c.seat = c.newLine(i18n.T("The keyboard and the pointer are free again. Look at your Screen, and carry on."))
	return c
}

// Close stops every app, the browser and Sway, and waits for them. Calls fail from then on.
func (c *Computer) Close() {
	c.life.end(i18n.Errorf("The Bot Computer has been shut down."))
	c.life.wait()
}

// State is how things stand for one Bot.
type State struct {
	Bot string
	// Size is zero while the Bot has no Screen.
	Size image.Point
	// Controlled means that the person has taken control of the Screen.
	Controlled bool
	// Waiting lists the Threads that wait for the seat or for the Screen. A call outside any Thread counts as "".
	Waiting []string
}

// State never waits for Sway.
func (c *Computer) State(bot string) State {
	state := State{Bot: bot}
	if s := c.liveScreen(bot); s != nil {
		state.Size = s.output.Size()
	}
	c.mu.Lock()
	state.Controlled = c.control != nil && c.control.bot == bot
	lines := []*line{c.seat, c.lines[bot]}
	c.mu.Unlock()
	for _, l := range lines {
		if l == nil {
			continue
		}
		for _, caller := range l.crowd().callers {
			if caller.Bot == bot {
				state.Waiting = append(state.Waiting, caller.Thread)
			}
		}
	}
	return state
}

func (c *Computer) isControlled(bot string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.control != nil && c.control.bot == bot
}

// Screens gives the State of each Bot that has a Screen. It never waits for Sway.
func (c *Computer) Screens() (states []State) {
	if d := c.current.Load(); d != nil && !d.life.ended() {
		for _, s := range d.allScreens() {
			states = append(states, c.State(s.bot))
		}
	}
	slices.SortFunc(states, func(a, b State) int { return strings.Compare(a.Bot, b.Bot) })
	return states
}

// ScreenSize returns the size of a Bot's Screen, or the size that a new one would get. It never waits for Sway.
func (c *Computer) ScreenSize(bot string) image.Point {
	if s := c.liveScreen(bot); s != nil {
		return s.output.Size()
	}
	return c.settings.Load().Size
}

// HasScreen reports whether a Bot has a Screen now. It never waits for Sway.
func (c *Computer) HasScreen(bot string) bool { return c.liveScreen(bot) != nil }

func (c *Computer) liveScreen(bot string) *screen {
	if d := c.current.Load(); d != nil && !d.life.ended() {
		return d.screenOf(bot)
	}
	return nil
}

// Release ends a Bot's apps, windows and viewers, and frees its Screen. Sway stops after the last.
func (c *Computer) Release(bot string) {
	if s := c.liveScreen(bot); s != nil {
		s.life.end(errReleased())
		<-s.gone
	}
}

// Screenshot returns a full-size PNG of a Bot's Screen as it is now. It is for the person, so a takeover does not
// stop it.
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
	for {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		d, err := c.desktop(ctx)
		if err != nil {
			return err
		}
		s, err := d.provide(bot)
		switch {
		case errors.Is(err, errLastScreenGone):
			continue
		case err != nil:
			return d.explain(err)
		case !s.enter():
			<-s.gone // it is on its way out, and the next round gets a new one
			continue
		}
		defer s.leave()
		return s.life.run(ctx, func(ctx context.Context) error { return d.explain(work(ctx, s)) })
	}
}

// desktop returns the running desktop, and starts one if there is none.
func (c *Computer) desktop(ctx context.Context) (d *desktop, err error) {
	err = c.life.run(ctx, func(ctx context.Context) error {
		if c.starting.Acquire(ctx, 1) != nil {
			return context.Cause(ctx)
		}
		defer c.starting.Release(1)
		d = c.current.Load()
		if d != nil {
			if !d.life.ended() {
				return nil
			}
			<-d.stopped // its sockets have the names that the next will use
		}
		if err := c.checkRoom(0); err != nil {
			return err
		}
		if err := c.serveDisplay(); err != nil {
			return swayProgram.startError(ctx, err, "")
		}
		d, err = startDesktop(ctx, c)
		if err != nil {
			return err
		}
		c.current.Store(d)
		c.life.spawn(d.supervise)
		return nil
	})
	return d, err
}
