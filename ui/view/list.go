package view

import (
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"
)

// Row is the view of one item of a [List].
type Row interface{ Widget() gtk.Widgetter }

// List keeps one row for each key in a box or a list box. Rows that stay are left alone, so they keep the focus
// and what has been typed into them.
type List[K comparable, R Row] struct {
	pool   Pool[R]
	insert func(row gtk.Widgetter, after gtk.Widgetter, position int)
	remove func(row gtk.Widgetter)
	keys   []K
	rows   []R
}

// Box is a GtkBox or an AdwWrapBox.
type Box interface {
	InsertChildAfter(child, sibling gtk.Widgetter)
	Remove(child gtk.Widgetter)
}

// NewBoxList returns a List that fills a box.
func NewBoxList[K comparable, R Row](box Box, newRow func() R) *List[K, R] {
	return &List[K, R]{
		pool:   Pool[R]{New: newRow},
		insert: func(row, after gtk.Widgetter, _ int) { box.InsertChildAfter(row, after) },
		remove: box.Remove,
	}
}

// NewRowList returns a List that fills a list box.
func NewRowList[K comparable, R Row](list *gtk.ListBox, newRow func() R) *List[K, R] {
	return &List[K, R]{
		pool:   Pool[R]{New: newRow},
		insert: func(row, _ gtk.Widgetter, position int) { list.Insert(row, position) },
		remove: func(row gtk.Widgetter) {
			if row, ok := row.(*gtk.ListBoxRow); ok && row.IsSelected() { // or it would come back looking selected
				list.UnselectRow(row)
			}
			list.Remove(row)
		},
	}
}

// NewFlowList returns a List that fills a flow box, whose children the rows must be.
func NewFlowList[K comparable, R Row](box *gtk.FlowBox, newRow func() R) *List[K, R] {
	return &List[K, R]{
		pool:   Pool[R]{New: newRow},
		insert: func(row, _ gtk.Widgetter, position int) { box.Insert(row, position) },
		remove: box.Remove,
	}
}

// Set arranges the rows for these keys and returns them in order. A row that is new to its key may hold what it
// showed for another.
func (l *List[K, R]) Set(keys []K) []R {
	wanted := make(map[K]bool, len(keys))
	for _, key := range keys {
		wanted[key] = true
	}
	for i := len(l.keys) - 1; i >= 0; i-- {
		if !wanted[l.keys[i]] {
			l.pool.Put(l.take(i))
		}
	}
	for i, key := range keys {
		var row R
		switch at := slices.Index(l.keys[i:], key); {
		case at == 0:
			continue
		case at > 0:
			row = l.take(i + at)
		default:
			row = l.pool.Get()
		}
		var after gtk.Widgetter
		if i > 0 {
			after = l.rows[i-1].Widget()
		}
		l.insert(row.Widget(), after, i)
		l.keys, l.rows = slices.Insert(l.keys, i, key), slices.Insert(l.rows, i, row)
	}
	return l.rows
}

func (l *List[K, R]) take(i int) R {
	row := l.rows[i]
	l.remove(row.Widget())
	l.keys, l.rows = slices.Delete(l.keys, i, i+1), slices.Delete(l.rows, i, i+1)
	return row
}

// Rows returns the rows in order.
func (l *List[K, R]) Rows() []R { return l.rows }

// Keys returns the key of each item.
func Keys[T any, K comparable](items []T, key func(T) K) []K { return Each(items, key) }

// Each returns what a function makes of each item.
func Each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Positions returns the keys of a list whose rows need no identity.
func Positions(n int) []int {
	keys := make([]int, n)
	for i := range keys {
		keys[i] = i
	}
	return keys
}
