package thread

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/build-aux/figure"
	"omacrew/store"
	"omacrew/ui/markdown/markdowntest"
)

func BenchmarkFigureMemory(b *testing.B) {
	const threadCount, switches = 20, 500
	r, random := newRig(b, 1), rand.New(rand.NewPCG(1, 1))
	screenshot := encodeScreenshot()
	var threads []*seededThread
	for range threadCount {
		threads = append(threads, r.seedVaried(random, screenshot))
	}
	w := r.newWindow()
	round := func() (pss, own []figure.Bytes) {
		// A fixed order would give each recycled widget the same content every time.
		random.Shuffle(len(threads), func(i, j int) { threads[i], threads[j] = threads[j], threads[i] })
		if threads[0].id == w.Thread() { // which would be no switch
			slices.Reverse(threads)
		}
		for _, thread := range threads {
			w.visit(thread)
			allNow, ownNow := figure.Memory(b)
			pss, own = append(pss, allNow), append(own, ownNow)
		}
		return pss, own
	}

	warmUp, _ := round()
	pssBefore, ownBefore := round()
	var pss, own []figure.Bytes
	for range switches / threadCount {
		pss, own = round()
	}
	// A single reading depends on the Thread that is open, so each end is the median over all of them.
	before, growth := figure.Median(pssBefore), figure.Median(own)-figure.Median(ownBefore)
	figure.Report(b, figure.Figure[figure.Bytes]{
		Name: "PSS after 500 Thread switches", Value: figure.Median(pss),
		BaselineName: "after one warm-up round", Baseline: before, Target: figure.Within(1.1),
	})
	// Another program that starts to use GTK lowers our PSS, which must not hide growth.
	figure.Report(b, figure.Figure[figure.Bytes]{
		Name: "the same with mapped files held still", Value: before + growth,
		BaselineName: "after one warm-up round", Baseline: before, Target: figure.Within(1.1),
	})
	figure.Report(b, figure.Figure[figure.Bytes]{
		Name: "the last single reading", Value: pss[threadCount-1],
		BaselineName: "the last of the warm-up", Baseline: warmUp[threadCount-1],
	})
}

// visit opens a Thread, unfolds its last tool call, and waits until that and every picture have been painted.
func (w *window) visit(thread *seededThread) {
	w.open(thread)
	var call *toolRow
	var strips []*gtk.Widget
	for _, r := range w.transcript.rows {
		switch r := r.(type) {
		case *toolRow:
			call = r
		case *userRow:
			if len(r.shown.Attachments) > 0 {
				strips = append(strips, gtk.BaseWidget(r.attachments.Root))
			}
		}
	}
	call.Toggle.SetActive(true)
	if len(call.shown.Attachments) > 0 {
		strips = append(strips, gtk.BaseWidget(call.body.files.Root))
	}
	w.rig.await("the tool call and the pictures", func() bool {
		return (call.body.Output.Text() != "" || call.body.diff.Root.Visible()) &&
			!slices.ContainsFunc(strips, func(strip *gtk.Widget) bool { return !showsPicture(strip) })
	})
	w.Root.QueueDraw()
	w.awaitFrame("a frame", func() bool { return true })
}

func showsPicture(widget gtk.Widgetter) bool {
	if picture, ok := widget.(*gtk.Picture); ok {
		return picture.Visible() && gtk.BaseWidget(picture.Parent()).Visible()
	}
	for child := gtk.BaseWidget(widget).FirstChild(); child != nil; child = gtk.BaseWidget(child).NextSibling() {
		if showsPicture(child) {
			return true
		}
	}
	return false
}

func encodeScreenshot() []byte {
	picture := image.NewRGBA(image.Rect(0, 0, 1280, 720))
	for i := range picture.Pix {
		picture.Pix[i] = []byte{byte(i / 20), byte(i / picture.Stride), 128, 255}[i%4]
	}
	var encoded bytes.Buffer
	succeed(png.Encode(&encoded, picture))
	return encoded.Bytes()
}

// seedVaried writes two to six Turns, whose kinds of content and sizes differ.
func (r *rig) seedVaried(random *rand.Rand, screenshot []byte) *seededThread {
	thread := r.newThread(r.bot)
	picture := func() []store.Attachment {
		return []store.Attachment{must(r.store.SaveAttachment(r.bot.ID, "screenshot.png", bytes.NewReader(screenshot)))}
	}
	lines := func(format string, most int) (text string) {
		for range 1 + random.IntN(most) {
			text += fmt.Sprintf(format, random.IntN(100_000))
		}
		return text
	}
	for range 2 + random.IntN(5) {
		var attached []store.Attachment
		if random.IntN(5) == 0 {
			attached = picture()
		}
		thread.ask(lines("Have a look at order %d. ", 5), attached...)
		thread.add(store.ThinkingEntry, lines("It may be line %d. ", 20))
		for range 1 + random.IntN(4) {
			switch random.IntN(4) {
			case 0:
				thread.call("computer", "screenshot", store.Output{Text: "Done."})
				succeed(
					r.store.AddToolPicture(store.Thread{ID: thread.id, Bot: thread.bot}, thread.last, 1, screenshot),
				)
			case 1:
				thread.call(
					"edit",
					"orders.go",
					store.Output{Diff: "@@ -1 +1 @@\n" + lines("-limit := %[1]d\n+limit = %[1]d\n", 20)},
				)
			default:
				thread.call("bash", "make check", store.Output{Text: lines("ok  case %d\n", 100)})
			}
		}
		switch columns := 2 + random.IntN(4); random.IntN(4) {
		case 0:
			thread.add(
				store.TextEntry,
				"Run this:\n\n```python\n"+lines("total += weigh(\"item\", %d)  # by hand\n", 80)+"```\n",
			)
		case 1:
			thread.add(store.TextEntry, strings.Repeat("| Order ", columns)+"|\n"+strings.Repeat("|--", columns)+"|\n"+
				lines(strings.Repeat("| **%[1]d** ", columns)+"|\n", 20))
		case 2:
			thread.add(
				store.TextEntry,
				lines(
					"Order %d was *held* at the [depot](https://example.org) over the weekend.\n\n- It ships today.\n\n",
					8,
				),
			)
		default:
			thread.add(store.TextEntry, markdowntest.Reply(500+random.IntN(2500)))
		}
		thread.endTurn()
	}
	return thread
}
