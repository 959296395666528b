package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"omacrew/computer/outline"
)

// answerLimit is how long the page may take over its outline.
const answerLimit = 15 * time.Second

// shortOutline is the most lines of a new page that are shown to a model which has already searched or read that page.
const shortOutline = 60

// answer describes the present state. A page that is known to be frozen is not asked again.
func (d *Driver) answer(ctx context.Context, frozen bool) string {
	if err := d.tabs.syncTabs(ctx); err != nil {
		d.batch.note("The browser cannot be seen: %v.", err)
		return strings.Join(d.batch.notes, "\n")
	}
	if d.tabs.current == nil {
		d.batch.note("No page is open.")
		return strings.Join(d.batch.notes, "\n")
	}
	state := d.describe(ctx, frozen)
	for _, t := range d.tabs.all {
		d.batch.notes = append(d.batch.notes, t.downloadNews(ctx, d.browser.dir)...)
		// It also stops the pages that share its process.
		if state, _ := t.watch(); t != d.tabs.current && state.dialog != nil {
			d.batch.note("Tab %d has a dialog open.", t.number)
		}
	}
	if d.batch.acted && !frozen && d.tabs.usable() == nil && d.tabs.isCovered(ctx) {
		d.batch.note("%s", coveredNote)
	}
	if trouble := d.inspector.trouble(ctx); trouble != "" {
		d.batch.note("%s", trouble)
	}
	lines := append([]string{"Tab " + d.tabs.current.String()}, d.batch.notes...)
	return strings.Join(append(lines, state), "\n")
}

// describe gives the current tab's outline, what has changed in it, or why it has none.
func (d *Driver) describe(ctx context.Context, frozen bool) string {
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, errNoAnswer)
	defer cancel()
	err := d.tabs.usable()
	if err == nil && frozen {
		err = errNoAnswer
	}
	var v *view
	if err == nil {
		v, err = d.viewer.look(ctx)
	}
	if refused(err) && d.tabs.current.settle(ctx, d.tabs.current.topDocument()) == nil { // it moved on under our eyes
		v, err = d.viewer.look(ctx)
	}
	state, _ := d.tabs.current.watch()
	switch {
	case state.dialog != nil:
		return state.dialog.String()
	case errors.Is(err, errUnready):
		err = cmp.Or(d.tabs.usable(), err)
		fallthrough
	case err != nil:
		return fmt.Sprintf("There is no outline: %v.", err)
	case !state.loadingSince.IsZero():
		d.batch.note("The page is still loading.")
	}
	d.passwords.offerPasswords(ctx, v)
	now, before, top := v.lines, d.shown, v.documents[v.top]
	same := top == d.shownDocument
	d.shown, d.shownDocument = now, top
	switch {
	case len(now) == 0:
		return "The page is empty."
	case d.batch.outlineFrom > len(now):
		return fmt.Sprintf("The outline has only %d lines.", len(now))
	case d.batch.outlineFrom > 0:
		return now.From(d.batch.outlineFrom)
	case same:
		return now.Since(before)
	case d.batch.searched && len(now) > shortOutline:
		return fmt.Sprintf("(%d lines of outline left out)", len(now))
	}
	return now.Near(outline.UsualSize)
}
