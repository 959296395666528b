package thread

import (
	"cmp"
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
	Root                  *gtk.Widget
	Scrolled              *gtk.ScrolledWindow
	Viewport              *gtk.Viewport
	Column, Working       *gtk.Box
	Spinner               *gtk.Spinner
	Doing                 *gtk.Label
	Earlier, Later, ToEnd *gtk.Button

	views    *view.Context
	entries  Entries
	scroller *scroller
	factory  *rowFactory
	loader   *view.Loader[page]
	// reachedEnd is called while the reader is at the end.
	reachedEnd func()

	thread  string
	display display
	doing   doing
	rows    []row // by the id of their Entry
	// atStart and atEnd mean that no Entry comes before or after the rows.
	atStart, atEnd bool
	// wanted is what the next read must fetch, and paging means that a page is on its way.
	wanted    need
	paging    bool
	arranging bool
	// warm means that a Thread has been shown.
	warm bool
}

func newTranscript(views *view.Context, entries Entries, reviewing *reviewing, reachedEnd func()) *transcript {
	t := &transcript{views: views, entries: entries, reachedEnd: reachedEnd}
	view.Build(uiFiles, "transcript.ui", t)
	t.scroller = newScroller(t.Scrolled, t.Column, t.steadyRows, t.scrolled)
	t.factory = newRowFactory(views, entries, reviewing, func() { t.scroller.following = false }, t.arrangeSoon)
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
	return t
}

// show turns to the end of a Thread, or to an Entry of it. The Thread "" has no Entries.
func (t *transcript) show(thread string, entry int64) {
	if thread != t.thread {
		t.removeRows(0, len(t.rows))
		t.thread, t.display.working, t.doing, t.atStart, t.atEnd = thread, false, doing{}, true, true
		t.arrange()
	}
	t.display.found = entry
	t.reload(entry)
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
	d.atLimit = atLimit(thread)
	if d != t.display || doing != t.doing {
		t.display, t.doing = d, doing
		t.arrange()
	}
}

// readToEnd reports whether the last Entry is there and in view.
func (t *transcript) readToEnd() bool {
	return len(t.rows) > 0 && t.scroller.following && !t.paging && t.Root.Mapped()
}

func (t *transcript) changed(change bus.Event) {
	switch {
	case change.Kind == bus.Lagged && t.scroller.following:
		t.reload(0)
	case change.Kind == bus.Lagged:
		t.atEnd, t.scroller.hasEnd = false, false // until the next page says so
		for _, r := range t.rows {
			t.reread(r.entry().ID)
		}
	case change.Kind == bus.FilesChanged:
		for _, r := range t.rows {
			if card, isCard := r.(*changesRow); isCard {
				card.show(card.shown)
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
	arrange(t.rows, t.display, t.atEnd)
	t.Earlier.SetVisible(!t.atStart)
	t.Later.SetVisible(!t.atEnd)
	t.Working.SetVisible(t.atEnd && t.doing.text != "")
	t.Spinner.SetVisible(view.MayAnimate() && t.doing.moving)
	view.SetText(t.Doing, t.doing.text)
}
