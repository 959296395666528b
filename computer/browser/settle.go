package browser

import (
	"context"
	_ "embed"
	"errors"
	"time"
)

//go:embed scripts/quiet.js
var quietScript string

const (
	// resourceLimit is how long a parsed page is given for its pictures and frames.
	resourceLimit = 3 * time.Second
	// settleRounds is how many navigations in a row are waited for.
	settleRounds = 4
	// requestLimit is how long an action's requests are waited for.
	requestLimit = 3 * time.Second
)

// topDocument stands for whatever document the page has.
func (t *Tab) topDocument() *document {
	return &document{tab: t, session: t.session, frame: frameID(t.page)}
}

// settle waits for what an action has started: loads, requests, timers and changes to the document. Each has a bound,
// and it is no error that the page is blocked or slow.
func (t *Tab) settle(ctx context.Context, doc *document) error {
	var deadline time.Time
	for {
		if err := t.awaitStillness(ctx, doc); err != nil {
			return err
		}
		if deadline.IsZero() {
			deadline = time.Now().Add(requestLimit)
		}
		answered := func(s tabState) bool { return s.blocked() || s.awaitingServer || !t.awaitsRequest() }
		if state, _ := t.watch(); answered(state) || time.Now().After(deadline) {
			return nil
		}
		if err := t.awaitState(ctx, time.Until(deadline), answered); err != nil {
			return err
		}
	}
}

// awaitStillness waits until a document has stopped changing, and until it or its page has loaded if it moved on.
func (t *Tab) awaitStillness(ctx context.Context, doc *document) error {
	for range settleRounds {
		if err := t.awaitLoad(ctx, doc.frame); err != nil {
			return err
		}
		before, _ := t.watch()
		if before.blocked() || before.awaitingServer {
			return nil
		}
		err := t.ask(ctx, drawLimit, doc.session, doc.frame, evaluation{Expression: t.withSignal(quietScript)}, nil)
		switch {
		case refused(err): // it has moved on, perhaps to another process
			doc = t.topDocument()
			continue
		case err != nil && !errors.Is(err, errUnready) && !errors.Is(err, errNoAnswer):
			return err
		}
		if after, _ := t.watch(); !after.loadingSince.After(before.loadingSince) && !t.frameLoading(doc.frame) {
			break
		}
	}
	return nil
}

func (t *Tab) awaitLoad(ctx context.Context, frame frameID) error {
	state, _ := t.watch()
	loaded := func(s tabState) bool { return s.loadingSince.IsZero() || s.blocked() }
	parsed := func(s tabState) bool { return loaded(s) || !s.parsedAt.IsZero() }
	if err := t.awaitState(ctx, time.Until(state.loadingSince.Add(LoadLimit)), parsed); err != nil {
		return err
	}
	state, _ = t.watch()
	if err := t.awaitState(ctx, time.Until(state.parsedAt.Add(resourceLimit)), loaded); err != nil {
		return err
	}
	err := t.awaitState(ctx, frameLimit, func(s tabState) bool { return s.blocked() || !t.frameLoading(frame) })
	t.change(func() { delete(t.loadingFrames, frame) }) // one that changed process does not report the end
	return err
}

func (t *Tab) frameLoading(frame frameID) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.loadingFrames[frame]
}
