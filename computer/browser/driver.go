package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"maps"
	"os"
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
	owner   Owner

	tabs       []*ownTab
	current    *ownTab // nil only when there are no tabs
	lastNumber int

	refs      *outline.Refs[element]
	documents map[document]*document

	shown         outline.Outline
	shownDocument *document

	batch batch
}

// batch is what a batch has gathered for its answer.
type batch struct {
	notes []string
	// outlineFrom is not zero once the whole outline has been asked for.
	outlineFrom int
	// read is how many bytes of text have been read.
	read int
}

// NewDriver returns a Driver with no current tab. Give it the numbers of the Bot's earlier Drivers, if any.
func NewDriver(b *Browser, owner Owner, numbers *outline.Numbers) *Driver {
	return &Driver{
		browser:   b,
		owner:     owner,
		refs:      outline.NewRefs[element](numbers),
		documents: map[document]*document{},
	}
}

// Forget makes the next answer a whole outline, for a model that may not have seen the earlier ones.
func (d *Driver) Forget() { d.shown, d.shownDocument = nil, nil }

// Run carries out a batch, up to the first action that fails. The answer describes the present state even then. It
// is empty only for a batch that [Check] refuses.
func (d *Driver) Run(ctx context.Context, actions []Action) (answer string, err error) {
	if err := Check(actions); err != nil {
		return "", err
	}
	d.batch = batch{}
	defer d.browser.noteVisit()
	limited, cancel := context.WithTimeoutCause(ctx, batchLimit, errBatchLimit)
	defer cancel()
	for i, a := range actions {
		err = d.step(limited, a, i == 0)
		if err != nil {
			err = outline.Failed(i, len(actions), a.Action, err)
			break
		}
	}
	return d.answer(ctx, errors.Is(err, errNoAnswer)), err
}

func (d *Driver) step(ctx context.Context, a Action, first bool) error {
	if first {
		if err := d.syncTabs(ctx); err != nil {
			return err
		}
		if t := d.current; t != nil { // the pixel tool or the person may have put another tab in front
			t.pipe.send(t.session, "Page.bringToFront", nil)
		}
	}
	err := d.act(ctx, a)
	if errors.Is(err, errUnready) {
		return cmp.Or(d.usable(), err)
	} else if err != nil {
		return err
	}
	_ = d.catchUp(ctx) // the action is done, and whatever is wrong shows in the next one or in the answer
	return nil
}

func (d *Driver) act(ctx context.Context, a Action) error {
	switch a.Action {
	case "tabs":
		d.listTabs()
		return nil
	case "switch_tab", "close_tab":
		t, err := d.numbered(a.Tab)
		if err != nil {
			return err
		} else if a.Action == "close_tab" {
			return d.closeTab(ctx, t)
		}
		return d.switchTo(ctx, t)
	}
	unusable := d.usable()
	if a.Action == "dialog" && d.current != nil {
		return d.current.answerDialog(ctx, *a.Accept, a.Text)
	} else if errors.Is(unusable, errDialog) {
		return unusable
	}
	switch a.Action {
	case "navigate":
		return d.navigate(ctx, a.URL)
	case "new_tab":
		if err := d.newTab(ctx); err != nil || a.URL == "" {
			return err
		}
		return d.navigate(ctx, a.URL)
	case "wait":
		return d.wait(ctx, a)
	}
	if a.Ref != "" {
		if _, err := d.refs.Resolve(a.Ref); err != nil {
			return err
		}
	}
	switch {
	case unusable != nil:
		return unusable
	case a.Action == "outline":
		return d.outline(ctx, a)
	case a.Action == "read":
		return d.read(ctx, a)
	case a.Action == "back":
		return d.current.back(ctx)
	case a.Ref == "":
		return d.current.press(ctx, d.current.topDocument(), a.Key)
	}
	return d.actOnElement(ctx, a)
}

func (d *Driver) actOnElement(ctx context.Context, a Action) error {
	h, err := d.resolve(ctx, a.Ref)
	if err != nil {
		return err
	}
	defer h.release()
	switch {
	case h.kind.Disabled:
		err = errors.New("it is disabled")
	case a.Action == "click":
		err = d.click(ctx, h)
	case a.Action == "fill":
		err = d.fill(ctx, h, a)
	case a.Action == "select":
		err = h.choose(ctx, a.Values)
	case a.Action == "upload":
		err = d.upload(ctx, h, a)
	default:
		err = h.press(ctx, a.Key)
	}
	if errors.Is(err, errGone) {
		return &outline.StaleError{Ref: a.Ref}
	} else if err != nil {
		return fmt.Errorf("%s: %w", a.Ref, err)
	}
	return nil
}

// usable says why the current tab would not answer a command, if that is known.
func (d *Driver) usable() error {
	if d.current == nil {
		return errNoPage
	}
	switch state, _ := d.current.watch(); {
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

// intern gives equal documents one address, so that their elements compare equal.
func (d *Driver) intern(doc document) *document {
	if d.documents[doc] == nil {
		d.documents[doc] = &doc
	}
	return d.documents[doc]
}

func (d *Driver) forgetDocuments(gone func(*document) bool) {
	maps.DeleteFunc(d.documents, func(_ document, doc *document) bool { return gone(doc) })
	d.refs.Forget(func(e element) bool { return gone(e.document) })
}
