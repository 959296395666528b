package computer

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"omacrew/computer/process"
	"omacrew/computer/sway"
)

// holdWorkspace is where sway.conf sends new windows.
const holdWorkspace = "hold"

// routeRetry is how soon to look again at a window whose owner is still in doubt.
const routeRetry = 100 * time.Millisecond

// routes records whose windows are whose. It is guarded by arranging.
type routes struct {
	// owners has every window that was dealt with. One that outlived its Screen has a nil owner.
	owners  map[sway.WindowID]*screen
	toRaise []sway.WindowID
	// changed is closed and replaced whenever a window reaches a Screen, or closes.
	changed chan struct{}

	holder, lastHolder *screen // of the seat
}

func newRoutes() routes {
	return routes{owners: map[sway.WindowID]*screen{}, changed: make(chan struct{})}
}

func (r *routes) announce() {
	close(r.changed)
	r.changed = make(chan struct{})
}

func (d *desktop) watchWindows(changed chan<- struct{}) {
	for {
		if err := d.events.Next(); err != nil {
			d.fail(err)
			return
		}
		select {
		case changed <- struct{}{}:
		default:
		}
	}
}

func (d *desktop) routeWindows(changed <-chan struct{}) {
	var retry <-chan time.Time
	for {
		select {
		case <-d.life.ctx.Done():
			return
		case <-changed:
		case <-retry:
		}
		retry = nil
		var round routingRound
		if err := d.arrange(func() error { return d.route(&round) }); err != nil {
			d.fail(err)
		}
		if round.inDoubt {
			retry = time.After(routeRetry)
		}
		for _, bot := range round.newScreens {
			d.config.Changed(bot)
		}
	}
}

// routingRound is what is left to do after a look at the windows.
type routingRound struct {
	inDoubt    bool
	newScreens []string
}

// route sends each new window to its owner's Screen.
func (d *desktop) route(round *routingRound) error {
	windows, err := d.windows()
	if err != nil {
		return err
	}
	for id, owner := range d.routes.owners {
		if !slices.ContainsFunc(windows, func(w sway.Window) bool { return w.ID == id }) {
			delete(d.routes.owners, id)
			if owner != nil {
				owner.requestCheck()
				d.routes.announce()
			}
		}
	}
	for _, w := range windows {
		if _, known := d.routes.owners[w.ID]; known {
			continue
		}
		owner, err := d.findOwner(w, round)
		_, noRoom := errors.AsType[*StartError](err)
		switch {
		case noRoom:
			d.dismiss(w.ID)
		case err != nil:
			return err
		case owner == nil:
		case owner.life.ended():
			d.dismiss(w.ID)
		default:
			d.place(w, owner)
		}
	}
	return nil
}

// findOwner returns nil for a window that has to stay in the hold for now.
func (d *desktop) findOwner(w sway.Window, round *routingRound) (*screen, error) {
	if c := d.chromiumOf(w.Pid); c != nil {
		owner, decided := c.findOwner(d.life.ctx, w, d.routes.lastHolder)
		round.inDoubt = round.inDoubt || !decided
		return owner, nil
	}
	bot, _ := process.Owner(w.Pid)
	switch {
	case bot == "" && w.Pid > 0 && errors.Is(unix.Kill(w.Pid, 0), unix.ESRCH):
		return nil, nil // its app has died, and took with it whose it was
	case bot == browserOwner:
		return nil, nil // it is on its way out
	case bot == "":
		return d.routes.lastHolder, nil // such as an X11 window that names no process
	case d.screenOf(bot) != nil:
		return d.screenOf(bot), nil
	}
	// An Agent started it from its shell, before its Bot had a Screen.
	s, err := d.addScreen(bot)
	if err == nil {
		round.newScreens = append(round.newScreens, bot)
	}
	return s, err
}

func (d *desktop) place(w sway.Window, on *screen) {
	move := "move container to workspace " + on.head.workspace
	if w.Floating {
		move += ", move position center"
	}
	d.command(w.ID, move)
	// Raising closes any menu on another Screen, and a Screen's only window is in front without it.
	if (d.routes.holder == on || len(d.routes.windowsOf(on)) > 0) && !d.intrudes(w, on) {
		d.raise(w.ID, on)
	}
	d.routes.owners[w.ID] = on
	on.requestCheck()
	d.routes.announce()
}

// intrudes reports whether a new window would take the keys that the person is typing into another program. That
// cannot be said of the browser's, or of one that the person has started with [Computer.Exec].
func (d *desktop) intrudes(w sway.Window, on *screen) bool {
	if !d.computer.isControlled(on.bot) || !d.isRelayed(w.Pid) || d.chromiumOf(w.Pid) != nil {
		return false
	}
	focused, _ := on.focusedWindow() // a Sway that has gone ends the desktop
	return focused.ID != 0 && focused.Pid != w.Pid
}

// windowsOf lists a Screen's windows, oldest first.
func (r *routes) windowsOf(s *screen) (windows []sway.WindowID) {
	for id, owner := range r.owners {
		if owner == s {
			windows = append(windows, id)
		}
	}
	slices.Sort(windows)
	return windows
}

// evict closes a Screen's windows. The caller holds arranging.
func (d *desktop) evict(s *screen) {
	if c := s.runningChromium(); c != nil {
		c.closePages(d.life.ctx, s)
	}
	for _, id := range d.routes.windowsOf(s) {
		d.dismiss(id)
	}
	if d.routes.lastHolder == s {
		d.routes.lastHolder = nil
	}
}

// dismiss closes a window. One that refuses stays in the hold, where the next Bot to get its output cannot see it.
func (d *desktop) dismiss(window sway.WindowID) {
	d.command(window, "move container to workspace "+holdWorkspace)
	d.command(window, "kill")
	d.routes.owners[window] = nil
}

// awaitRoutes waits until wanted, which is called with arranging held, reports true.
func (d *desktop) awaitRoutes(ctx context.Context, wanted func() bool) error {
	for {
		d.arranging.Lock()
		done, changed := wanted(), d.routes.changed
		d.arranging.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
