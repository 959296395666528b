package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"slices"
	"time"

	"omacrew/computer/outline"
)

// Owner is how the caller says which pages are one Bot's.
type Owner interface {
	// Pages lists this Bot's pages only, popups included, best with the front window's first.
	Pages(ctx context.Context) ([]Page, error)
	// OpenWindow opens a blank window of this Bot, and returns once it is on the Bot's Screen.
	OpenWindow(ctx context.Context) (PageID, error)
	// Raise brings a page's window to the front of the Screen.
	Raise(ctx context.Context, page Page)
	// Clicking is told just before a click. At is in the top frame's viewport, whose size is viewport.
	Clicking(ctx context.Context, page Page, at, viewport image.Point)
	// Shown returns the page's window as the Screen shows it, or nil if that is behind another.
	Shown(ctx context.Context, page Page) *image.RGBA
	// Passwords lists those that this Bot may have filled in, and Password gets one of them.
	Passwords() ([]StoredPassword, error)
	Password(ctx context.Context, name string) (Password, error)
	// SeatUsed is when this Bot last had the pointer and the keyboard, or zero.
	SeatUsed() time.Time
	// Open opens a file that this Bot may read.
	Open(path string) (*os.File, error)
}

// batchLimit is how long a batch's actions may take, so that the answer comes before an Agent gives up on it.
const batchLimit = 45 * time.Second

var (
	errBatchLimit = fmt.Errorf("the batch has used up its %v", batchLimit)
	errNoPage     = errors.New("no page is open; use navigate")
	errCrashed    = errors.New("the page has crashed; use navigate or close_tab")
)

// Driver is one Bot's state: its current tab, its references and the last outline that it was given. It takes one
// call at a time, and Drivers run in parallel.
type Driver struct {
	browser *Browser
	// batch is emptied after each call, and shared with all the parts.
	batch     *batch
	tabs      *tabList
	passwords *passwords
	viewer    *viewer
	actor     *actor
	inspector *inspector

	shown         outline.Outline
	shownDocument *document
}

// Answer describes the present state, for the model.
type Answer struct {
	Text string
	// Pictures are the PNGs that were asked for.
	Pictures [][]byte
	// Visited has the addresses of the pages that the batch was on. Some may repeat.
	Visited []string
}

// NewDriver returns a Driver with no current tab. Give it the numbers of the Bot's earlier Drivers, if any.
func NewDriver(b *Browser, owner Owner, numbers *outline.Numbers) *Driver {
	d := &Driver{browser: b, batch: &batch{}}
	d.tabs = &tabList{browser: b, owner: owner, batch: d.batch, closed: d.forgetTab}
	d.passwords = &passwords{browser: b, owner: owner, batch: d.batch, tabs: d.tabs}
	d.viewer = &viewer{
		browser: b, owner: owner, batch: d.batch, tabs: d.tabs, passwords: d.passwords,
		refs: outline.NewRefs[element](numbers), documents: map[document]*document{},
	}
	d.actor = &actor{browser: b, owner: owner, batch: d.batch, tabs: d.tabs, viewer: d.viewer, passwords: d.passwords}
	d.inspector = &inspector{batch: d.batch, tabs: d.tabs, viewer: d.viewer, passwords: d.passwords}
	return d
}

func (d *Driver) forgetTab(t *Tab) {
	d.viewer.forgetDocuments(func(doc *document) bool { return doc.tab == t })
}

// Forget makes the next answer a whole outline, for a model that may not have seen the earlier ones.
func (d *Driver) Forget() { d.shown, d.shownDocument = nil, nil }

// Run carries out a batch, up to the first action that fails. The answer describes the present state even then. It
// is empty only for a batch that [Check] refuses.
func (d *Driver) Run(ctx context.Context, actions []Action) (answer Answer, err error) {
	if err := Check(actions); err != nil {
		return Answer{}, err
	}
	defer d.endBatch()
	limited, cancel := context.WithTimeoutCause(ctx, batchLimit, errBatchLimit)
	defer cancel()
	for i, a := range actions {
		err = d.step(limited, a, i == 0)
		d.notePage()
		if err != nil {
			err = outline.Failed(i, len(actions), a.Action, err)
			break
		}
	}
	d.passwords.clearPasswords(ctx)
	text := d.passwords.hide(d.answer(ctx, errors.Is(err, errNoAnswer)))
	if err != nil {
		err = hiddenError{err, d.passwords.hide(err.Error())}
	}
	d.notePage()
	return Answer{Text: text, Pictures: d.batch.pictures, Visited: d.batch.visited}, err
}

