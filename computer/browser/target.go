package browser

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"time"

	"omacrew/computer/browser/dom"
	"omacrew/computer/delay"
	"omacrew/computer/outline"
)

// appearLimit is how long something that is asked for by name is given to appear.
const appearLimit = 2 * time.Second

// target is how an action names an element: by a reference, or by a name that may be narrowed.
type target struct {
	ref, name, within string
	purpose           dom.Purpose
}

func (t target) isSet() bool { return t.ref != "" || t.name != "" }

func (t target) String() string {
	if t.ref != "" {
		return t.ref
	}
	return quote(t.name)
}

var refForm = regexp.MustCompile(`^\[?e\d+\]?$`)

// refOrName is for a field that takes either.
func refOrName(text string) target {
	if refForm.MatchString(text) {
		return target{ref: text}
	}
	return target{name: text}
}

// explain puts the target before an error about its element.
func (t target) explain(err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errGone) && t.ref != "":
		return &outline.StaleError{Ref: t.ref}
	}
	return fmt.Errorf("%v: %w", t, err)
}

// resolve holds a target, which must be in the current tab. The caller releases it.
func (w *viewer) resolve(ctx context.Context, t target) (*handle, error) {
	if t.ref == "" {
		return w.resolveName(ctx, t)
	}
	e, err := w.refs.Resolve(t.ref)
	if err != nil {
		return nil, err
	}
	if e.tab != w.tabs.current.Tab {
		return nil, fmt.Errorf("%s is in tab %d; use switch_tab first", t.ref, w.tabs.tabOf(e.tab.page).number)
	}
	h, err := e.hold(ctx)
	if err != nil {
		e.release()
	}
	if errors.Is(err, errGone) {
		return nil, &outline.StaleError{Ref: t.ref}
	}
	return h, err
}

func (w *viewer) resolveName(ctx context.Context, t target) (*handle, error) {
	for deadline := time.Now().Add(appearLimit); ; {
		late := time.Now().After(deadline)
		h, err := w.holdNamed(ctx, t)
		_, absent := errors.AsType[*dom.NoMatchError](err)
		if late || !absent && !refused(err) && !errors.Is(err, errGone) {
			return h, t.explain(err)
		}
		w.batch.view = nil
		if err := delay.For(ctx, lookPause); err != nil {
			return nil, err
		}
	}
}

func (w *viewer) holdNamed(ctx context.Context, t target) (*handle, error) {
	v, err := w.look(ctx)
	if err != nil {
		return nil, err
	}
	found, err := v.Look(t.name, t.within, t.purpose)
	if err != nil {
		return nil, err
	}
	return v.element(found).hold(ctx)
}

// nodeOf returns a held element as the present view has it.
func (w *viewer) nodeOf(ctx context.Context, h *handle) (*view, *dom.Node, error) {
	v, err := w.look(ctx)
	if err != nil {
		return nil, nil, err
	}
	n, err := v.node(h.element)
	return v, n, err
}

// The expressions for the element that an action without a target is about.
const (
	outermost = "document.documentElement"
	hasFocus  = `(function inner(element) {
		const below = (element.shadowRoot ?? element.contentDocument)?.activeElement
		return below ? inner(below) : element
	})(document.activeElement ?? document.documentElement)`
)

// holdOf holds the element that an expression gives in a document. The caller releases it.
func holdOf(ctx context.Context, doc *document, expression string) (*handle, error) {
	world, err := doc.tab.world(ctx, doc.session, doc.frame)
	if err != nil {
		return nil, err
	}
	var reply objectReply
	err = doc.tab.call(ctx, doc.session, "Runtime.evaluate", struct {
		objectGroup
		Expression string `json:"expression"`
		Context    int    `json:"contextId"`
	}{handles, expression, world}, &reply)
	return &handle{element: element{document: doc}, object: reply.Result.ObjectID}, err
}
