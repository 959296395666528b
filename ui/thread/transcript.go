package thread

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/crew"
	"omacrew/store"
	"omacrew/ui/view"
)

const (
	// pageSize is how many Entries are read at a time, and about how many are kept while the end is followed.
	pageSize = 40
	// loadAhead is how near, in pixels, the reader gets to the first row before earlier ones are read.
	loadAhead = 600
)

// transcript shows a stretch of a Thread's Entries, and keeps it in step with the store.
type transcript struct {
	Root     *gtk.Widget
	Scrolled *gtk.ScrolledWindow
	Column   *gtk.Box
	Working  *gtk.Box
	ToEnd    *gtk.Button

	views    *view.Context
	scroller *scroller
	factory  *rowFactory
	loader   *view.Loader[page]

	thread string
	rows   []row // by the id of their Entry
	// atStart means that no Entry comes before the rows.
	atStart bool
	// wanted is what the next read must fetch.
	wanted need
}

// need describes a read.
type need struct {
	// afresh replaces all rows with the last page.
	afresh  bool
	earlier bool
	changed map[int64]bool
}

type page struct {
	need
	entries []store.Entry
	atStart bool
}

func newTranscript(views *view.Context) *transcript {
	t := &transcript{views: views}
	view.Build("transcript.ui", t)
	t.scroller = newScroller(t.Scrolled, t.Column, t.scrolled)
	t.factory = newRowFactory(views, func() { t.scroller.following = false })
	t.loader = view.NewLoader(views, t.prepare, t.apply)
	t.ToEnd.ConnectClicked(t.showEnd)
	return t
}

// show turns to a Thread, or to nothing for "".
func (t *transcript) show(thread string) {
	t.thread = thread
	t.removeRows(0, len(t.rows))
	t.Working.SetVisible(false)
	t.reload()
}

func (t *transcript) reload() {
	t.loader.Cancel()
	if t.wanted = (need{afresh: true}); t.thread != "" {
		t.loader.Load()
	}
}

func (t *transcript) showEnd() { t.scroller.follow() }

func (t *transcript) setActivity(activity store.Activity) {
	t.Working.SetVisible(activity.State == store.TurnRunning && !activity.Waiting)
}

func (t *transcript) changed(change crew.Change) {
	switch {
	case change.Kind == crew.Lagged:
		t.reload()
	case change.Thread != t.thread:
	case change.Kind == crew.TextAppended && t.appendText(change):
	case change.Kind == crew.TextAppended || change.Kind == crew.EntryChanged:
		if t.wanted.changed == nil {
			t.wanted.changed = map[int64]bool{}
		}
		t.wanted.changed[change.Entry] = true
		t.loader.Load()
	}
}

// appendText reports whether the row now has the text. If it has missed some, it must be read again.
func (t *transcript) appendText(change crew.Change) bool {
	i, found := t.find(change.Entry)
	if !found {
		return false
	}
	streaming, ok := t.rows[i].(streamingRow)
	if ok && streaming.length() == change.Offset {
		streaming.appendText(change.Text)
	}
	return ok && streaming.length() > change.Offset
}

func (t *transcript) find(entry int64) (int, bool) {
	return slices.BinarySearchFunc(t.rows, entry, func(r row, id int64) int { return cmp.Compare(r.entry().ID, id) })
}

func (t *transcript) scrolled() {
	t.ToEnd.SetVisible(!t.scroller.following)
	if len(t.rows) > 0 && !t.atStart && !t.wanted.earlier && t.scroller.above() < loadAhead {
		t.wanted.earlier = true
		t.loader.Load()
	}
}

func (t *transcript) prepare() func() (page, error) {
	service, thread, p := t.views.Crew, t.thread, page{need: t.wanted}
	t.wanted = need{earlier: p.earlier} // until they have been laid out, or scrolling would ask twice
	first := int64(store.Latest)
	if len(t.rows) > 0 && !p.afresh {
		first = t.rows[0].entry().ID
	}
	return func() (_ page, err error) {
		if p.afresh || p.earlier {
			p.entries, err = service.EntriesBefore(thread, first, pageSize)
			p.atStart = len(p.entries) < pageSize
		}
		for _, id := range slices.Sorted(maps.Keys(p.changed)) {
			if !p.afresh && (id >= first || first == store.Latest) {
				entry, failure := service.Entry(id)
				p.entries, err = append(p.entries, entry), cmp.Or(err, failure)
			}
		}
		return p, err
	}
}

func (t *transcript) apply(p page, err error) {
	if errors.Is(err, store.ErrNotFound) || view.Failed(t.Root, err) {
		return
	}
	switch {
	case p.afresh:
		t.removeRows(0, len(t.rows))
		t.atStart = p.atStart
		t.scroller.follow()
	case p.earlier:
		t.atStart, t.wanted.earlier = p.atStart, false
		t.scroller.hold(t.rows[0].root())
	}
	for _, entry := range p.entries {
		t.put(entry)
	}
	if excess := len(t.rows) - pageSize; excess >= pageSize && t.scroller.following && !p.earlier {
		t.removeRows(0, excess)
		t.atStart = false
	}
	for i, r := range t.rows {
		r.place(t.rows, i)
	}
}

func (t *transcript) put(entry store.Entry) {
	i, found := t.find(entry.ID)
	if !found {
		var after gtk.Widgetter
		if i > 0 {
			after = t.rows[i-1].root()
		}
		t.rows = slices.Insert(t.rows, i, t.factory.get(entry.Kind))
		t.Column.InsertChildAfter(t.rows[i].root(), after)
	}
	t.rows[i].show(entry)
}

func (t *transcript) removeRows(from, to int) {
	for _, r := range t.rows[from:to] {
		t.Column.Remove(r.root())
		t.factory.put(r)
	}
	t.rows = slices.Delete(t.rows, from, to)
}
