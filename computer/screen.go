package computer

import (
	"context"

	"omacrew/computer/wayland"
	"omacrew/resources/i18n"
)

// screen is one Bot's output and workspace. Its lifetime owns the apps and the WayVNC started for it.
type screen struct {
	bot     string
	desktop *desktop
	life    *lifetime
	head    head
	output  *wayland.Output
	pointer *wayland.Pointer // for the holder of the seat
	viewers viewers
}

func (d *desktop) screenOf(bot string) *screen {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.screens[bot]
}

// provide returns a Bot's Screen, and adds one if it has none.
func (d *desktop) provide(bot string) (*screen, error) {
	s, added := d.screenOf(bot), false
	if s != nil {
		return s, nil
	}
	err := d.arrange(func() (err error) {
		if s = d.screenOf(bot); s == nil {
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
		return work()
	})
}

// addScreen cannot be cancelled by its caller, as that would leave an output half made. The caller holds arranging.
func (d *desktop) addScreen(bot string) (*screen, error) {
	h, err := d.takeHead()
	if err != nil {
		return nil, err
	}
	s := &screen{bot: bot, desktop: d, head: h}
	if s.output, err = d.wayland.AwaitOutput(d.life.ctx, h.name, screenSize); err == nil {
		s.pointer, err = s.output.NewPointer(d.life.ctx)
	}
	if err != nil {
		d.fail(err) // there is no telling what outputs Sway has now
		return nil, context.Cause(d.life.ctx)
	}
	s.life = newLifetime(d.life.ctx)
	d.mu.Lock()
	defer d.mu.Unlock()
	d.screens[bot] = s
	return s, nil
}

// release reports whether it was the one to remove the Bot's Screen.
func (d *desktop) release(bot string) (removed bool) {
	s := d.screenOf(bot)
	if s == nil {
		return false
	}
	s.life.end(i18n.Errorf("This Screen has been released."))
	// WayVNC must be gone before its output is, or it would switch to another Bot's Screen.
	s.life.wait()
	_ = d.arrange(func() error { // a desktop that has ended takes its Screens with it
		if removed = d.screenOf(bot) == s; !removed {
			return nil
		}
		d.evict(s)
		s.pointer.Close()
		s.output.Close()
		d.returnHead(s.head)
		d.mu.Lock()
		defer d.mu.Unlock()
		delete(d.screens, bot)
		return nil
	})
	return removed
}
