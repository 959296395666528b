package computer

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"omacrew/computer/browser"
	"omacrew/computer/sway"
)

// shownChromium returns the running browser if it has a window on the Screen.
func (s *screen) shownChromium() *chromium {
	c := s.runningChromium()
	if c == nil {
		return nil
	}
	s.desktop.arranging.Lock()
	defer s.desktop.arranging.Unlock()
	for _, pair := range c.pairs {
		if s.desktop.routes.owners[pair.window] == s {
			return c
		}
	}
	return nil
}

// OpenBrowser shows the browser on a Bot's Screen, for the person to sign in with. It loads address unless that is
// empty, and a takeover does not stop it. The Thread is empty unless one of the Bot's has asked.
func (c *Computer) OpenBrowser(ctx context.Context, bot, thread, address string) (err error) {
	if address != "" {
		address, err = browser.Address(address)
		if err != nil {
			return err
		}
	}
	return c.onScreen(ctx, bot, func(ctx context.Context, s *screen) error {
		s.usedBy(thread)
		return s.openURL(ctx, address)
	})
}

// openURL raises the Screen's browser window, which it opens if there is none, and loads any address there.
func (s *screen) openURL(ctx context.Context, address string) error {
	c, err := s.needChromium(ctx)
	if err != nil {
		return err
	}
	page, err := s.raiseBrowser(ctx, c)
	if err == nil && page == "" {
		page, err = s.openBrowserWindow(ctx, c)
	}
	if err != nil || address == "" {
		return err
	}
	tab, err := c.Tab(ctx, page)
	if err != nil {
		return err
	}
	return tab.Navigate(ctx, address)
}

// raiseBrowser raises the Screen's oldest browser window, since later ones are mostly popups, and returns the
// page that it shows. That is empty if there is no such window.
func (s *screen) raiseBrowser(ctx context.Context, c *chromium) (browser.PageID, error) {
	windows, err := s.windows()
	if err != nil {
		return "", err
	}
	for _, w := range windows {
		page, err := s.pageShownIn(ctx, c, w)
		if err != nil {
			return "", err
		}
		if page != "" {
			return page, s.bringForward(w.ID)
		}
	}
	return "", nil
}

// pageShownIn returns the front tab's page, or nothing for a window without pages. Chromium does not say which
// tab is in front, but titles the window after it.
func (s *screen) pageShownIn(ctx context.Context, c *chromium, w sway.Window) (browser.PageID, error) {
	if w.ID == 0 || !c.Owns(w.Pid) {
		return "", nil
	}
	pages, err := c.Pages(ctx)
	s.desktop.arranging.Lock()
	defer s.desktop.arranging.Unlock()
	var shown browser.PageID
	var matched int
	for _, page := range pages {
		if c.pairs[page.Window].window != w.ID {
			continue
		}
		if strings.HasPrefix(w.Title, page.Title) && len(page.Title) > matched {
			shown, matched = page.ID, len(page.Title)
		} else if shown == "" {
			shown = page.ID
		}
	}
	return shown, err
}

func (s *screen) openBrowserWindow(ctx context.Context, c *chromium) (page browser.PageID, err error) {
	d := s.desktop
	// Routing must not see the window before it is known who asked for it, even if the caller has given up by then.
	if err := d.arrange(func() error {
		page, err = c.OpenWindow(d.life.ctx)
		if err == nil {
			c.requested[page] = s
		}
		return err
	}); err != nil {
		return "", err
	}

	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watcher.Go(func() {
		select {
		case <-c.Done():
			cancel(browser.ErrStopped)
		case <-time.After(startLimit):
			cancel(errors.New("Chromium opened no window"))
		case <-ctx.Done():
		}
	})
	return page, d.awaitRoutes(ctx, func() bool { return c.requested[page] == nil })
}

// awaitPage waits for the page in the focused window, if there is one, and returns a remark if it is not ready.
func (s *screen) awaitPage(ctx context.Context) (remark string, err error) {
	c := s.runningChromium()
	if c == nil {
		return "", nil
	}
	w, err := s.focusedWindow()
	if err != nil {
		return "", err
	}
	page, err := s.pageShownIn(ctx, c, w)
	if err != nil || page == "" {
		return "", err
	}
	tab, err := c.Tab(ctx, page)
	if errors.Is(err, browser.ErrPageClosed) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	readiness, err := tab.AwaitReady(ctx)
	switch readiness {
	case browser.StillLoading:
		remark = "The page is still loading."
	case browser.ShowingDialog:
		remark = "The page is showing a dialog."
	case browser.Ready:
	}
	return remark, err
}
