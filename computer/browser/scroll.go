package browser

import (
	"cmp"
	"context"
	_ "embed"
)

//go:embed scripts/scroll.js
var scrollScript string

func (act *actor) scroll(ctx context.Context, h *handle, a Action) error {
	var by point
	amount := cmp.Or(a.Amount, 1)
	switch a.Direction {
	case "up":
		by.Y = -amount
	case "down":
		by.Y = amount
	case "left":
		by.X = -amount
	case "right":
		by.X = amount
	}
	if by.Y != 0 && h.isEditor(ctx) {
		return h.tab.settleAfter(ctx, h.document, h.scrollEditor(ctx, by.Y))
	}
	var scrolled struct{ AtEnd bool }
	if err := h.run(ctx, scrollScript, by, &scrolled); err != nil {
		return err
	}
	if scrolled.AtEnd {
		act.batch.note("It scrolls no further %s.", a.Direction)
	}
	return h.tab.settle(ctx, h.document)
}
