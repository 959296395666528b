package computer

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"omacrew/computer/process"
	"omacrew/computer/wayland"
	"omacrew/resources/i18n"
)

var errLastScreenGone = errors.New("the last Screen has been released")

func errReleased() error { return i18n.Errorf("This Screen has been released.") }

// screen is one Bot's output and workspace. Its lifetime owns the apps and the WayVNC started for it.
type screen struct {
	bot     string
	desktop *desktop
	life    *lifetime
	gone    chan struct{} // closed once it has been taken apart
	head    head
	output  *wayland.Output
	pointer *wayland.Pointer // for the holder of the seat
	viewers viewers
	drivers drivers
	buses   *buses
	// profile is the folder of its browser's.
	profile string
	// connections counts those of its Bot's programs to the display.
	connections atomic.Int32
	// thread has last used it, and so decides which files its apps and pages reach.
	thread atomic.Pointer[string]

	// recheck tells the caretaker to look again.
	recheck chan struct{}
	// mu is held while the Screen is resized.
	mu sync.Mutex
	// users counts the calls, Turns and takeovers, which keep the Screen as it is. Apps only keep it in being.
	users, apps int
}

func (d *desktop) screenOf(bot string) *screen {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.screens[bot]
}

func (d *desktop) allScreens() []*screen {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Values(d.screens))
}

// provide returns a Bot's Screen, and adds one if it has none.
func (d *desktop) provide(bot string) (*screen, error) {
	s, added := d.screenOf(bot), false
	if s != nil {
		return s, nil
	}
	err := d.arrange(func() (err error) {
		s = d.screenOf(bot)
		if s == nil {
			s, err = d.addScreen(bot)
			added = err == nil
		}
		return err
	})
	if added {
		d.config.Changed(bot)
	}
	return s, err
}

// arrange runs work with arranging held, unless the desktop has ended.
func (d *desktop) arrange(work func() error) error {
	return d.life.run(d.life.ctx, func(context.Context) error {
		d.arranging.Lock()
		defer d.arranging.Unlock()
		if d.life.ended() {
			return context.Cause(d.life.ctx)
		}
		return work()
	})
}

// addScreen cannot be cancelled by its caller, as that would leave an output half made. The caller holds arranging.
func (d *desktop) addScreen(bot string) (*screen, error) {
	defer d.stopIfEmpty()
	if err := d.computer.checkRoom(len(d.allScreens())); err != nil {
		return nil, err
	}
	profile, err := d.config.Bots.BrowserProfile(bot)
	if err != nil {
		return nil, &StartError{Summary: err.Error()}
	}
	size := d.computer.settings.Load().Size
	h, err := d.takeHead(size)
	if err != nil {
		return nil, err
	}
	s := &screen{bot: bot, desktop: d, head: h, gone: make(chan struct{}), recheck: make(chan struct{}, 1)}
	s.profile = cmp.Or(profile, d.config.sharedProfile())
	s.buses = &buses{screen: s, sockets: d.config.socketsOf(bot), running: map[string]*process.Process{}}
	s.output, err = d.wayland.AwaitOutput(d.life.ctx, h.name, size)
	if err == nil {
		s.pointer, err = s.output.NewPointer(d.life.ctx)
	}
	if err != nil {
		d.fail(err) // there is no telling what outputs Sway has now
		return nil, context.Cause(d.life.ctx)
	}
	s.life, s.drivers.driving = newLifetime(d.life.ctx), semaphore.NewWeighted(1)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.screens[bot] = s
	d.life.spawn(s.takeCare)
	return s, nil
}

// stopIfEmpty is called with arranging held.
func (d *desktop) stopIfEmpty() {
	if len(d.allScreens()) == 0 {
		d.life.end(errLastScreenGone)
	}
}

// enter counts one more user, unless the Screen has ended with none. Each that succeeds needs a leave.
func (s *screen) enter() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.life.ended() && s.users == 0 {
		return false
	}
	s.users++
	return true
}

// usedBy notes a Thread, unless that is empty.
func (s *screen) usedBy(thread string) {
	if thread != "" {
		s.thread.Store(&thread)
	}
}

func (s *screen) lastThread() string { return *cmp.Or(s.thread.Load(), new("")) }

func (s *screen) leave() { s.count(&s.users, -1) }

func (s *screen) count(counter *int, more int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	*counter += more
	s.requestCheck()
}

func (s *screen) requestCheck() {
	select {
	case s.recheck <- struct{}{}:
	default:
	}
}

// takeCare keeps the Screen at the size of the settings, ends it when it has long been idle and empty, and takes it
// apart when it has ended.
func (s *screen) takeCare() {
	defer close(s.gone)
	for expired := false; !s.life.ended(); {
		var idle <-chan time.Time
		if s.tend(expired) {
			idle = time.After(s.desktop.config.Limits.Idle)
		}
		select {
		case <-s.recheck:
			expired = false
		case <-idle:
			expired = true
		case <-s.life.ctx.Done():
		}
	}
	// WayVNC must be gone before its output is, or it would switch to another Bot's Screen.
	s.life.wait()
	d := s.desktop
	if d.arrange(func() error { // a desktop that has ended takes its Screens with it
		d.evict(s)
		s.pointer.Close()
		s.output.Close()
		d.returnHead(s.head)
		d.mu.Lock()
		delete(d.screens, s.bot)
		d.mu.Unlock()
		d.stopIfEmpty()
		return nil
	}) == nil {
		s.closeOwnChromium()
		d.config.Changed(s.bot)
	}
}

// tend reports whether the Screen is idle and empty, and ends it if its time has expired too.
func (s *screen) tend(expired bool) (idle bool) {
	d, resized := s.desktop, false
	err := d.arrange(func() error {
		s.mu.Lock()
		defer s.mu.Unlock()
		idle = s.users == 0 && s.apps == 0 && len(d.routes.windowsOf(s)) == 0
		if idle && expired {
			s.life.end(errReleased())
			return nil
		}
		size := d.computer.settings.Load().Size
		resized = s.users == 0 && size != s.output.Size()
		if !resized {
			return nil
		}
		if err := d.placeHead(s.head, size); err != nil {
			return err
		}
		return s.output.AwaitSize(d.life.ctx, s.head.name, size)
	})
	if err != nil {
		d.fail(err)
	} else if resized {
		d.config.StateChanged(s.bot)
	}
	return idle
}
