package browser

import (
	"context"
	"errors"
	"time"
)

// thawLimit is how long a page may be busy before leaving it ends its script.
const thawLimit = 2 * time.Second

var errSlowServer = errors.New("the page is still waiting for its server; wait, or navigate elsewhere")

func (d *Driver) navigate(ctx context.Context, text string) error {
	address, err := Address(text)
	if err != nil {
		return err
	}
	if err := checkFileAddress(d.owner.Open, address); err != nil {
		return err
	}
	if d.current == nil {
		if err := d.openWindow(ctx); err != nil {
			return err
		}
	}
	t := d.current.Tab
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
