package diffview

import (
	"cmp"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/diamondburned/gotk4/pkg/pango"

	"omacrew/resources/i18n"
	"omacrew/ui/view"
)

// item is the widget for any row of a View. The parts that most rows lack are made on first need.
type item struct {
	view        *View
	root, sides *gtk.Box
	left, right *side
	comment     *gtk.Label
	heading     *heading
	shown       row
}

type heading struct {
	Root          *gtk.Widget
	Unfold, Undo  *gtk.Button
	Range, Undone *gtk.Label
}

func newItem(v *View) *item {
	i := &item{
		view:  v,
		root:  gtk.NewBox(gtk.OrientationVertical, 0),
		sides: gtk.NewBox(gtk.OrientationHorizontal, 0),
		left:  newSide(),
	}
	i.sides.SetHomogeneous(true)
	i.sides.Append(i.left.Box)
	i.root.Append(i.sides)
	return i
}

func (i *item) Widget() gtk.Widgetter { return i.root }

func (i *item) show(position int) (name string) {
	v := i.view
	i.shown = v.rows[position]
	i.sides.SetVisible(!i.shown.isHeading)
	if i.heading != nil {
		i.heading.Root.SetVisible(i.shown.isHeading)
	}
	var names, comments []string
	for _, place := range v.linesOf(i.shown) {
		names, comments = append(names, nameOf(v.document.Lines[place])), append(comments, v.document.Comments[place])
	}
	i.showComment(strings.TrimSpace(strings.Join(comments, "\n")))
	if i.shown.isHeading {
		return i.showHeading()
	}
	i.showLines()
	return strings.Join(names, " ")
}

func (i *item) showLines() {
	v, r := i.view, i.shown
	if v.twoSides && i.right == nil {
		i.right = newSide()
		i.sides.Append(i.right.Box)
	}
	if i.right != nil {
		i.right.SetVisible(v.twoSides)
	}
	if !v.twoSides {
		i.left.show(v.painter, r.left, r.right, both)
		return
	}
	i.left.show(v.painter, r.left, r.right, earlier)
	i.right.show(v.painter, r.right, r.left, later)
}

func (i *item) showComment(text string) {
	if i.comment == nil && text != "" {
		i.comment = gtk.NewLabel("")
		i.comment.SetXAlign(0)
		i.comment.SetWrap(true)
		i.comment.SetWrapMode(pango.WrapWordChar)
		i.comment.AddCSSClass("diff-comment")
		i.root.Append(i.comment)
	}
	if i.comment != nil {
		view.SetText(i.comment, text)
	}
}

func (i *item) showHeading() (name string) {
	if i.heading == nil {
		i.heading = &heading{}
		view.Build(uiFiles, "heading.ui", i.heading)
		i.heading.Unfold.ConnectClicked(func() { i.view.unfold(i.shown) })
		i.heading.Undo.ConnectClicked(func() { i.view.events.UndoHunk(i.shown.hunk) })
		i.root.Append(i.heading.Root)
	}
	h, r, document := i.heading, i.shown, i.view.document
	var folded, place string
	if count := r.folded.To - r.folded.From; count > 0 {
		folded = i18n.Plural("Show %d Unchanged Line", "Show %d Unchanged Lines", count)
	}
	if r.hunk != 0 && len(document.Hunks) > 1 {
		place = i18n.Sprintf("Hunk %d of %d", r.hunk, len(document.Hunks))
	}
	isUndone := slices.Contains(document.Undone, r.hunk)
	h.Unfold.SetLabel(folded)
	h.Unfold.SetVisible(folded != "")
	h.Range.SetText(place)
	h.Undone.SetVisible(isUndone)
	h.Undo.SetVisible(document.CanUndo && r.hunk != 0 && !isUndone && len(document.Hunks) > 1)
	return cmp.Or(place, folded)
}
