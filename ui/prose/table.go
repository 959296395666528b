package prose

import (
	"omacrew/ui/prose/marks"
	"unicode/utf8"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/markdown"
	"omacrew/ui/view"
)

// A cell with more characters than this wraps. A table that is still too wide scrolls sideways.
const wrapCellAt = 30

type table struct {
	Root *gtk.Widget
	Grid *gtk.Grid

	cells map[[2]int]*cell // by row and column
	spare *view.Pool[*cell]
	block *block
}

type cell struct {
	label  *marks.Label
	markup string
	table  *table
}

func (f *Factory) newTable() *block {
	t := &table{cells: map[[2]int]*cell{}, spare: &f.cells}
	view.Build(uiFiles, "block-table.ui", t)
	t.block = newBlock(markdown.Table, t.Root, t.show)
	t.block.labels = t.labels
	return t.block
}

func (t *table) labels() (labels []*marks.Label) {
	for row, markups := range t.block.shown.Rows {
		for column := range markups {
			labels = append(labels, t.cells[[2]int{row, column}].label)
		}
	}
	return labels
}

func (f *Factory) newCell() *cell {
	c := &cell{}
	c.label = f.newLabel(func() *View { return c.table.block.owner })
	c.label.Widget.SetWrap(false)
	return c
}

func (t *table) show(to markdown.Block) {
	for at, c := range t.cells {
		if at[0] >= len(to.Rows) || at[1] >= len(to.Rows[at[0]]) {
			t.Grid.Remove(c.label.Widget)
			c.label.Clear()
			c.set("")
			t.spare.Put(c)
			delete(t.cells, at)
		}
	}
	for row, markups := range to.Rows {
		for column, markup := range markups {
			c := t.cells[[2]int{row, column}]
			if c == nil {
				c = t.spare.Get()
				t.cells[[2]int{row, column}] = c
				c.table = t
				t.Grid.Attach(c.label.Widget, column, row, 1, 1)
				view.SetClass(c.label.Widget, "head", row == 0)
			}
			c.set(markup)
			if column < len(to.Align) {
				c.label.Widget.SetXAlign(
					map[markdown.Alignment]float32{markdown.Center: 0.5, markdown.Right: 1}[to.Align[column]],
				)
			}
		}
	}
}

// set gives the cell a fixed width, so that the table's height does not depend on the room it gets.
func (c *cell) set(markup string) {
	if markup == c.markup {
		return
	}
	c.markup = markup
	c.label.SetMarkup(markup)
	width := -1
	if utf8.RuneCountInString(c.label.Widget.Text()) > wrapCellAt {
		width = wrapCellAt
	}
	c.label.Widget.SetWrap(width > 0)
	c.label.Widget.SetWidthChars(width)
	c.label.Widget.SetMaxWidthChars(width)
}
