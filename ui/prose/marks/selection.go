package marks

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"
)

// position is a place between two characters of a Label.
type position struct {
	label  *Label
	offset int
}

// selection is a stretch of the text that the Pieces in an area make up.
type selection struct {
	area   *gtk.Box
	pieces func() []Piece
	// swatch is never shown. Its style has the colour of a selection.
	swatch *gtk.Box
}

// shown lists the Pieces that can be seen or scrolled to.
func (s *selection) shown() []Piece {
	return slices.DeleteFunc(s.pieces(), func(p Piece) bool { return !p.Widget.Mapped() })
}

func indexOf(pieces []Piece, label *Label) int {
	return slices.IndexFunc(pieces, func(p Piece) bool { return p.Label == label })
}

// positionAt returns the position nearest to a point of the area. It has no label if there is no text.
func (s *selection) positionAt(x, y float64) position {
	pieces := s.shown()
	if len(pieces) == 0 {
		return position{}
	}
	corner := func(i int) (left, top float64) {
		bounds, _ := pieces[i].Widget.ComputeBounds(s.area)
		return float64(bounds.X()), float64(bounds.Y())
	}
	below := sort.Search(len(pieces), func(i int) bool {
		_, top := corner(i)
		return top > y
	})
	i := max(0, below-1)
	for ; i > 0; i-- { // back along a row of a table
		left, top := corner(i)
		_, topBefore := corner(i - 1)
		if left <= x || topBefore != top {
			break
		}
	}
	return position{pieces[i].Label, pieces[i].offsetAt(s.area, x, y)}
}

// set selects what lies between two positions, or nothing if either is no longer there.
func (s *selection) set(from, to position) {
	pieces := s.shown()
	first, last := indexOf(pieces, from.label), indexOf(pieces, to.label)
	if last < first || last == first && to.offset < from.offset {
		first, last, from, to = last, first, to, from
	}
	colour := s.swatch.Color()
	tint := fmt.Sprintf("#%02x%02x%02x", channel(colour.Red()), channel(colour.Green()), channel(colour.Blue()))
	for i, piece := range pieces {
		if first < 0 || i < first || i > last {
			piece.setSelection(Span{}, "")
			continue
		}
		span := Span{0, math.MaxInt}
		if i == first {
			span.Start = from.offset
		}
		if i == last {
			span.End = to.offset
		}
		piece.setSelection(span, tint)
	}
}

func channel(share float32) uint8 { return uint8(min(max(share, 0), 1) * math.MaxUint8) }

// setAround selects the part that a Label is in, or everything if that part is selected already.
func (s *selection) setAround(label *Label) {
	pieces := s.shown()
	first := indexOf(pieces, label)
	last := first
	for first > 0 && !pieces[first].Begins {
		first--
	}
	for last < len(pieces)-1 && !pieces[last+1].Begins {
		last++
	}
	isPartial := func(p Piece) bool { return p.tint == "" || p.selected != Span{0, math.MaxInt} }
	if !slices.ContainsFunc(pieces[first:last+1], isPartial) {
		first, last = 0, len(pieces)-1
	}
	s.set(position{pieces[first].Label, 0}, position{pieces[last].Label, math.MaxInt})
}

// clear reports whether anything was selected.
func (s *selection) clear() (had bool) {
	for _, piece := range s.pieces() {
		had = had || piece.tint != ""
		piece.setSelection(Span{}, "")
	}
	return had
}

// text is what is selected, as it would be typed.
func (s *selection) text() string {
	var text strings.Builder
	selected := slices.DeleteFunc(s.shown(), func(p Piece) bool { return p.tint == "" })
	for i, piece := range selected {
		words := piece.selectedText()
		isEdge := i == 0 && piece.selected.Start > 0 || i == len(selected)-1
		if words == "" && isEdge {
			continue
		}
		if text.Len() > 0 {
			text.WriteString(piece.Gap)
		}
		if piece.selected.Start == 0 && len(selected) > 1 {
			text.WriteString(piece.Marker)
		}
		text.WriteString(words)
	}
	return text.String()
}
