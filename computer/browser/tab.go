package browser

import (
	"cmp"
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
	opener  *Tab
	// followed closes once the page has its place, and has been told to report its events.
	followed chan struct{}

	mu      sync.Mutex
	state   tabState
	changed chan struct{} // closed and replaced whenever state changes
	// remoteFrames are the frames that run in another process than their parent.
	remoteFrames  map[frameID]sessionID
	loadingFrames map[frameID]bool
	// downloads are those whose end no Driver has told.
	downloads []*download
	// passwordOrigins are those for which it has received a stored password.
	passwordOrigins []string
	// observed are the sessions that report to the journal.
	observed map[sessionID]bool
	journal  journal
}

type tabState struct {
	loadingSince time.Time // zero when the page is not loading
	// loads counts those that have begun.
	loads int
	// parsedAt is when the loading document's own markup was all there.
	parsedAt time.Time
	// documentSince is that of the present document, which outlasts a move within it.
	documentSince time.Time
	// awaitingServer is set until a navigation has a document. Chromium holds back commands meanwhile.
	awaitingServer bool
	// unseen marks a document that has yet to be waited for in the window.
	unseen        bool
	dialog        *dialog
	gone, crashed bool
	// opened is the last page that this one opened.
	opened PageID
	// requested is the address that it last asked a new page for.
	requested string
	// strayed marks a page that is being replaced. Its replacement has the opener in openedFor.
	strayed   bool
	openedFor PageID
	// chooser is the last file chooser that was intercepted.
	chooser *chooser
	// scripted are the origins on which a Bot's script has run in it.
	scripted []string
	// dragged is what the page has put into a drag that was intercepted.
	dragged json.RawMessage
}

func (s tabState) blocked() bool { return s.dialog != nil || s.gone || s.crashed }

// Tab returns the Tab of a page.
func (b *Browser) Tab(ctx context.Context, page PageID) (*Tab, error) {
	if t := b.attached(page); t != nil {
		return t, nil
	}
	// Chromium attaches to every page by itself, and has announced that by the time it answers this.
	if err := b.pipe.call(ctx, "", "Target.getTargetInfo", pageParams{page}, nil); err != nil && !refused(err) {
		return nil, err
	}
	if t := b.attached(page); t != nil {
		return t, nil
	}
	return nil, ErrPageClosed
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

// change runs edit with the Tab locked, and wakes whatever waits on it.
func (t *Tab) change(edit func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	edit()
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
	if state, _ := t.watch(); state.dialog != nil {
		err := t.briefly(ctx, "Page.handleJavaScriptDialog", struct {
			Accept bool `json:"accept"`
		}{false})
		if err == nil {
			err = t.awaitState(ctx, drawLimit, func(s tabState) bool { return s.dialog == nil })
		}
		if err != nil {
			return err
		}
	}
	if state, _ := t.watch(); state.crashed { // loading starts a new renderer
		t.change(func() { t.state.crashed = false })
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
	loaded := func(s tabState) bool { return s.loadingSince.IsZero() || s.blocked() }
	// To draw, a page first handles the input that it has, which may set the next page loading.
	for range 2 {
		state, _ := t.watch()
		if err := t.awaitState(ctx, time.Until(state.loadingSince.Add(LoadLimit)), loaded); err != nil {
			return 0, err
		}
		state, _ = t.watch()
		if state.loadingSince.IsZero() {
			if err := t.awaitDrawn(ctx); err != nil {
				return 0, err
			}
		}
		state, _ = t.watch()
		switch {
		case state.dialog != nil:
			return ShowingDialog, nil
		case loaded(state):
			return Ready, nil
		}
	}
	return StillLoading, nil
}

// awaitDrawn waits for the page's next frame. Animation frames say only that the page has made one. On a busy
// machine a document's first takes much longer to reach the window, and a screenshot waits for that.
func (t *Tab) awaitDrawn(ctx context.Context) error {
	err := t.evaluate(ctx, `new Promise(drawn => requestAnimationFrame(() => requestAnimationFrame(() => drawn())))`)
	if state, _ := t.watch(); err != nil || !state.unseen || !state.loadingSince.IsZero() {
		return err
	}
	t.change(func() { t.state.unseen = false })
	return t.briefly(ctx, "Page.captureScreenshot", struct {
		Format  string `json:"format"`
		Quality int    `json:"quality"`
	}{"jpeg", 1})
}

// MarkTitle puts mark before the page's title, and so before its window's. A page that is busy or moves on may
// not show it.
func (t *Tab) MarkTitle(ctx context.Context, mark string) error {
	return t.evaluate(
		ctx,
		fmt.Sprintf(`if (!document.title.startsWith(%[1]q)) document.title = %[1]q + document.title`, mark),
	)
}

// UnmarkTitle undoes [Tab.MarkTitle].
func (t *Tab) UnmarkTitle(ctx context.Context, mark string) error {
	return t.evaluate(
		ctx,
		fmt.Sprintf(`if (document.title.startsWith(%[1]q)) document.title = document.title.replace(%[1]q, "")`, mark),
	)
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
	err := t.callWithin(ctx, limit, t.session, method, params, result)
	if !errors.Is(err, errUnready) && !errors.Is(err, errNoAnswer) {
		return err
	}
	return nil
}

// call runs a command in the page or one of its frames. It fails with errUnready once the page is blocked.
func (t *Tab) call(ctx context.Context, session sessionID, method string, params, result any) error {
	return t.callWithin(ctx, 2*t.pipe.limit, session, method, params, result) // so that the pipe's limit decides
}

func (t *Tab) callWithin(
	ctx context.Context,
	limit time.Duration,
	session sessionID,
	method string,
	params, result any,
) error {
	<-t.followed
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return t.await(ctx, limit, t.pipe.send(session, method, params), result)
}

func (t *Tab) await(ctx context.Context, limit time.Duration, replied <-chan outcome, result any) error {
	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watcher.Go(func() {
		err := t.awaitState(ctx, limit, tabState.blocked)
		if state, _ := t.watch(); state.blocked() {
			cancel(errUnready)
		} else {
			cancel(cmp.Or(err, errNoAnswer))
		}
	})
	return receive(ctx, replied, result)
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
			return t.pipe.stopped
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}
