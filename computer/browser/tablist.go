package browser

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"omacrew/computer/delay"
)

// arrivalLimit is how long a new page may take to be listed as its Bot's.
const arrivalLimit = 8 * time.Second

// tabList follows a Bot's pages, and knows which is current.
type tabList struct {
	browser *Browser
	owner   Owner
	batch   *batch
	// closed is told of each tab that has gone.
	closed func(*Tab)

	all        []*ownTab
	current    *ownTab // nil only when there are no tabs
	lastNumber int
}

// ownTab is one of a Bot's pages.
type ownTab struct {
	*Tab
	Page
	number int
	// cameFrom is the tab to return to when this one closes.
	cameFrom *ownTab
	// awaited is the last page opened by this one that has been waited for.
	awaited PageID
}

func (t *ownTab) String() string {
	return fmt.Sprintf("%d: %s %s", t.number, quote(t.Title), quote(t.URL))
}

func (l *tabList) tabOf(page PageID) *ownTab {
	if i := slices.IndexFunc(l.all, func(t *ownTab) bool { return t.ID == page }); i >= 0 {
		return l.all[i]
	}
	return nil
}

// numbered takes 0 for the current tab.
func (l *tabList) numbered(number int) (*ownTab, error) {
	for _, t := range l.all {
		if t.number == number || number == 0 && t == l.current {
			return t, nil
		}
	}
	return nil, errors.New("there is no such tab; tabs lists them")
}

// syncTabs brings the list up to date with the Owner's. A page that the current one opened becomes current.
func (l *tabList) syncTabs(ctx context.Context) error {
	pages, err := l.owner.Pages(ctx)
	if err != nil {
		return err
	}
	next, first := l.current, len(l.all) == 0
	var present []*ownTab
	for _, page := range pages {
		tab, err := l.browser.Tab(ctx, page.ID)
		if errors.Is(err, ErrPageClosed) {
			continue
		} else if err != nil {
			return err
		}
		t := l.tabOf(page.ID)
		if t == nil {
			l.lastNumber++
			state, _ := tab.watch()
			t = &ownTab{
				Tab:      tab,
				Page:     page,
				number:   l.lastNumber,
				cameFrom: l.tabOf(page.Opener),
				awaited:  state.opened,
			}
			l.all = append(l.all, t)
			if !first {
				l.batch.note("Tab %d has opened.", t.number)
			}
			if t.cameFrom != nil && t.cameFrom == l.current {
				next = t
			}
		}
		t.Page, present = page, append(present, t)
	}
	l.all = slices.DeleteFunc(l.all, func(t *ownTab) bool {
		if slices.Contains(present, t) {
			return false
		}
		l.batch.note("Tab %d has closed.", t.number)
		l.closed(t.Tab)
		return true
	})
	for next != nil && !slices.Contains(present, next) {
		next = next.cameFrom
	}
	if next == nil {
		next = inFront(ctx, present)
	}
	if next == l.current {
		return nil
	}
	return l.switchTo(ctx, next)
}

// inFront picks the tab that has the keys, or else the first that its window shows.
func inFront(ctx context.Context, tabs []*ownTab) (front *ownTab) {
	best := -1
	for _, t := range tabs {
		var rank int
		if len(tabs) > 1 { // one that does not answer ranks last
			_ = t.ask(
				ctx,
				time.Second,
				t.session,
				frameID(t.ID),
				evaluation{Expression: "document.hidden ? 0 : 1 + document.hasFocus()"},
				&rank,
			)
		}
		if rank > best {
			front, best = t, rank
		}
	}
	return front
}

