package browser

import (
	"context"
	"errors"
	"time"
)

// thawLimit is how long a page may be busy before leaving it ends its script.
const thawLimit = 2 * time.Second

var errSlowServer = errors.New("the page is still waiting for its server; wait, or navigate elsewhere")

func (l *tabList) navigate(ctx context.Context, text string) error {
	address, err := Address(text)
	if err != nil {
		return err
	}
	if err := checkFileAddress(l.owner.Open, address); err != nil {
		return err
	}
	if l.current == nil {
		if err := l.openWindow(ctx); err != nil {
			return err
		}
	}
	t := l.current.Tab
	if err := t.thaw(ctx); err != nil {
		return err
	}
	navigateErr := t.Navigate(ctx, address)
	return errors.Join(navigateErr, t.settle(ctx, t.topDocument()))
}

// thaw ends a script that never yields, since the page could not be left while it runs.
func (t *Tab) thaw(ctx context.Context) error {
	if state, _ := t.watch(); state.blocked() || state.awaitingServer {
		return nil
	}
	err := t.callWithin(ctx, thawLimit, t.session, "Page.getFrameTree", nil, nil)
	if errors.Is(err, errNoAnswer) {
		return t.briefly(ctx, "Runtime.terminateExecution", nil)
	}
	return context.Cause(ctx)
}

func (t *Tab) back(ctx context.Context) error {
	var history struct {
		CurrentIndex int
		Entries      []struct{ ID int }
	}
	if err := t.call(ctx, t.session, "Page.getNavigationHistory", nil, &history); err != nil {
		return err
	}
	if history.CurrentIndex < 1 {
		return errors.New("this tab has no earlier page")
	}
	return t.settleAfter(ctx, t.topDocument(), t.call(ctx, t.session, "Page.navigateToHistoryEntry", struct {
		Entry int `json:"entryId"`
	}{history.Entries[history.CurrentIndex-1].ID}, nil))
}

func (t *Tab) reload(ctx context.Context) error {
	before, _ := t.watch()
	err := t.call(ctx, t.session, "Page.reload", nil, nil)
	if err == nil { // the reply may come before the load is announced
		err = t.awaitState(ctx, drawLimit, func(s tabState) bool { return s.loads != before.loads || s.blocked() })
	}
	return t.settleAfter(ctx, t.topDocument(), err)
}
