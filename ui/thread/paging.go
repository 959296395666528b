package thread

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"omacrew/store"
	"omacrew/ui/view"
)

const (
	// pageSize is how many Entries are read at a time. Twice as many are kept while the end is followed, and
	// maxRows while the reader is elsewhere.
	pageSize = 30
	maxRows  = 6 * pageSize
	// firstPageSize is for the first Thread of a window, for which no widget can be recycled.
	firstPageSize = 10
	// loadAhead is how near, in pixels, the reader gets to the first or last row before more are read.
	loadAhead = 600
)

// direction is where a page lies.
type direction int

const (
	nowhere direction = iota
	// afresh replaces all rows.
	afresh
	earlier
	later
)

// need describes a read: a page, and single Entries that have changed.
type need struct {
	page direction
	// around is the Entry for a fresh page to show, or zero for the end.
	around  int64
	changed map[int64]bool
}

type page struct {
	need
	// size is that of a fresh page at the end.
	size    int
	entries []store.Entry
	// atStart and atEnd are known only for an edge that the page lies at.
	atStart, atEnd bool
}

func (t *transcript) reload(around int64) {
	t.loader.Cancel()
	t.wanted, t.paging = need{page: afresh, around: around}, t.thread != ""
	if t.paging {
		t.loader.Load()
	}
}

func (t *transcript) turnPage(to direction) {
	if !t.paging && len(t.rows) > 0 {
		t.wanted.page, t.paging = to, true
		t.loader.Load()
	}
}

func (t *transcript) reread(entry int64) {
	if t.wanted.changed == nil {
		t.wanted.changed = map[int64]bool{}
	}
	t.wanted.changed[entry] = true
	t.loader.Load()
}

// scrolled pages as the reader nears an edge. Without the reader it only fills the view, and not for long: rows
// that are hidden or folded add no height, so it might otherwise read the whole Thread.
func (t *transcript) scrolled(byReader bool) {
	if !byReader {
		t.spotlight.follow(t.rows, t.scroller)
	}
	t.cull()
	t.ToEnd.SetVisible(!t.scroller.following)
	s := t.scroller
	switch {
	case !t.atStart && s.above() < loadAhead && (byReader || s.following && s.above() < 1 && len(t.rows) < 3*pageSize):
		t.turnPage(earlier)
	case !t.atEnd && s.below() < loadAhead && byReader:
		t.turnPage(later)
	}
	if t.readToEnd() {
		t.events.reachedEnd()
	}
}

// span is the ids of the first and the last Entry that may be shown without leaving a gap.
type span struct{ first, last int64 }

func (t *transcript) prepare() func() (page, error) {
	thread := t.thread
	p := page{need: t.wanted, size: pageSize}
	if !t.warm {
		p.size = firstPageSize
	}
	t.wanted = need{}
	shown := span{0, store.Latest}
	if len(t.rows) > 0 {
		shown.first = t.rows[0].entry().ID
		if !t.atEnd || p.page == later {
			shown.last = t.rows[len(t.rows)-1].entry().ID
		}
	}
	return func() (page, error) {
		err := p.read(t.factory.services.Entries, thread, shown)
		return p, err
	}
}

func (p *page) read(from Entries, thread string, shown span) (err error) {
	before := func(id int64, count int) {
		entries, entriesBeforeErr := from.EntriesBefore(thread, id, count+1)
		p.atStart, err = len(entries) <= count, cmp.Or(err, entriesBeforeErr)
		p.entries = append(p.entries, entries[max(0, len(entries)-count):]...)
	}
	after := func(id int64, count int) {
		entries, entriesAfterErr := from.EntriesAfter(thread, id, count+1)
		p.atEnd, err = len(entries) <= count, cmp.Or(err, entriesAfterErr)
		p.entries = append(p.entries, entries[:min(len(entries), count)]...)
	}
	switch {
	case p.page == afresh && p.around == 0:
		before(store.Latest, p.size)
		p.atEnd = true
		return err
	case p.page == afresh:
		before(p.around, pageSize/2)
		after(p.around-1, pageSize)
		return err
	case p.page == earlier:
		before(shown.first, pageSize)
	case p.page == later:
		after(shown.last, pageSize)
	}
	for _, id := range slices.Sorted(maps.Keys(p.changed)) {
		if shown.first <= id && id <= shown.last {
			entry, entryErr := from.Entry(id)
			p.entries, err = append(p.entries, entry), cmp.Or(err, entryErr)
		}
	}
	return err
}

func (t *transcript) apply(p page, err error) {
	if p.page != nowhere {
		t.paging = false
	}
	if errors.Is(err, store.ErrNotFound) || view.Failed(t.Root, err) {
		return
	}
	if p.page == afresh {
		t.warm = true
		t.removeRows(0, len(t.rows))
	}
	if p.page == afresh || p.page == earlier {
		t.atStart = p.atStart
	}
	if p.page == afresh || p.page == later {
		t.atEnd = p.atEnd
	}
	for _, entry := range p.entries {
		t.put(entry)
	}
	t.trim(p.page)
	t.scroller.hasEnd = t.atEnd
	t.arrange()

	if p.page != afresh {
		return
	}
	if i, found := t.find(p.around); found {
		t.rows[i].reveal()
		view.SetClass(t.rows[i].root(), "found", t.outlined == p.around)
		t.scroller.jumpTo(t.rows[i].root())
	} else {
		t.scroller.follow()
	}
}

// trim drops the rows that lie furthest from the reader.
func (t *transcript) trim(read direction) {
	excess := len(t.rows) - maxRows
	switch {
	case t.scroller.following && read == nowhere && len(t.rows) > 3*pageSize+pageSize/2:
		t.removeRows(0, len(t.rows)-2*pageSize)
		t.atStart = false
	case excess <= 0:
	case read == later:
		t.removeRows(0, excess)
		t.atStart = false
	default:
		t.removeRows(maxRows, len(t.rows))
		t.atEnd, t.scroller.following = false, false
	}
}
