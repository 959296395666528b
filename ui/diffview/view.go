// Package diffview shows how two texts differ, with line numbers, colours and marks within a line. A [View] takes a file of
// any length, and an [Excerpt] goes into a card.
package diffview

import (
	"embed"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/diff"
	"omacrew/ui/adw"
	"omacrew/ui/prose"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Document is what a View shows.
type Document struct {
	diff.Diff
	// File picks the colours.
	File string
	// CanUndo gives each hunk a button, unless it is among those Undone, by its number from 1.
	CanUndo bool
	Undone  []int
	// Comments go below their lines, by the place of each.
	Comments map[int]string
}

// Events is what a View tells of.
type Events struct {
	// Activated is called for Enter or a double click on a line.
	Activated func()
	UndoHunk  func(number int)
}

// View shows one Document at a time. Its lines can be selected.
type View struct {
	Root *gtk.Widget
	List *gtk.ListView

	events    Events
	items     *view.LongList[*item]
	selection *gtk.MultiSelection
	document  Document
	painter   *painter
	rows      []row
	// twoSides is sideBySide for a Document that has two.
	sideBySide, twoSides bool
	unfolded             map[int]bool
}

// NewView returns an empty one.
func NewView(events Events) *View {
	v := &View{events: events, painter: &painter{}}
	view.Build(uiFiles, "view.ui", v)
	v.items = view.NewLongList(v.List, func() *item { return newItem(v) }, (*item).show)
	v.selection = gtk.NewMultiSelection(v.items.Model)
	v.List.SetModel(v.selection)
	v.List.ConnectActivate(func(position uint) {
		if r := v.rows[position]; r.isHeading {
			v.unfold(r)
		} else {
			events.Activated()
		}
	})
	adw.StyleManagerGetDefault().ConnectDarkChanged(v.Refresh)
	return v
}

// Show turns to a Document. If its lines are those that are shown, the reader stays where they are.
func (v *View) Show(document Document) {
	isSame := document.File == v.document.File && slices.Equal(document.Lines, v.document.Lines)
	v.document = document
	if isSame {
		v.Refresh()
		return
	}
	v.items.Splice(0, len(v.rows), 0)
	v.painter, v.unfolded, v.rows = newPainter(document.Diff, document.File, prose.Style()), map[int]bool{}, nil
	v.arrange()
}

// Refresh paints the rows again, as after a change to the Document's Comments.
func (v *View) Refresh() {
	v.painter.style = prose.Style()
	v.items.Refresh()
}

// SetSideBySide chooses between two columns and one.
func (v *View) SetSideBySide(on bool) {
	if on != v.sideBySide {
		selected := v.Selected()
		v.sideBySide = on
		v.arrange()
		position := slices.IndexFunc(
			v.rows,
			func(r row) bool { return len(selected) > 0 && slices.Contains(v.linesOf(r), selected[0]) },
		)
		if position >= 0 {
			v.List.ScrollTo(uint(position), gtk.ListScrollSelect, nil)
		}
	}
}

// hasTwoSides is false for a file that is all new or all gone.
func (v *View) hasTwoSides() bool {
	lines := v.document.Lines
	return v.sideBySide && slices.ContainsFunc(lines, func(line diff.Line) bool { return line.Kind != lines[0].Kind })
}

func (v *View) arrange() {
	v.items.Splice(0, len(v.rows), 0)
	v.twoSides = v.hasTwoSides()
	v.rows = arrange(v.document.Diff, v.twoSides, v.unfolded)
	v.items.Splice(0, 0, len(v.rows))
	if len(v.rows) > 0 {
		v.List.ScrollTo(0, gtk.ListScrollNone, nil)
	}
}

func (v *View) unfold(heading row) {
	if heading.folded.From == heading.folded.To {
		return
	}
	position, before := slices.Index(v.rows, heading), len(v.rows)
	v.unfolded[heading.folded.From] = true
	v.rows = arrange(v.document.Diff, v.twoSides, v.unfolded)
	v.items.Splice(position, 1, len(v.rows)-before+1)
	v.goTo(position)
}

func (v *View) goTo(position int) {
	v.List.ScrollTo(uint(position), gtk.ListScrollFocus|gtk.ListScrollSelect, nil)
	v.List.GrabFocus()
}

// cursor is the position of the first row that is selected, or none.
func (v *View) cursor() int {
	if selected := v.selection.Selection(); !selected.IsEmpty() {
		return int(selected.Minimum())
	}
	return none
}

// Focus gives the lines the keyboard, at the first change unless some are selected.
func (v *View) Focus() {
	if v.cursor() == none {
		v.StepHunk(1)
	}
	v.List.GrabFocus()
}

// Hunk is the number of the one that the selection begins in, or zero.
func (v *View) Hunk() int {
	if cursor := v.cursor(); cursor != none {
		return v.rows[cursor].hunk
	}
	return 0
}

// StepHunk selects the first changed line of the next hunk, or for -1 of the one before.
func (v *View) StepHunk(step int) {
	present, wanted := v.Hunk(), 0
	for i := v.cursor() + step; i >= 0 && i < len(v.rows) && wanted == 0; i += step {
		if v.rows[i].hunk != present {
			wanted = v.rows[i].hunk
		}
	}
	first := slices.IndexFunc(v.rows, func(r row) bool { return r.hunk == wanted && r.left != r.right })
	if wanted != 0 && first >= 0 {
		v.goTo(first)
	}
}

// Selected lists the places of the selected lines, in order.
func (v *View) Selected() (places []int) {
	selected := v.selection.Selection()
	for i := range uint(selected.Size()) {
		places = append(places, v.linesOf(v.rows[selected.Nth(i)])...)
	}
	slices.Sort(places)
	return places
}

// linesOf lists the places of those that a row shows.
func (v *View) linesOf(r row) []int {
	places := []int{r.left}
	if v.twoSides && r.right != r.left {
		places = append(places, r.right)
	}
	return slices.DeleteFunc(places, func(place int) bool { return place == none })
}
