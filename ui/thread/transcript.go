package thread

import (
	"cmp"
	"omacrew/ui/prose/marks"
	"omacrew/ui/thread/find"
	"slices"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/prose"
	"omacrew/ui/view"
)

// transcript shows a stretch of a Thread's Entries, and keeps it in step with the store.
type transcript struct {
	Root                  *gtk.Box
	Scrolled              *gtk.ScrolledWindow
	Viewport              *gtk.Viewport
	Column, Working       *gtk.Box
	Spinner               *gtk.Spinner
	Doing                 *gtk.Label
	Earlier, Later, ToEnd *gtk.Button

	views    *view.Context
	scroller *scroller
	factory  *rowFactory
	speakers *speakers
	loader   *view.Loader[page]
	events   transcriptEvents
	// finder is made on first need.
	finder    *find.Bar
	spotlight spotlight
	// outlined is the Entry that a link or a search in all Threads led to.
	outlined int64

	thread   string
	display  display
	doing    doing
	requests []store.Request
	rows     []row // by the id of their Entry
	// atStart and atEnd mean that no Entry comes before or after the rows.
	atStart, atEnd bool
	// wanted is what the next read must fetch, and paging means that a page is on its way.
	wanted    need
	paging    bool
	arranging bool
	// warm means that a Thread has been shown.
	warm bool
}

// transcriptEvents is what a transcript needs of its Pane.
type transcriptEvents struct {
	// reachedEnd is called while the reader is at the end, and leave when the keyboard should go back to the composer.
	reachedEnd, leave func()
	// requests returns the open ones of the Thread, as of the last update.
	requests func() []store.Request
}

func newTranscript(views *view.Context, services Services, reviewing *reviewing, events transcriptEvents) *transcript {
	t := &transcript{views: views, events: events}
	view.Build(uiFiles, "transcript.ui", t)
	t.scroller = newScroller(t.Scrolled, t.Column, t.steadyRows, t.scrolled)
	t.factory = newRowFactory(views, services, reviewing, func() { t.scroller.following = false }, t.arrangeSoon)
	t.speakers = newSpeakers(views, t.Column)
	t.loader = view.NewLoader(views, t.prepare, t.apply)
	t.Earlier.ConnectClicked(func() {
		t.scroller.following = false
		t.turnPage(earlier)
	})
	t.Later.ConnectClicked(func() { t.turnPage(later) })
	t.ToEnd.ConnectClicked(t.showEnd)
	adw.StyleManagerGetDefault().ConnectDarkChanged(func() {
		for _, r := range t.rows {
			r.restyle()
		}
	})

	// The view follows the keyboard's focus, but must not jump when a click begins a selection in a long text.
	click := gtk.NewGestureClick()
	click.SetButton(0)
	click.SetPropagationPhase(gtk.PhaseCapture)
	click.ConnectPressed(func(int, float64, float64) {
		t.Viewport.SetScrollToFocus(false)
		views.Post(func() { t.Viewport.SetScrollToFocus(true) })
	})
	t.Scrolled.AddController(click)
	marks.AllowSelecting(t.Column, t.pieces)
	return t
}

// show turns to the end of a Thread. The Thread "" has no Entries.
func (t *transcript) show(thread string) {
	if thread != t.thread {
		t.removeRows(0, len(t.rows))
		t.thread, t.display.working, t.doing, t.requests, t.atStart, t.atEnd = thread, false, doing{}, nil, true, true
		t.arrange()
	}
	t.reveal(0, "")
}

// reveal turns to an Entry, or to the end for zero. It marks the words in it that a search for query has found.
func (t *transcript) reveal(entry int64, query string) {
	if t.finder != nil {
		t.finder.Close()
	}
	t.display.found, t.outlined, t.spotlight = entry, entry, spotlightOnWords(entry, query)
	t.removeMarks()
	t.reload(entry)
}

func (t *transcript) removeMarks() {
	for _, r := range t.rows {
		(&spotlight{}).mark(r)
	}
}

func (t *transcript) openFinder() {
	if t.thread == "" {
		return
	}
	if t.finder == nil {
		t.finder = find.NewBar(t.views, find.Events{Source: t.source, Show: t.showMatch, Closed: t.events.leave})
		t.Root.Prepend(t.finder.Root)
	}
	t.finder.Open()
}

func (t *transcript) source() find.Source {
	thread, d, entries := t.thread, t.display, t.factory.services.Entries
	return find.Source{
		Read: func(from, before int64, limit int) ([]store.Entry, error) {
			return entries.TextsBefore(thread, from, before, limit)
		},
		Texts: func(entry store.Entry, phrase find.Phrase) []string { return shownTexts(entry, phrase, d) },
	}
}

func (t *transcript) showMatch(search *marks.Search, match find.Match) {
	t.spotlight, t.outlined = spotlight{search: search, match: match, pending: match.Entry != 0}, 0
	if search == nil {
		t.removeMarks()
	}
	t.Column.QueueResize() // the spotlight follows each layout
	if match.Entry == 0 {
		return
	}
	t.display.found = match.Entry
	i, isLoaded := t.find(match.Entry)
	if !isLoaded || t.paging {
		t.reload(match.Entry)
		return
	}
	t.rows[i].reveal()
	t.arrange()
}