func (d *Driver) notePage() {
	if d.tabs.current != nil {
		d.batch.visited = append(d.batch.visited, d.tabs.current.URL)
	}
}

func (d *Driver) endBatch() {
	*d.batch = batch{}
	d.browser.noteVisit()
	for _, t := range d.tabs.all {
		t.change(t.journal.endBatch)
	}
}

func (d *Driver) step(ctx context.Context, a Action, first bool) error {
	if first {
		if err := d.tabs.syncTabs(ctx); err != nil {
			return err
		}
		if t := d.tabs.current; t != nil { // the pixel tool or the person may have put another tab in front
			t.pipe.send(t.session, "Page.bringToFront", nil)
		}
	}
	changes := !slices.Contains(onlyLook, a.Action)
	if t := d.tabs.current; t != nil && changes {
		t.change(t.journal.beginAction)
	}
	err := d.act(ctx, a)
	if changes {
		d.batch.view, d.batch.acted = nil, true
	}
	if errors.Is(err, errUnready) {
		return cmp.Or(d.tabs.usable(), err)
	}
	if err == nil && changes {
		_ = d.tabs.catchUp(ctx) // the action is done, and whatever is wrong shows in the next one or in the answer
	}
	return err
}

func (d *Driver) act(ctx context.Context, a Action) error {
	switch a.Action {
	case "tabs":
		d.tabs.listTabs()
		return nil
	case "switch_tab", "close_tab":
		t, err := d.tabs.numbered(a.Tab)
		if err != nil {
			return err
		} else if a.Action == "close_tab" {
			return d.tabs.closeTab(ctx, t)
		}
		return d.tabs.switchTo(ctx, t)
	}
	unusable := d.tabs.usable()
	if a.Action == "dialog" && d.tabs.current != nil {
		return d.tabs.current.answerDialog(ctx, *a.Accept, a.Text)
	} else if errors.Is(unusable, errDialog) {
		return unusable
	}
	switch a.Action {
	case "navigate":
		return d.tabs.navigate(ctx, a.URL)
	case "new_tab":
		if err := d.tabs.newTab(ctx); err != nil || a.URL == "" {
			return err
		}
		return d.tabs.navigate(ctx, a.URL)
	case "wait":
		return d.inspector.wait(ctx, a)
	}
	if a.Ref != "" {
		if _, err := d.viewer.refs.Resolve(a.Ref); err != nil {
			return err
		}
	}
	if unusable != nil {
		return unusable
	}
	if !a.target().isSet() {
		return d.actOnPage(ctx, a)
	}
	h, err := d.viewer.resolve(ctx, a.target())
	if err != nil {
		return err
	}
	defer h.release()
	return a.target().explain(d.actOnElement(ctx, h, a))
}

func (d *Driver) actOnPage(ctx context.Context, a Action) error {
	switch t := d.tabs.current; a.Action {
	case "back":
		return t.back(ctx)
	case "reload":
		return t.reload(ctx)
	case "press":
		return d.actor.useKeys(ctx, d.actor.focused(), a)
	case "type", "scroll", "select_text":
		h, err := d.actor.implied(ctx, a)
		if err != nil {
			return err
		}
		defer h.release()
		if a.Action == "type" {
			return d.actor.typeIn(ctx, h, a)
		}
		return d.actOnElement(ctx, h, a)
	}
	return d.inspector.inspect(ctx, nil, a)
}

func (d *Driver) actOnElement(ctx context.Context, h *handle, a Action) error {
	switch a.Action {
	case "hover":
		return h.hover(ctx)
	case "scroll":
		return d.actor.scroll(ctx, h, a)
	case "click", "drag", "fill", "type", "press", "select", "select_text", "upload":
		if h.kind.Disabled {
			return errors.New("it is disabled")
		}
		d.actor.focus = h.document
	}
	switch a.Action {
	case "click":
		return d.actor.click(ctx, h, a)
	case "drag":
		return d.actor.drag(ctx, h, refOrName(a.To))
	case "fill":
		if a.Password != "" {
			return d.passwords.fillPassword(ctx, h, a.Password)
		}
		return d.actor.fill(ctx, h, a)
	case "type", "press":
		return d.actor.useKeysOn(ctx, h, a)
	case "select":
		return h.choose(ctx, a.Values)
	case "select_text":
		return h.tab.settleAfter(ctx, h.document, d.actor.selectText(ctx, h, a.Text))
	case "upload":
		return d.actor.upload(ctx, h, a)
	}
	return d.inspector.inspect(ctx, h, a)
}
