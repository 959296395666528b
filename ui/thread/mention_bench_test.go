package thread

import (
	"context"
	"fmt"
	"omacrew/store"
	"slices"
	"testing"
	"time"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"golang.org/x/sys/unix"

	"omacrew/agents/workspace/paths"
	"omacrew/build-aux/figure"
	"omacrew/ui/panetest"
)

// madeUpFolder stands in for the disk, which is read only once for each mention.
type madeUpFolder struct{ index *paths.Index }

func (madeUpFolder) UnknownMention(store.Bot, string, string) string { return "" }
func (madeUpFolder) Origin(folder string) string                     { return folder }
func (f madeUpFolder) Paths(context.Context, ...string) paths.Index  { return *f.index }

func madeUpPaths(count int) (index paths.Index) {
	for i := range count {
		index = append(index, fmt.Sprintf("src/part%d/limits/limiter%d.go", i/100, i))
	}
	return append(index, "src/limiter.go")
}

// BenchmarkFigureMention is what the main thread spends on typing a mention that every path matches, letter by letter, until
// the best is painted.
func BenchmarkFigureMention(b *testing.B) {
	r := newRig(b, 1)
	var index paths.Index
	r.services.Composer.Workspace = madeUpFolder{&index}
	w := r.newWindow()
	w.Show(r.bot.ID, "")
	w.awaitFrame("the Bot", func() bool { return w.state.bot.ID != "" })
	shows := func(text string) bool {
		return slices.ContainsFunc(panetest.Find[*gtk.Label](w.composer.Root), func(label *gtk.Label) bool {
			return label.Mapped() && label.Text() == text
		})
	}
	typing := func(among paths.Index) func() time.Duration {
		return func() time.Duration {
			index = among
			began := threadTime()
			for _, letter := range "@limiter" {
				w.composer.Text.Buffer().InsertAtCursor(string(letter))
				w.awaitFrame("the letter", func() bool { return true })
			}
			w.composer.Root.QueueDraw() // it may have been painted with the last letter
			w.awaitFrame("the best match", func() bool { return shows("limiter.go") })
			took := threadTime() - began
			w.composer.Text.Buffer().SetText("")
			w.awaitFrame("the list to close", func() bool { return !shows("limiter.go") })
			return took
		}
	}
	ofMany, ofFew := figure.Alternate(11, typing(madeUpPaths(100_000)), typing(madeUpPaths(100)))
	figure.Report(b, figure.Figure[time.Duration]{
		Name: "main thread's time for a mention among 100,000 paths", Value: figure.Median(ofMany),
		BaselineName: "among 100", Baseline: figure.Median(ofFew), Target: figure.Within(1.5),
	})
}

func threadTime() time.Duration {
	var spent unix.Timespec
	succeed(unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &spent))
	return time.Duration(spent.Nano())
}