// switchTo makes a tab, or none, current. The current one behaves as if it had the focus and were in view, whatever
// the compositor says.
func (l *tabList) switchTo(ctx context.Context, t *ownTab) error {
	const emulateFocus = "Emulation.setFocusEmulationEnabled"
	if l.current != nil && l.current != t {
		l.browser.pipe.send(l.current.session, emulateFocus, switchParams{false})
	}
	l.current = t
	if t == nil {
		return nil
	}
	t.observe(t.session)
	t.change(t.journal.beginAction)
	t.pipe.send(t.session, emulateFocus, switchParams{true})
	t.pipe.send(t.session, "Page.bringToFront", nil)
	l.owner.Raise(ctx, t.Page)
	return t.settle(ctx, t.topDocument())
}

// catchUp follows an action. A page that it opened takes a moment to be the Bot's.
func (l *tabList) catchUp(ctx context.Context) error {
	if err := l.browser.awaitNewPages(ctx); err != nil {
		return err
	}
	if t := l.current; t != nil {
		if state, _ := t.watch(); state.opened != t.awaited {
			t.awaited = state.opened
			return l.awaitListed(ctx, state.opened)
		}
	}
	return l.syncTabs(ctx)
}

func (l *tabList) awaitListed(ctx context.Context, page PageID) error {
	for deadline := time.Now().Add(arrivalLimit); ; {
		err := l.syncTabs(ctx)
		if err != nil || l.tabOf(page) != nil || l.browser.attached(page) == nil || time.Now().After(deadline) {
			return err
		}
		if err := delay.For(ctx, lookPause); err != nil {
			return err
		}
	}
}

func (l *tabList) listTabs() {
	l.batch.note("Open tabs: %d", len(l.all))
	for _, t := range l.all {
		if t == l.current {
			l.batch.note(" %v (current)", t)
		} else {
			l.batch.note(" %v", t)
		}
	}
}

func (l *tabList) openWindow(ctx context.Context) error {
	page, err := l.owner.OpenWindow(ctx)
	if err != nil {
		return err
	}
	return l.adopt(ctx, page)
}

func (l *tabList) adopt(ctx context.Context, page PageID) error {
	from := l.current
	if err := l.awaitListed(ctx, page); err != nil {
		return err
	}
	t := l.tabOf(page)
	if t == nil {
		return ErrPageClosed
	}
	t.cameFrom = from
	if t == l.current {
		return nil
	}
	return l.switchTo(ctx, t)
}

// openTabScript refuses in a popup, whose tabs Chromium puts in the last active window, which may be anyone's. It
// does the same with those that the protocol creates.
const openTabScript = `toolbar.visible && (open("about:blank", "_blank", "noopener"), true)`

// newTab opens a tab beside the current one, or a window where the page cannot do that.
func (l *tabList) newTab(ctx context.Context) error {
	if l.usable() != nil {
		return l.openWindow(ctx)
	}
	t := l.current
	before, _ := t.watch()
	var asked bool
	if t.ask(
		ctx, drawLimit, t.session, frameID(t.ID), evaluation{Expression: openTabScript, UserGesture: true}, &asked,
	) == nil &&
		asked {
		if err := t.awaitState(ctx, drawLimit, func(s tabState) bool { return s.opened != before.opened }); err != nil {
			return err
		}
	}
	if after, _ := t.watch(); after.opened != before.opened {
		t.awaited = after.opened
		return l.adopt(ctx, after.opened)
	}
	return l.openWindow(ctx)
}

func (l *tabList) closeTab(ctx context.Context, t *ownTab) error {
	if err := l.browser.ClosePage(ctx, t.ID); err != nil && !refused(err) {
		return err
	}
	return t.awaitState(ctx, arrivalLimit, func(s tabState) bool { return s.gone })
}

// usable says why the current tab would not answer a command, if that is known.
func (l *tabList) usable() error {
	if l.current == nil {
		return errNoPage
	}
	switch state, _ := l.current.watch(); {
	case state.gone:
		return ErrPageClosed
	case state.crashed:
		return errCrashed
	case state.dialog != nil:
		return errDialog
	case state.awaitingServer:
		return errSlowServer
	}
	return nil
}
