package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	// LoadLimit is how long a page is waited for, from when it began to load.
	LoadLimit = 20 * time.Second
	// drawLimit is how long a loaded page is given to draw. A hidden or busy one never does.
	drawLimit = 3 * time.Second
)

// ErrPageClosed reports a page that closed before it could be attached to.
var ErrPageClosed = errors.New("the page has closed")

var errUnready = errors.New("the page is not ready")

// Tab follows and drives one page. It is safe for concurrent use.
type Tab struct {
	pipe    *pipe
	page    PageID
	session sessionID

	mu      sync.Mutex
	state   tabState
	changed chan struct{} // closed and replaced whenever state changes
}

type tabState struct {
	loadingSince time.Time // zero when the page is not loading
	dialog, gone bool
}

// Tab attaches to a page, or returns the Tab that already has.
func (b *Browser) Tab(ctx context.Context, page PageID) (*Tab, error) {
	b.attaching.Lock()
	defer b.attaching.Unlock()
	if t := b.attached(page); t != nil {
		return t, nil
	}
	var attached struct{ SessionID sessionID }
	if err := b.pipe.call(ctx, "", "Target.attachToTarget", struct {
		pageParams
		Flatten bool `json:"flatten"`
	}{pageParams{page}, true}, &attached); refused(err) {
		return nil, ErrPageClosed
	} else if err != nil {
		return nil, err
	}
	t := &Tab{pipe: b.pipe, page: page, session: attached.SessionID, changed: make(chan struct{})}
	b.mu.Lock()
	b.tabs[t.session] = t
	b.mu.Unlock()
	// A busy page answers late, but the command stays queued and takes effect then.
	return t, t.briefly(ctx, "Page.enable", nil)
}

func (b *Browser) attached(page PageID) *Tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.tabs {
		if t.page == page {
			return t
		}
	}
	return nil
}

func (b *Browser) onEvent(event incoming) {
	var params struct {
		FrameID   PageID // a page's main frame has the id of the page
		SessionID sessionID
	}
	if json.Unmarshal(event.Params, &params) != nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.tabs[event.Session]
	if event.Method == "Target.detachedFromTarget" {
		t = b.tabs[params.SessionID]
		delete(b.tabs, params.SessionID)
	}
	if t != nil {
		t.update(event.Method, params.FrameID == t.page)
	}
}

func (t *Tab) update(event string, mainFrame bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case event == "Page.frameStartedLoading" && mainFrame:
		t.state.loadingSince = time.Now()
	case event == "Page.frameStoppedLoading" && mainFrame:
		t.state.loadingSince = time.Time{}
	case event == "Page.javascriptDialogOpening":
		t.state.dialog = true
	case event == "Page.javascriptDialogClosed":
		t.state.dialog = false
	case event == "Target.detachedFromTarget":
		t.state.gone = true
	default:
		return
	}
	close(t.changed)
	t.changed = make(chan struct{})
}

func (t *Tab) watch() (tabState, <-chan struct{}) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state, t.changed
}

// Navigate begins to load an address, brings the tab to the front of its window and gives the page the window's
// keys. It fails if the address cannot be reached. Follow it with [Tab.AwaitReady].
func (t *Tab) Navigate(ctx context.Context, address string) error {
	if state, _ := t.watch(); state.dialog {
		err := t.briefly(ctx, "Page.handleJavaScriptDialog", struct {
			Accept bool `json:"accept"`
		}{false})
		if err == nil {
			err = t.awaitState(ctx, drawLimit, func(s tabState) bool { return !s.dialog })
		}
		if err != nil {
			return err
		}
	}
	var outcome struct {
		ErrorText  string
		IsDownload bool
	}
	err := t.callUnlessBlocked(ctx, LoadLimit, "Page.navigate", struct {
		URL string `json:"url"`
	}{address}, &outcome)
	switch {
	case err != nil:
		return err
	case outcome.ErrorText != "" && !outcome.IsDownload:
		return fmt.Errorf("the page did not load: %s", outcome.ErrorText)
	}
	return t.briefly(ctx, "Page.bringToFront", nil)
}

// Readiness is what a page was doing when [Tab.AwaitReady] returned.
type Readiness int

// A page that has closed counts as Ready.
const (
	Ready Readiness = iota
	StillLoading
	ShowingDialog
)

// AwaitReady waits until the page has loaded and drawn, so that input finds what it is aimed at.
func (t *Tab) AwaitReady(ctx context.Context) (Readiness, error) {
	loaded := func(s tabState) bool { return s.loadingSince.IsZero() || s.dialog || s.gone }
	// To draw, a page first handles the input that it has, which may set the next page loading.
	for range 2 {
		state, _ := t.watch()
		if err := t.awaitState(ctx, time.Until(state.loadingSince.Add(LoadLimit)), loaded); err != nil {
			return 0, err
		}
		if state, _ = t.watch(); state.loadingSince.IsZero() {
			if err := t.evaluate(ctx, `new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(() => drawn())))`); err != nil {
				return 0, err
			}
		}
		switch state, _ = t.watch(); {
		case state.dialog:
			return ShowingDialog, nil
		case loaded(state):
			return Ready, nil
		}
	}
	return StillLoading, nil
}

// MarkTitle puts mark before the page's title, and so before its window's. A page that is busy or moves on may
// not show it.
func (t *Tab) MarkTitle(ctx context.Context, mark string) error {
	return t.evaluate(ctx, fmt.Sprintf(`if (!document.title.startsWith(%[1]q)) document.title = %[1]q + document.title`, mark))
}

// UnmarkTitle undoes [Tab.MarkTitle].
func (t *Tab) UnmarkTitle(ctx context.Context, mark string) error {
	return t.evaluate(ctx, fmt.Sprintf(`if (document.title.startsWith(%[1]q)) document.title = document.title.replace(%[1]q, "")`, mark))
}

func (t *Tab) evaluate(ctx context.Context, script string) error {
	return t.briefly(ctx, "Runtime.evaluate", struct {
		Expression   string `json:"expression"`
		AwaitPromise bool   `json:"awaitPromise"`
	}{script, true})
}

// briefly runs a command that the caller can do without. It is no error that the page is busy, has moved on or
// has closed.
func (t *Tab) briefly(ctx context.Context, method string, params any) error {
	if err := t.callUnlessBlocked(ctx, drawLimit, method, params, nil); !refused(err) {
		return err
	}
	return nil
}

// callUnlessBlocked gives up without an error after limit, or once a dialog blocks the page or the page closes.
func (t *Tab) callUnlessBlocked(ctx context.Context, limit time.Duration, method string, params, result any) error {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watcher.Go(func() {
		if t.awaitState(ctx, limit, func(s tabState) bool { return s.dialog || s.gone }) == nil {
			cancel(errUnready)
		}
	})
	if err := t.pipe.call(ctx, t.session, method, params, result); !errors.Is(err, errUnready) {
		return err
	}
	return nil
}

// awaitState returns nil once the state is as wanted, or limit has passed.
func (t *Tab) awaitState(ctx context.Context, limit time.Duration, wanted func(tabState) bool) error {
	for expired := time.After(limit); ; {
		state, changed := t.watch()
		if wanted(state) {
			return nil
		}
		select {
		case <-changed:
		case <-expired:
			return nil
		case <-t.pipe.closed:
			return ErrStopped
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
