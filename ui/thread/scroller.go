package thread

import (
	"iter"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
)

// endSlack is how close to the end, in pixels, scrolling down has to get to count as being there.
const endSlack = 48

// scroller keeps a scrolled column where the reader wants it while its content changes: at the end while they are
// there, and otherwise on what they are reading.
type scroller struct {
	column     *gtk.Box
	adjustment *gtk.Adjustment
	// anchors yields, from the top, the children that the view may be tied to.
	anchors iter.Seq[*gtk.Widget]
	// moved is called after the reader has scrolled, and after each layout.
	moved func(byReader bool)

	// following can be true only while hasEnd is: while the column ends where its content does.
	following, hasEnd bool
	// anchor was at anchorTop after the last layout, and the view moves as far as it does. Target is to be brought
	// near the top at the next one.
	anchor, target *gtk.Widget
	anchorTop      float64
	// value is where the reader or we last put the view, and upper the height of the content then.
	value, upper float64
	// ours marks our own scrolling, which must not be taken for the reader's.
	ours bool
}

func newScroller(
	scrolled *gtk.ScrolledWindow,
	column *gtk.Box,
	anchors iter.Seq[*gtk.Widget],
	moved func(byReader bool),
) *scroller {
	s := &scroller{column: column, adjustment: scrolled.VAdjustment(), anchors: anchors, moved: moved, following: true}
	s.adjustment.ConnectValueChanged(s.scrolled)
	scrolled.ConnectEdgeOvershot(func(gtk.PositionType) { moved(true) })

	// A position set during allocation is lost, and one set from an idle callback is a frame late. The end of the
	// layout phase is the moment in between: GTK lays out again before it paints.
	var clock *coreglib.Object
	var handler coreglib.SignalHandle
	scrolled.ConnectRealize(func() {
		clock = coreglib.BaseObject(scrolled.FrameClock())
		handler = clock.ConnectAfter("layout", s.laidOut)
	})
	scrolled.ConnectUnrealize(func() { clock.HandlerDisconnect(handler) })
	return s
}

// below is the height of what lies below the view, and above of what lies above it.
func (s *scroller) below() float64 {
	return s.adjustment.Upper() - s.adjustment.PageSize() - s.adjustment.Value()
}

func (s *scroller) above() float64 { return s.adjustment.Value() }

func (s *scroller) scrolled() {
	if s.ours || s.adjustment.Upper() != s.upper { // content that shrinks pulls the view up with it
		return
	}
	value, before := s.adjustment.Value(), s.value
	s.value = value
	if value < before {
		s.following = s.following && s.below() < 1
	} else if s.below() < endSlack {
		s.following = s.hasEnd
	}
	if !s.following && s.anchor == nil { // a page may come before the next layout
		s.chooseAnchor()
	}
	s.moved(true)
}

func (s *scroller) laidOut() {
	if s.following {
		s.scrollTo(s.adjustment.Upper())
	} else if top, ok := s.top(s.target); ok {
		s.scrollTo(top - s.adjustment.PageSize()/5)
	} else if top, ok := s.top(s.anchor); ok && top != s.anchorTop {
		s.scrollTo(s.value + top - s.anchorTop)
	}
	s.value, s.upper = s.adjustment.Value(), s.adjustment.Upper()
	s.following = s.following || s.hasEnd && s.below() < 1
	s.target, s.anchor = nil, nil
	if !s.following {
		s.chooseAnchor()
	}
	s.moved(false)
}

// chooseAnchor takes the last candidate that begins above the view, or else the first.
func (s *scroller) chooseAnchor() {
	for child := range s.anchors {
		top, ok := s.top(child)
		if s.anchor != nil && top > s.value {
			return
		}
		if ok {
			s.anchor, s.anchorTop = child, top
		}
	}
}

func (s *scroller) scrollTo(value float64) {
	s.ours = true
	s.adjustment.SetValue(value)
	s.ours = false
}

func (s *scroller) top(child *gtk.Widget) (y float64, ok bool) {
	if child == nil || !child.Visible() {
		return 0, false
	}
	bounds, ok := child.ComputeBounds(s.column)
	return float64(bounds.Y()), ok
}

// forget must be called for a child that leaves the column.
func (s *scroller) forget(child *gtk.Widget) {
	if s.anchor == child {
		s.anchor = nil
	}
	if s.target == child {
		s.target = nil
	}
}

// follow goes to the end and stays there.
func (s *scroller) follow() {
	s.following, s.hasEnd = true, true
	s.column.QueueResize()
}

// jumpTo brings a child near the top of the view at the next layout.
func (s *scroller) jumpTo(child *gtk.Widget) {
	s.following, s.target = false, child
	s.column.QueueResize()
}

// bring scrolls to a stretch of the column as it is laid out now, unless that is well in view already.
func (s *scroller) bring(top, bottom float64) {
	if top < s.above()+endSlack || bottom > s.above()+s.adjustment.PageSize()-endSlack {
		s.scrollTo(top - s.adjustment.PageSize()/3)
	}
	s.value, s.anchor = s.adjustment.Value(), nil
	s.following = s.hasEnd && s.below() < 1
	if !s.following {
		s.chooseAnchor()
	}
}

// page scrolls up (-1) or down (1) as if the reader had.
func (s *scroller) page(direction int) {
	s.adjustment.SetValue(s.adjustment.Value() + float64(direction)*s.adjustment.PageIncrement())
	s.moved(true)
}
