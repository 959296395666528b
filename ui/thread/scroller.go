package thread

import (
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
	// moved is called after the reader has scrolled, and after each layout.
	moved func(byReader bool)

	// following can be true only while hasEnd is: while the column ends where its content does.
	following, hasEnd bool
	// anchor is a child whose top is to be at offset from the top of the view after the next layout.
	anchor *gtk.Widget
	offset float64
	value  float64
	// ours marks our own scrolling, which must not be taken for the reader's.
	ours bool
}

func newScroller(scrolled *gtk.ScrolledWindow, column *gtk.Box, moved func(byReader bool)) *scroller {
	s := &scroller{column: column, adjustment: scrolled.VAdjustment(), moved: moved, following: true}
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
	value, before := s.adjustment.Value(), s.value
	if s.value = value; s.ours || s.anchor != nil {
		return
	}
	if value < before {
		s.following = s.following && s.below() < 1 // content that shrinks pulls the view up with it
	} else if s.below() < endSlack {
		s.following = s.hasEnd
	}
	s.moved(true)
}

func (s *scroller) laidOut() {
	switch {
	case s.following:
		s.scrollTo(s.adjustment.Upper())
	case s.anchor != nil:
		if top, ok := s.top(s.anchor); ok {
			s.scrollTo(top - s.offset)
		}
	}
	s.anchor = nil
	s.following = s.following || s.hasEnd && s.below() < 1
	s.moved(false)
}

func (s *scroller) scrollTo(value float64) {
	s.ours = true
	s.adjustment.SetValue(value)
	s.ours = false
}

func (s *scroller) top(child *gtk.Widget) (y float64, ok bool) {
	bounds, ok := child.ComputeBounds(s.column)
	if !ok {
		return 0, false
	}
	return float64(bounds.Y()), true
}

// follow goes to the end and stays there.
func (s *scroller) follow() {
	s.following, s.hasEnd, s.anchor = true, true, nil
	s.column.QueueResize()
}

// jumpTo brings a child near the top of the view at the next layout.
func (s *scroller) jumpTo(child *gtk.Widget) {
	s.following, s.anchor, s.offset = false, child, s.adjustment.PageSize()/5
	s.column.QueueResize()
}

// page scrolls up (-1) or down (1) as if the reader had.
func (s *scroller) page(direction int) {
	s.adjustment.SetValue(s.adjustment.Value() + float64(direction)*s.adjustment.PageIncrement())
	s.moved(true)
}

// hold keeps a child where it is on the screen through the next layout, whatever comes or goes above it.
func (s *scroller) hold(child *gtk.Widget) {
	if top, ok := s.top(child); ok && s.anchor == nil {
		s.anchor, s.offset = child, top-s.adjustment.Value()
	}
}
