package thread

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/adw"
	"omacrew/ui/view"
)

// StackAt puts the Screen above the Thread while one of the window's breakpoints holds. The Pane has none of its
// own, because nested ones lose the focus, and a tiling compositor resizes windows while one types.
func (p *Pane) StackAt(breakpoints ...adw.Breakpoint) {
	for _, breakpoint := range breakpoints {
		breakpoint.ConnectApply(func() { p.Paned.SetOrientation(gtk.OrientationVertical) })
		breakpoint.ConnectUnapply(func() { p.Paned.SetOrientation(gtk.OrientationHorizontal) })
	}
}

// shareSpace keeps the Screen's share of a paned as the window changes size or the two are stacked, and remembers
// where the person drags the divider.
func shareSpace(views *view.Context, paned *gtk.Paned) {
	// The Screen is the first child so that it is on top when stacked. Side by side it belongs at the far end.
	if paned.Direction() == gtk.TextDirRTL {
		paned.SetDirection(gtk.TextDirLTR)
	} else {
		paned.SetDirection(gtk.TextDirRTL)
	}

	shares := map[gtk.Orientation]float64{gtk.OrientationHorizontal: 0.55, gtk.OrientationVertical: 0.37}
	settled := 0 // the size for which the divider has been placed
	size := func() int { return paned.Size(paned.Orientation()) }
	place := func() {
		settled = 0
		views.Post(func() { // a position set during allocation would be lost
			paned.SetPosition(int(shares[paned.Orientation()] * float64(size())))
			settled = size()
		})
	}
	paned.NotifyProperty("max-position", place)
	paned.NotifyProperty("position", func() {
		if settled > 0 && settled == size() {
			shares[paned.Orientation()] = float64(paned.Position()) / float64(settled)
		}
	})
}
