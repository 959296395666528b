package thread

import (
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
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

// divider keeps the Screen's share of a paned as the window changes size or the two are stacked, and remembers where
// the person drags it. During a takeover the Screen has a larger share, and the room of the window's sidebar too.
type divider struct {
	views  *view.Context
	paned  *gtk.Paned
	shares map[arrangement]float64
	held   bool
	// settled is the size for which the divider has been placed.
	settled int
	// hidSidebar means that the sidebar is to come back when the takeover ends.
	hidSidebar bool
}

type arrangement struct {
	orientation gtk.Orientation
	held        bool
}

// shareSpace puts a [divider] in charge of a paned.
func shareSpace(views *view.Context, paned *gtk.Paned) {
	// The Screen is the first child so that it is on top when stacked. Side by side it belongs at the far end.
	if paned.Direction() == gtk.TextDirRTL {
		paned.SetDirection(gtk.TextDirLTR)
	} else {
		paned.SetDirection(gtk.TextDirRTL)
	}

	d := &divider{views: views, paned: paned, shares: map[arrangement]float64{
		{gtk.OrientationHorizontal, false}: 0.55,
		{gtk.OrientationHorizontal, true}:  0.76,
		{gtk.OrientationVertical, false}:   0.37,
		{gtk.OrientationVertical, true}:    0.72,
	}}
	paned.NotifyProperty("max-position", d.place)
	paned.NotifyProperty("position", d.remember)

	takeOver := gio.NewSimpleAction("take-over", glib.NewVariantType("b"))
	takeOver.ConnectActivate(func(held *glib.Variant) { d.setHeld(held.Boolean()) })
	actions := gio.NewSimpleActionGroup()
	actions.AddAction(takeOver)
	paned.InsertActionGroup("divider", actions)
}

func (d *divider) size() int { return d.paned.Size(d.paned.Orientation()) }

func (d *divider) arrangement() arrangement { return arrangement{d.paned.Orientation(), d.held} }

func (d *divider) place() {
	d.settled = 0
	d.views.Post(func() { // a position set during allocation would be lost
		d.settled = 0
		d.paned.SetPosition(int(d.shares[d.arrangement()] * float64(d.size())))
		d.settled = d.size()
	})
}

// remember leaves out a position at either end, which is where GTK puts one that does not fit.
func (d *divider) remember() {
	position := d.paned.Position()
	atEnd := position == d.paned.ObjectProperty("min-position") || position == d.paned.ObjectProperty("max-position")
	if d.settled > 0 && d.settled == d.size() && !atEnd {
		d.shares[d.arrangement()] = float64(position) / float64(d.settled)
	}
}

func (d *divider) setHeld(held bool) {
	d.held, d.settled = held, 0
	d.paned.AddTickCallback(func(gtk.Widgetter, gdk.FrameClocker) bool {
		d.place() // for the size that this frame gives the paned
		return false
	})
	split, found := adw.SplitViewAround(d.paned)
	switch {
	case !found: // a Thread's own window has none
	case held && split.ShowsSidebar():
		d.hidSidebar = true
		split.SetShowSidebar(false)
	case !held && d.hidSidebar:
		d.hidSidebar = false
		split.SetShowSidebar(!split.Collapsed())
	}
}
