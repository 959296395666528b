package browser

import (
	"context"
	"fmt"
)

// actor does to pages what a person would with a pointer and keys, and checks what has come of it.
type actor struct {
	browser   *Browser
	owner     Owner
	batch     *batch
	tabs      *tabList
	viewer    *viewer
	passwords *passwords

	// focus is the document that last had an element acted on, which is where keys go.
	focus *document
	// clipboard is the Bot's own. That of the Bot Computer is shared, and belongs to the holder of the seat.
	clipboard clipping
}

// focused is the document that keys go to.
func (act *actor) focused() *document {
	if doc := act.focus; doc != nil && doc.tab == act.tabs.current.Tab && doc.holder.document != nil &&
		act.viewer.documents[*doc] == doc {
		return doc
	}
	return act.tabs.current.topDocument()
}

// implied holds the element that an action without a target is about.
func (act *actor) implied(ctx context.Context, a Action) (*handle, error) {
	switch a.Action {
	case "type":
		return holdOf(ctx, act.focused(), hasFocus)
	case "select_text":
		v, err := act.viewer.look(ctx)
		if err != nil {
			return nil, err
		}
		fields := v.FieldsWith(a.Text)
		if len(fields) > 1 {
			return nil, fmt.Errorf("%d fields have that text; give the ref or the name of one", len(fields))
		}
		if len(fields) == 1 {
			return v.element(fields[0]).hold(ctx)
		}
	}
	return holdOf(ctx, act.tabs.current.topDocument(), outermost)
}
