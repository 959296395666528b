package diffview

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/diamondburned/gotk4/pkg/pango"

	"omacrew/agents/workspace/diff"
)

// side shows one line with its numbers. It is built in code, since hundreds are made at once.
type side struct {
	*gtk.Box
	gutter, text *gtk.Label
}

func newSide() *side {
	s := &side{Box: gtk.NewBox(gtk.OrientationHorizontal, 0), gutter: gtk.NewLabel(""), text: gtk.NewLabel("")}
	s.gutter.SetYAlign(0)
	s.gutter.AddCSSClass("gutter")
	s.text.SetXAlign(0)
	s.text.SetYAlign(0)
	s.text.SetHExpand(true)
	s.text.SetWrap(true)
	s.text.SetWrapMode(pango.WrapWordChar)
	s.Append(s.gutter)
	s.Append(s.text)
	return s
}

func (s *side) Widget() gtk.Widgetter { return s.Box }

// column says which of a line's numbers a side has.
type column int

const (
	both column = iota
	earlier
	later
)

// show takes none for a side that has no line.
func (s *side) show(p *painter, place, counterpart int, in column) {
	if place == none {
		s.SetCSSClasses([]string{"diff-line", "absent"})
		s.gutter.SetText("")
		s.text.SetText("")
		return
	}
	line := p.lines[place]
	class := []string{diff.Same: "same", diff.Removed: "removed", diff.Added: "added", diff.Remark: "same"}[line.Kind]
	numbers := [][]int{both: {line.Old, line.New}, earlier: {line.Old}, later: {line.New}}[in]
	s.SetCSSClasses([]string{"diff-line", class})
	s.gutter.SetText(p.gutter(line, numbers...))
	s.text.SetMarkup(`<span insert_hyphens="false">` + p.markup(place, counterpart) + "</span>")
}
