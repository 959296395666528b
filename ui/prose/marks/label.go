// Package marks selects and highlights text that is spread over many labels.
//
// GTK lets only one label at a time have a selection, so all marks are drawn with Pango's attributes.
package marks

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/diamondburned/gotk4/pkg/graphene"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/diamondburned/gotk4/pkg/pango"

	"omacrew/ui/view"
)

// These colours suit light and dark alike. An alpha is out of 65535.
const (
	foundColour, currentColour, markedInk = "#f8e45c", "#ffa348", "#000000"
	opaque, selectedAlpha                 = 65535, 19660
)

// Span is a stretch of a text, in bytes.
type Span struct{ Start, End int }

// Search finds the stretches to highlight in a text, in order. Labels tell one from another by its address.
type Search struct{ In func(text string) []Span }

// Piece is a Label as part of a longer text.
type Piece struct {
	*Label
	// Gap is copied between the Piece before and this one, and Marker before a selection that has its start.
	Gap, Marker string
	// Begins means that it is the first of a part that can be selected at once, such as a reply.
	Begins bool
}

// Label is a label that can be marked. Its text must be set through it.
type Label struct {
	Widget *gtk.Label

	// own are the attributes that the widget came with, and painted those of the marks.
	own, painted string

	search *Search
	found  []Span
	// current is the index of the found stretch that stands out, or -1.
	current int

	// tint is the colour of the selection, and empty while the Label has no part in one.
	tint     string
	selected Span
}

// NewLabel wraps a label.
func NewLabel(widget *gtk.Label) *Label { return &Label{Widget: widget, current: -1} }

// SetMarkup is that of the widget.
func (l *Label) SetMarkup(markup string) {
	l.Widget.SetMarkup(markup)
	l.textChanged()
}

// SetText is [view.SetText].
func (l *Label) SetText(text string) {
	view.SetText(l.Widget, text)
	l.textChanged()
}

func (l *Label) textChanged() {
	if l.search != nil {
		l.found = l.search.In(l.Widget.Text())
	}
	l.paint()
}

// Highlight marks what a Search finds, or nothing for nil, and returns how many stretches that is.
func (l *Label) Highlight(search *Search) int {
	if search != l.search {
		l.search, l.found, l.current = search, nil, -1
		l.textChanged()
	}
	return len(l.found)
}

// Single makes one of the highlighted stretches stand out, and reports whether there is one with that index.
func (l *Label) Single(index int) bool {
	if index < 0 || index >= len(l.found) {
		index = -1
	}
	if index != l.current {
		l.current = index
		l.paint()
	}
	return index >= 0
}

// Line returns the top and the bottom of the line with the stretch that stands out, as an ancestor sees them.
func (l *Label) Line(ancestor gtk.Widgetter) (top, bottom float64) {
	_, offset := l.Widget.LayoutOffsets()
	character := l.Widget.Layout().IndexToPos(l.found[l.current].Start)
	_, top = translate(l.Widget, ancestor, 0, float64(offset+character.Y()/pango.SCALE))
	return top, top + float64(character.Height()/pango.SCALE)
}

// Clear takes all marks away. It is for a Label that will show something else.
func (l *Label) Clear() {
	l.search, l.found, l.current, l.tint = nil, nil, -1, ""
	l.paint()
}

func (l *Label) setSelection(span Span, tint string) {
	if span != l.selected || tint != l.tint {
		l.selected, l.tint = span, tint
		l.paint()
	}
}

func (l *Label) selectedText() string {
	text := l.Widget.Text()
	return text[runeStart(text, l.selected.Start):runeStart(text, l.selected.End)]
}

// offsetAt is the byte nearest to a point, which is given as an ancestor sees it.
func (l *Label) offsetAt(ancestor gtk.Widgetter, x, y float64) int {
	x, y = translate(ancestor, l.Widget, x, y)
	left, top := l.Widget.LayoutOffsets()
	x, y = x-float64(left), y-float64(top)
	layout, text := l.Widget.Layout(), l.Widget.Text()
	_, height := layout.PixelSize()
	if y < 0 {
		return 0
	}
	if y > float64(height) {
		return len(text)
	}
	offset, trailing, _ := layout.XYToIndex(int(x*pango.SCALE), int(y*pango.SCALE)) // outside, it is the nearest
	for range trailing {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset
}

func (l *Label) paint() {
	painted := l.attributes()
	if painted == l.painted {
		return
	}
	if l.painted == "" && l.Widget.Attributes() != nil {
		l.own = l.Widget.Attributes().String()
	}
	l.painted = painted
	if painted == "" && l.own == "" {
		l.Widget.SetAttributes(nil)
		return
	}
	l.Widget.SetAttributes(pango.AttrListFromString(strings.Trim(l.own+"\n"+painted, "\n")))
}

// attributes describes the marks as pango_attr_list_from_string reads them.
func (l *Label) attributes() string {
	if len(l.found) == 0 && l.tint == "" {
		return ""
	}
	type mark struct {
		Span
		colour string
	}
	var all []mark
	if l.tint != "" {
		all = append(all, mark{l.selected, l.tint})
	}
	for i, span := range l.found {
		colour := foundColour
		if i == l.current {
			colour = currentColour
		}
		all = append(all, mark{span, colour})
	}
	slices.SortStableFunc(all, func(a, b mark) int { return a.Start - b.Start }) // as Pango needs them

	text := l.Widget.Text()
	var list strings.Builder
	for _, m := range all {
		where := fmt.Sprint(runeStart(text, m.Start), runeStart(text, m.End))
		alpha := selectedAlpha
		if m.colour != l.tint {
			alpha = opaque
			fmt.Fprintln(&list, where, "foreground", markedInk)
		}
		fmt.Fprintln(&list, where, "background", m.colour)
		fmt.Fprintln(&list, where, "background-alpha", alpha)
	}
	return list.String()
}

// runeStart moves an offset back to the start of a character, since the text may have changed under it.
func runeStart(text string, offset int) int {
	if offset >= len(text) {
		return len(text)
	}
	for offset > 0 && !utf8.RuneStart(text[offset]) {
		offset--
	}
	return offset
}

func translate(from, to gtk.Widgetter, x, y float64) (toX, toY float64) {
	given := graphene.NewPointAlloc() // which owns the memory, unlike what Init returns
	given.Init(float32(x), float32(y))
	point, _ := gtk.BaseWidget(from).ComputePoint(to, given)
	return float64(point.X()), float64(point.Y())
}
