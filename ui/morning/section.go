package morning

import (
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/ui/view"
)

// maxRows keeps a section quick. The rest shows once these are read.
const maxRows = 100

// section is a titled list, which hides while it is empty.
type section struct {
	Root        *gtk.Box
	Title, More *gtk.Label
	List        *gtk.ListBox

	rows *view.List[key, *row]
}

func (p *Page) addSection(title string) *section {
	s := &section{}
	view.Build(uiFiles, "section.ui", s)
	s.Title.SetText(title)
	view.SetName(s.List, title)
	s.rows = view.NewRowList[key](s.List, p.newRow)
	s.List.ConnectRowActivated(func(row *gtk.ListBoxRow) { s.rows.Rows()[row.Index()].activate() })
	s.Root.SetVisible(false)
	p.Column.Append(s.Root)
	return s
}

func (s *section) show(lines []line) {
	more := ""
	if len(lines) > maxRows {
		more = i18n.Plural("%d more shows once these are read", "%d more show once these are read", len(lines)-maxRows)
		lines = lines[:maxRows]
	}
	view.SetText(s.More, more)
	s.holdOrder(lines)
	keys := view.Keys(lines, func(l line) key { return l.key })
	next := s.heirOfFocus(keys)
	for _, r := range s.rows.Rows() {
		if !slices.Contains(keys, r.line.key) {
			r.fold()
		}
	}
	for i, r := range s.rows.Set(keys) {
		r.show(lines[i])
	}
	s.Root.SetVisible(len(lines) > 0)
	if next >= 0 && len(lines) > 0 {
		s.rows.Rows()[min(next, len(lines)-1)].Root.GrabFocus()
	}
}

// holdOrder keeps the rows where they are while one is unfolded, with new ones below them. Moving a row would take the focus
// from its field.
func (s *section) holdOrder(lines []line) {
	rows := s.rows.Rows()
	if !slices.ContainsFunc(rows, func(r *row) bool { return r.unfolded }) {
		return
	}
	position := func(l line) int {
		at := slices.IndexFunc(rows, func(r *row) bool { return r.line.key == l.key })
		if at < 0 {
			return len(rows)
		}
		return at
	}
	slices.SortStableFunc(lines, func(a, b line) int { return position(a) - position(b) })
}

// heirOfFocus is the position of the row that has the focus and is about to go, or -1. It takes the focus off that row, since
// GTK would hand it to a Request's button.
func (s *section) heirOfFocus(staying []key) int {
	at := slices.IndexFunc(s.rows.Rows(), func(r *row) bool {
		return r.Root.StateFlags().Has(gtk.StateFlagFocusWithin) && !slices.Contains(staying, r.line.key)
	})
	if at >= 0 {
		view.Window(s.Root).SetFocus(nil)
	}
	return at
}
