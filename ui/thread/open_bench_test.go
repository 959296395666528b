package thread

import (
	"fmt"
	"testing"
	"time"

	"omacrew/build-aux/figure"
	"omacrew/store"
	"omacrew/ui/markdown/markdowntest"
)

func BenchmarkFigureOpen(b *testing.B) {
	r := newRig(b, 1)
	short, long := r.seedWork(100), r.seedWork(100_000)
	w := r.newWindow()
	opening := func(thread *seededThread) func() time.Duration {
		return func() time.Duration {
			w.openBlank()
			return figure.WallTime(func() { w.open(thread) })
		}
	}
	ofLong, ofShort := figure.Alternate(21, opening(long), opening(short))
	figure.Report(b, figure.Figure[time.Duration]{
		Name: "open a Thread of 100,000 Entries", Value: figure.Median(ofLong),
		BaselineName: "of 100", Baseline: figure.Median(ofShort), Target: figure.Within(1.5),
	})
}

// seedWork repeats a Turn of ten Entries.
func (r *rig) seedWork(entries int) *seededThread {
	thread, reply := r.newThread(r.bot), markdowntest.Reply(1000)
	for turn := range entries / 10 {
		thread.ask(fmt.Sprintf("Why does upload %05d fail?", turn))
		thread.add(store.ThinkingEntry, "The log should say which request timed out.")
		for _, file := range []string{"upload.go", "client.go"} {
			thread.add(store.TextEntry, "I will look at `"+file+"` next.")
			thread.call("read", file, store.Output{Text: "package upload\n"})
			thread.call("bash", "go test ./upload", store.Output{Text: "FAIL: TestSend timed out\n"})
		}
		thread.add(store.ThinkingEntry, "It needs to try again.")
		thread.add(store.TextEntry, reply)
		thread.endTurn()
	}
	return thread
}
