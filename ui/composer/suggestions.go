package composer

import (
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/view"
)

const suggestionsShown = 6

// suggestions is the list above the text, of ways to complete what is being typed. The focus stays in the text.
type suggestions struct {
	Root *gtk.Widget
	List *gtk.ListBox
	Note *gtk.Label

	rows     *view.List[int, *suggestionRow]
	offer    offer
	selected int
}

// offer is what the list shows. It is the zero value while the list is closed.
type offer struct {
	// title names the list, and note stands in for it while it has no items.
	title, note string
	items       []suggestion
	dismiss     func()
}

type suggestion struct {
	name, description string
	// typed means that the draft has all of it already, so that Enter sends.
	typed  bool
	accept func()
}

type suggestionRow struct {
	Root              *gtk.ListBoxRow
	Name, Description *gtk.Label

	accept func()
}

func (r *suggestionRow) Widget() gtk.Widgetter { return r.Root }

func newSuggestions() *suggestions {
	s := &suggestions{}
	view.Build(uiFiles, "suggestions.ui", s)
	s.rows = view.NewRowList[int](s.List, func() *suggestionRow {
		r := &suggestionRow{}
		view.Build(uiFiles, "suggestion.ui", r)
		return r
	})
	s.List.ConnectRowActivated(func(row *gtk.ListBoxRow) { s.rows.Rows()[row.Index()].accept() })
	return s
}

func (s *suggestions) show(o offer) {
	s.offer = o
	if len(o.items) > 0 {
		o.note = ""
	}
	view.SetText(s.Note, o.note)
	view.SetName(s.List, o.title)
	s.Root.SetVisible(true)
	s.choose(0)
}

func (s *suggestions) close() {
	s.offer = offer{}
	s.Root.SetVisible(false)
}

// choose selects an item, and shows the page of items that holds it.
func (s *suggestions) choose(item int) {
	s.selected = item
	first := item - item%suggestionsShown
	page := s.offer.items[first:min(first+suggestionsShown, len(s.offer.items))]
	for i, row := range s.rows.Set(view.Positions(len(page))) {
		row.accept = page[i].accept
		view.SetText(row.Name, page[i].name)
		view.SetText(row.Description, page[i].description)
		view.SetName(row.Root, page[i].name)
		if first+i == item {
			s.List.SelectRow(row.Root)
			s.Root.Announce(row.Name.Text(), gtk.AccessibleAnnouncementPriorityLow)
		}
	}
}

func (s *suggestions) handlesKey(key uint) bool {
	switch {
	case len(s.offer.items) == 0:
		return key == gdk.KEY_Escape && s.offer.dismiss != nil
	case isEnter(key):
		return !s.offer.items[s.selected].typed
	default:
		return key == gdk.KEY_Up || key == gdk.KEY_Down || key == gdk.KEY_Tab || key == gdk.KEY_Escape
	}
}

func (s *suggestions) keyPressed(key uint) {
	count := len(s.offer.items)
	switch key {
	case gdk.KEY_Escape:
		s.offer.dismiss()
	case gdk.KEY_Up:
		s.choose((s.selected + count - 1) % count)
	case gdk.KEY_Down:
		s.choose((s.selected + 1) % count)
	default:
		s.offer.items[s.selected].accept()
	}
}
