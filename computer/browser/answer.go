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

func (d *Driver) note(format string, values ...any) {
	d.batch.notes = append(d.batch.notes, fmt.Sprintf(format, values...))
}

// answer describes the present state. A page that is known to be frozen is not asked again.
func (d *Driver) answer(ctx context.Context, frozen bool) string {
	if err := d.syncTabs(ctx); err != nil {
		d.note("The browser cannot be seen: %v.", err)
		return strings.Join(d.batch.notes, "\n")
	}
	if d.current == nil {
		d.note("No page is open.")
		return strings.Join(d.batch.notes, "\n")
	}
	state := d.describe(ctx, frozen)
	for _, t := range d.tabs {
		t.change(func() {
			for _, name := range t.downloads {
				d.note("A download has begun: %s, into %s.", quote(name), d.browser.dir)
			}
			t.downloads = nil
			if t != d.current && t.state.dialog != nil { // it also stops the pages that share its process
				d.note("Tab %d has a dialog open.", t.number)
			}
		})
	}
	lines := append([]string{"Tab " + d.current.String()}, d.batch.notes...)
	return strings.Join(append(lines, state), "\n")
}

// describe gives the current tab's outline, what has changed in it, or why it has none.
func (d *Driver) describe(ctx context.Context, frozen bool) string {
	ctx, cancel := context.WithTimeoutCause(ctx, answerLimit, errNoAnswer)
	defer cancel()
	err := d.usable()
	if err == nil && frozen {
		err = errNoAnswer
	}
	var v *view
	if err == nil {
		v, err = d.look(ctx, element{})
	}
	if refused(err) && d.current.settle(ctx, d.current.topDocument()) == nil { // it moved on under our eyes
		v, err = d.look(ctx, element{})
	}
	state, _ := d.current.watch()
	switch {
	case state.dialog != nil:
		return state.dialog.String()
	case errors.Is(err, errUnready):
		err = cmp.Or(d.usable(), err)
		fallthrough
	case err != nil:
		return fmt.Sprintf("There is no outline: %v.", err)
	case !state.loadingSince.IsZero():
		d.note("The page is still loading.")
	}
	now, before := outline.Of(v.nodes...), d.shown
	same := v.top == d.shownDocument
	d.shown, d.shownDocument = now, v.top
	switch {
	case len(now) == 0:
		return "The page is empty."
	case d.batch.outlineFrom > len(now):
		return fmt.Sprintf("The outline has only %d lines.", len(now))
	case d.batch.outlineFrom > 0 || !same:
		return now.From(d.batch.outlineFrom)
	}
	return now.Since(before)
}
