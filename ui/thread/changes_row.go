package thread

import (
	"omacrew/store"
	"omacrew/ui/review"
)

// changesRow is the card for what a Turn has changed.
type changesRow struct {
	baseRow
	card *review.Card
}

func (f *rowFactory) newChangesRow() row {
	r := &changesRow{card: f.reviewing.newCard()}
	r.widget = &r.card.Root.Widget
	return r
}

func (r *changesRow) show(entry store.Entry) {
	r.shown = entry
	r.card.Show(store.ShownThread(entry.Thread), entry.Turn)
}

func (r *changesRow) reset() { r.card.Clear() }
