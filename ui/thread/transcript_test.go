package thread

import (
	"fmt"
	"omacrew/ui/prose/marks"
	"omacrew/ui/thread/find"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/grant/granttest"
	"omacrew/store"
	"omacrew/ui/markdown/markdowntest"
)

// bytesRead counts what this process has read from files, which is how SQLite gets its pages.
func bytesRead() (count int) {
	must(fmt.Sscanf(string(must(os.ReadFile("/proc/self/io"))), "rchar: %d", &count))
	return count
}

// GTK starts once in a process and stays with one goroutine, so the checks cannot be tests or subtests of their own.
func TestLongThreadsCostOnlyWhatIsInView(t *testing.T) {
	w := newRig(t, 1).newWindow()
	checkToolCallsKeepFewRowsAndReadNoLargeBody(t, w)
	checkWhatIsInViewIsPaintedAndLittleElse(t, w)
	checkFindCountsWhatRowsShow(t, w)
}

func checkToolCallsKeepFewRowsAndReadNoLargeBody(t *testing.T, w *window) {
	const large = 1 << 20
	r := w.rig
	seed := func(calls int, lastOutput string) *seededThread {
		thread := r.newThread(r.bot)
		thread.ask("Build everything")
		for left := calls; left > 0; left-- {
			output := "ok"
			if left < 100 && left%10 == 1 {
				output = lastOutput
			}
			thread.call("bash", "make", store.Output{Text: output})
		}
		thread.endTurn()
		return thread
	}
	short, long := seed(5, "ok"), seed(10_000, strings.Repeat("1 file compiled\n", large/16))
	w.open(short) // which reads the fonts and icons

	for _, hideTools := range []bool{true, false} {
		must(r.core.Bots.EditBot(granttest.Person, r.bot.ID, func(bot *store.Bot) { bot.HideTools = hideTools }))
		w.openBlank()
		before := bytesRead()
		w.open(long)
		rows := w.transcript.rows
		if read := bytesRead() - before; len(rows) > maxRows || read >= large {
			t.Errorf("with hideTools %v there are %d rows, after reading %d bytes", hideTools, len(rows), read)
		}
		if visible := slices.ContainsFunc(rows, func(r row) bool { return r.root().Visible() }); visible == hideTools {
			t.Errorf("with hideTools %v, that a call shows is %v", hideTools, visible)
		}
		if !w.transcript.Earlier.Visible() {
			t.Errorf("with hideTools %v there is no way to the earlier Entries", hideTools)
		}
	}

	before := bytesRead()
	last := w.transcript.rows[len(w.transcript.rows)-1].(*toolRow)
	last.Toggle.SetActive(true)
	r.await("the output", func() bool { return strings.Contains(last.body.Output.Text(), "1 file compiled") })
	if read := bytesRead() - before; read < large {
		t.Errorf("unfolding a large call read only %d bytes, so the count misses the store's reads", read)
	}
}

func checkWhatIsInViewIsPaintedAndLittleElse(t *testing.T, w *window) {
	thread := w.rig.newThread(w.rig.bot)
	for range 2 {
		thread.ask("Why does the upload fail?")
		thread.add(store.TextEntry, markdowntest.Reply(6000))
		thread.endTurn()
	}
	w.open(thread)
	scrolled, scroller := w.transcript.Scrolled, w.transcript.scroller
	height := float32(scrolled.Height())

	var check func(widget *gtk.Widget, painted bool)
	check = func(widget *gtk.Widget, painted bool) {
		painted = painted && widget.Opacity() > 0
		if !widget.HasCSSClass("block") && !widget.HasCSSClass("user-entry") {
			for child := widget.FirstChild(); child != nil; child = gtk.BaseWidget(child).NextSibling() {
				check(gtk.BaseWidget(child), painted)
			}
			return
		}
		bounds, _ := widget.ComputeBounds(scrolled)
		outsideBy := max(bounds.Y()-height, -bounds.Y()-bounds.Height())
		if outsideBy < 0 && !painted || outsideBy > height && painted {
			t.Fatalf(
				"at %.0f px, painted is %v for a widget %.0f px outside the view",
				scroller.above(),
				painted,
				outsideBy,
			)
		}
	}
	for {
		check(&w.transcript.Column.Widget, true)
		if scroller.above() == 0 {
			return
		}
		scroller.page(-1)
		w.awaitFrame("the page above", func() bool { return true })
	}
}

// Find counts in the store and marks in the widgets, so the two must agree on every kind of row.
func checkFindCountsWhatRowsShow(t *testing.T, w *window) {
	thread := w.rig.newThread(w.rig.bot)
	thread.ask("Why does **the** upload fail?")
	thread.add(store.ThinkingEntry, "The log should say.")
	thread.call("read", "the/client.go", store.Output{Text: "the output"})
	thread.add(store.TextEntry, markdowntest.Reply(3000)+"\n\n| the |\n|-|\n"+strings.Repeat("| t*h*e |\n", 90))
	thread.endTurn()
	for sender, text := range map[store.Sender]string{
		store.Mail: "[the](http://the) mail", store.Result: "Finished: the task\n\n`the` end", store.Omacrew: "Say the word",
	} {
		succeed(thread.store.EnqueueFrom(sender, thread.id, text))
		entry := must(thread.store.Deliver(must(thread.store.Queue(thread.id))[0].ID, 0))
		thread.turn, thread.last = entry.Turn, entry.ID
		thread.endTurn()
	}
	w.open(thread)

	phrase := find.NewPhrase("the")
	search := &marks.Search{In: phrase.In}
	entries := must(thread.store.TextsBefore(thread.id, 0, store.Latest, maxRows))
	slices.Reverse(entries)
	for i, r := range w.transcript.rows {
		r.reveal()
		counted, marked := 0, 0
		for _, text := range shownTexts(entries[i], phrase, display{}) {
			counted += len(phrase.In(text))
		}
		for _, piece := range r.pieces() {
			marked += piece.Highlight(search)
		}
		if counted != marked || counted == 0 {
			t.Errorf("%.40q has %d matches, and %d marks", entries[i].Text, counted, marked)
		}
	}

	w.open(w.rig.seedWork(20))
	for _, r := range w.transcript.rows {
		for _, piece := range r.pieces() {
			if attributes := piece.Widget.Attributes(); attributes != nil &&
				strings.Contains(attributes.String(), "background") {
				t.Errorf("a recycled label has kept its marks: %q", piece.Widget.Text())
			}
		}
	}
}