// pieces lists the labels of all rows, for a selection.
func (t *transcript) pieces() (all []marks.Piece) {
	for _, r := range t.rows {
		pieces := r.pieces()
		first := slices.IndexFunc(pieces, func(piece marks.Piece) bool { return piece.Widget.Visible() })
		if first >= 0 {
			pieces[first].Gap, pieces[first].Begins = "\n\n", true
		}
		all = append(all, pieces...)
	}
	return all
}

func (t *transcript) showEnd() {
	if t.atEnd {
		t.scroller.follow()
	} else {
		t.reload(0)
	}
}

// update follows the Bot's switches and the Thread's Turn.
func (t *transcript) update(bot store.Bot, thread store.Thread, doing doing) {
	d := t.display
	d.hideThinking, d.hideTools, d.working = bot.HideThinking, bot.HideTools, thread.State == store.TurnRunning
	d.atLimit, d.folder = atLimit(thread), thread.Folder
	requests := t.events.requests()
	same := slices.EqualFunc(requests, t.requests, func(a, b store.Request) bool { return a.ID == b.ID })
	if d != t.display || doing != t.doing || !same {
		t.display, t.doing, t.requests = d, doing, requests
		t.arrange()
	}
}

// showSpeakers takes what [speakers.bots] has.
func (t *transcript) showSpeakers(bots map[string]store.Bot) {
	t.speakers.bots = bots
	t.speakers.arrange(t.rows)
}

// readToEnd reports whether the last Entry is there and in view.
func (t *transcript) readToEnd() bool {
	return len(t.rows) > 0 && t.scroller.following && !t.paging && t.Root.Mapped()
}

func (t *transcript) changed(change bus.Event) {
	change.Thread = store.ShownThread(change.Thread)
	if t.finder != nil && change.Kind == bus.Lagged {
		t.finder.Changed(1)
	} else if t.finder != nil && change.Kind == bus.EntryChanged && change.Thread == t.thread {
		t.finder.Changed(change.Entry)
	}
	switch {
	case change.Kind == bus.Lagged && t.scroller.following:
		t.reload(0)
	case change.Kind == bus.Lagged:
		t.atEnd, t.scroller.hasEnd = false, false // until the next page says so
		for _, r := range t.rows {
			t.reread(r.entry().ID)
		}
	case change.Kind == bus.FilesChanged || change.Kind == bus.BotChanged: // which changes who could review
		for _, r := range t.rows {
			if card, isCard := r.(*changesRow); isCard {
				card.show(card.shown)
			}
		}
	case change.Kind == bus.TeamChanged:
		for _, r := range t.rows {
			if card, isCard := r.(*resultRow); isCard {
				card.loader.Load()
			}
		}
	case change.Thread != t.thread:
	case change.Kind == bus.TextAppended && t.appendText(change):
	case change.Kind == bus.TextAppended || change.Kind == bus.EntryChanged:
		t.reread(change.Entry)
	}
}

// appendText reports whether the row now has the text. If it has missed some, it must be read again.
func (t *transcript) appendText(change bus.Event) bool {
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

func (t *transcript) put(entry store.Entry) {
	i, found := t.find(entry.ID)
	if entry.Hidden {
		if found {
			t.removeRows(i, i+1)
		}
		return
	}
	if !found {
		after := &t.Earlier.Widget
		if i > 0 {
			after = t.rows[i-1].root()
		}
		t.rows = slices.Insert(t.rows, i, t.factory.get(entry))
		t.Column.InsertChildAfter(t.rows[i].root(), after)
	}
	t.rows[i].show(entry)
}

func (t *transcript) removeRows(from, to int) {
	for _, r := range t.rows[from:to] {
		t.scroller.forget(r.root())
		t.Column.Remove(r.root())
		t.factory.put(r)
	}
	t.rows = slices.Delete(t.rows, from, to)
}

// cull spares GTK the painting of what is out of view.
func (t *transcript) cull() {
	top := t.scroller.above()
	band := prose.Band{Column: t.Column, Top: top, Bottom: top + float64(t.Viewport.Height())}
	for _, r := range t.rows {
		painted := band.Cull(r.root())
		if text, ok := r.(*textRow); ok && painted {
			text.prose.Cull(band)
		}
	}
}

// steadyRows yields the rows that can hold the view in place. A tool call within a run may fold away.
func (t *transcript) steadyRows(yield func(*gtk.Widget) bool) {
	for _, r := range t.rows {
		if tool, ok := r.(*toolRow); (!ok || tool.placed.last) && r.root().Visible() && !yield(r.root()) {
			return
		}
	}
}

// arrangeSoon is for callers that may be in the middle of changing the rows.
func (t *transcript) arrangeSoon() {
	if !t.arranging {
		t.arranging = true
		t.views.Post(t.arrange)
	}
}

func (t *transcript) arrange() {
	t.arranging = false
	arrange(t.rows, t.display, t.requests, t.atEnd)
	t.speakers.arrange(t.rows)
	t.Earlier.SetVisible(!t.atStart)
	t.Later.SetVisible(!t.atEnd)
	t.Working.SetVisible(t.atEnd && t.doing.text != "")
	t.Spinner.SetVisible(view.MayAnimate() && t.doing.moving)
	view.SetText(t.Doing, t.doing.text)
}
