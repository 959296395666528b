package browser

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// strayed reports a new page that has joined a window which has nothing to do with it. A popup has no room for
// tabs, so Chromium puts those that it opens in the last active window, which may be another Bot's.
func (b *Browser) strayed(ctx context.Context, page PageID, opener *Tab) bool {
	window, err := b.windowOf(ctx, page)
	if err != nil {
		return false
	}
	for ; opener != nil; opener = opener.opener {
		if theirs, err := b.windowOf(ctx, opener.page); err == nil && theirs == window {
			return false
		}
	}
	pages, _ := b.listPages(ctx) // none if Chromium has gone
	return slices.ContainsFunc(pages, func(other Page) bool { return other.Window == window && other.ID != page })
}

// replaceStray closes a page that has yet to run, and loads its address in a window of its own. Scripts cannot
// reach the opener from there. Errors mean that Chromium or the page has gone.
func (b *Browser) replaceStray(ctx context.Context, stray *Tab, address string) {
	defer func() { _ = b.ClosePage(ctx, stray.page) }()
	stray.change(func() { stray.state.strayed = true })
	if !strings.HasPrefix(address, "https://") && !strings.HasPrefix(address, "http://") {
		return
	}
	page, err := b.OpenWindow(ctx)
	if err != nil {
		return
	}
	t, err := b.Tab(ctx, page)
	if err != nil {
		return
	}
	t.change(func() { t.state.openedFor = stray.opener.page })
	stray.opener.change(func() { stray.opener.state.opened = page })
	// Page.navigate would count as typed by the person, and carry cookies that a link does not.
	literal, _ := json.Marshal(address) // a string always encodes
	_ = t.evaluate(ctx, "location.replace("+string(literal)+")")
}

// awaitNewPages returns once each new page is where it will stay.
func (b *Browser) awaitNewPages(ctx context.Context) error {
	b.mu.Lock()
	tabs := slices.Collect(maps.Values(b.tabs))
	b.mu.Unlock()
	for _, t := range tabs {
		select {
		case <-t.followed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}
