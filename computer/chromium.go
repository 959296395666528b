package computer

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"omacrew/computer/browser"
	"omacrew/computer/sandbox"
)

// browserOwner stands in for a Bot as the owner of Chromium's processes, since Bots may share those.
const browserOwner = "browser"

// chromium is one run of the browser on one profile.
type chromium struct {
	*browser.Browser
	pairing
	stopped chan struct{} // closed when its processes are gone
}

func (d *desktop) lastChromium(profile string) *chromium {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.chromiums[profile]
}

func (d *desktop) runningChromiums() []*chromium {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(
		slices.Collect(maps.Values(d.chromiums)),
		func(c *chromium) bool { return isClosed(c.Done()) },
	)
}

// chromiumOf returns the running browser that a process is part of, or nil.
func (d *desktop) chromiumOf(pid int) *chromium {
	for _, c := range d.runningChromiums() {
		if c.Owns(pid) {
			return c
		}
	}
	return nil
}

// runningChromium returns the browser on the Screen's profile, or nil.
func (s *screen) runningChromium() *chromium {
	if c := s.desktop.lastChromium(s.profile); c != nil && !isClosed(c.Done()) {
		return c
	}
	return nil
}

// needChromium is runningChromium, but starts one if there is none.
func (s *screen) needChromium(ctx context.Context) (c *chromium, err error) {
	d := s.desktop
	d.startingChromium.Lock()
	defer d.startingChromium.Unlock()
	c = d.lastChromium(s.profile)
	if c != nil {
		if !isClosed(c.Done()) {
			return c, nil
		}
		<-c.stopped // it still has the profile
	}
	err = d.life.run(ctx, func(ctx context.Context) error {
		c, err = d.startChromium(ctx, s.profile)
		return err
	})
	return c, err
}

func (d *desktop) startChromium(ctx context.Context, profile string) (*chromium, error) {
	box, err := d.config.browserSandbox(profile)
	if err != nil {
		return nil, chromiumProgram.startError(ctx, err, "")
	}
	b, err := browser.Start(ctx, browser.Config{
		Profile: profile,
		Env: append(
			d.config.environment(),
			"WAYLAND_DISPLAY="+d.config.Display(),
			"DBUS_SESSION_BUS_ADDRESS=disabled:",
			"NO_AT_BRIDGE=1",
		),
		Dir:       d.config.Workspace,
		Owner:     browserOwner,
		Sandbox:   box,
		OpenFile:  func(page browser.PageID, path string) (*os.File, error) { return d.openFor(profile, page, path) },
		CallLimit: d.config.Limits.Silence,
	})
	if err != nil {
		return nil, chromiumProgram.startError(ctx, err, "")
	}
	c := &chromium{Browser: b, pairing: newPairing(), stopped: make(chan struct{})}
	d.life.spawn(func() {
		defer close(c.stopped)
		select {
		case <-b.Done():
		case <-d.life.ctx.Done():
		}
		b.Close()
	})
	d.mu.Lock()
	defer d.mu.Unlock()
	d.chromiums[profile] = c
	return c, nil
}

// closeOwnChromium ends the browser on a profile of a Bot's own, unless another Screen is on that too.
func (s *screen) closeOwnChromium() {
	d := s.desktop
	d.startingChromium.Lock()
	defer d.startingChromium.Unlock()
	inUse := slices.ContainsFunc(
		d.allScreens(),
		func(other *screen) bool { return other != s && other.profile == s.profile },
	)
	if c := s.runningChromium(); c != nil && !inUse && s.profile != d.config.sharedProfile() {
		c.Close()
	}
}

func (c Config) sharedProfile() string { return filepath.Join(c.ProfileDir, "browser") }

// browserSandbox has only Chromium, its profile and the Shared Workspace. It is nil on a computer that cannot make one,
// where only Bots with full access run.
func (c Config) browserSandbox(profile string) (*sandbox.Box, error) {
	if sandbox.Check() != nil {
		return nil, nil //nolint:nilerr // see above
	}
	if err := os.MkdirAll(profile, 0o700); err != nil {
		return nil, err
	}
	box := sandbox.New(sandbox.Limits{})
	for _, dir := range filepath.SplitList(c.Path) {
		if program, err := exec.LookPath(filepath.Join(dir, browser.Program)); err == nil {
			box.ShowProgram(program)
			break
		}
	}
	renameChromium(box)
	// Whatever it saved in its HOME could be run by the apps outside that have the same.
	for _, folder := range []string{c.ProfileDir, c.RuntimeDir} {
		scratch, err := box.Place(folder)
		if err != nil {
			return nil, err
		}
		box.Scratch(scratch)
	}
	box.Show(c.Display())
	for _, settings := range []string{".config/chromium-flags.conf", ".local/share/fonts"} {
		box.Show(filepath.Join(c.ProfileDir, settings))
	}
	folders := []string{profile, c.Workspace}
	for _, certificates := range []string{".pki", ".local/share/pki"} {
		if _, err := os.Stat(filepath.Join(c.ProfileDir, certificates)); err == nil && profile == c.sharedProfile() {
			folders = append(folders, filepath.Join(c.ProfileDir, certificates))
		}
	}
	for _, folder := range folders {
		if _, err := box.Give(folder); err != nil {
			return nil, err
		}
	}
	return box, nil
}

// openFor opens a file that a page asks for, as the Bot on whose Screen the page is.
func (d *desktop) openFor(profile string, id browser.PageID, path string) (*os.File, error) {
	c := d.lastChromium(profile)
	if c == nil {
		return nil, os.ErrPermission
	}
	pages, err := c.Pages(d.life.ctx)
	if err != nil {
		return nil, err
	}
	index := slices.IndexFunc(pages, func(page browser.Page) bool { return page.ID == id })
	if index < 0 {
		return nil, os.ErrPermission
	}
	d.arranging.Lock()
	owner := c.ownerOf(pages[index], pages)
	d.arranging.Unlock()
	if owner == nil {
		return nil, os.ErrPermission
	}
	return owner.Open(path)
}

// Open opens a file as the Thread that has last used the Screen.
func (s *screen) Open(path string) (*os.File, error) {
	files, err := s.desktop.config.Bots.Files(s.bot, s.lastThread())
	if err != nil {
		return nil, err
	}
	return files.Open(path)
}
