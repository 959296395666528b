package view

import (
	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
)

// LongList fills a list view with any number of items, of which only those near the view have a row. Its items are only
// their positions.
type LongList[R Row] struct {
	// Model is for the list view's selection.
	Model *gtk.StringList

	pool Pool[R]
	fill func(row R, position int) (name string)
	// bound has the rows that show an item, by the address of that.
	bound map[uintptr]boundRow[R]
}

type boundRow[R Row] struct {
	item *gtk.ListItem
	row  R
}

// NewLongList returns an empty one. Fill shows the item at a position in a row that may have shown another, and returns
// what a screen reader calls it.
func NewLongList[R Row](
	list *gtk.ListView,
	newRow func() R,
	fill func(row R, position int) (name string),
) *LongList[R] {
	l := &LongList[R]{
		Model: gtk.NewStringList(nil),
		pool:  Pool[R]{New: newRow},
		fill:  fill,
		bound: map[uintptr]boundRow[R]{},
	}
	factory := gtk.NewSignalListItemFactory()
	factory.ConnectBind(func(object *coreglib.Object) {
		shown := boundRow[R]{item: object.Cast().(*gtk.ListItem), row: l.pool.Get()}
		l.bound[object.Native()] = shown
		l.show(shown)
		shown.item.SetChild(shown.row.Widget())
	})
	factory.ConnectUnbind(func(object *coreglib.Object) {
		shown := l.bound[object.Native()]
		delete(l.bound, object.Native())
		shown.item.SetChild(nil)
		l.pool.Put(shown.row)
	})
	list.SetFactory(&factory.ListItemFactory)
	return l
}

func (l *LongList[R]) show(shown boundRow[R]) {
	shown.item.SetAccessibleLabel(Plain(l.fill(shown.row, int(shown.item.Position()))))
}

// Len is the number of items.
func (l *LongList[R]) Len() int { return int(l.Model.NItems()) }

// Splice takes out some items at a position, and puts in new ones. Fill must know the new positions by then.
func (l *LongList[R]) Splice(position, removed, added int) {
	l.Model.Splice(uint(position), uint(removed), make([]string, added))
}

// Refresh fills the rows again.
func (l *LongList[R]) Refresh() {
	for _, shown := range l.bound {
		if int(shown.item.Position()) < l.Len() { // one that has left the list stays bound while anything refers to it
			l.show(shown)
		}
	}
}
