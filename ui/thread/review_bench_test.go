package thread

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/workspace/changes"
	"omacrew/build-aux/figure"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/ui/panetest"
)

// BenchmarkFigureDiff runs from the request for the review pane to its first frame with lines.
func BenchmarkFigureDiff(b *testing.B) {
	r := newRig(b, 1)
	short, long := r.seedDiff(200), r.seedDiff(20_000)
	w := r.newWindow()
	opening := func(scope changes.Scope) func() time.Duration {
		return func() time.Duration {
			took := figure.WallTime(func() {
				w.reviewing.review(scope)
				w.awaitFrame("the lines", w.showsDiff)
			})
			w.reviewing.pane.Dialog.Close()
			w.awaitFrame("the pane to close", func() bool { return !w.reviewing.pane.Dialog.Mapped() })
			return took
		}
	}
	ofLong, ofShort := figure.Alternate(21, opening(long), opening(short))
	figure.Report(b, figure.Figure[time.Duration]{
		Name: "open a diff of 20,000 lines", Value: figure.Median(ofLong),
		BaselineName: "of 200", Baseline: figure.Median(ofShort), Target: figure.Within(2),
	})
}

func (w *window) showsDiff() bool {
	lists := panetest.Find[*gtk.ListView](w.reviewing.pane.FileBin.Widget)
	return slices.ContainsFunc(
		lists,
		func(list *gtk.ListView) bool { return list.Mapped() && list.FirstChild() != nil },
	)
}

// seedDiff plays a Turn that edits every fourth line of a file of code, so that its diff has that many lines, none folded.
func (r *rig) seedDiff(lines int) changes.Scope {
	var before, after strings.Builder
	for i := range lines / 5 {
		const function = "// Step%d retries.\nfunc Step%d(name string) error {\n\treturn retry(name, \"step %d\", %d)\n}\n"
		fmt.Fprintf(&before, function, i, i, i, 3)
		fmt.Fprintf(&after, function, i, i, i, 5)
	}
	folder := testbed.Dir(r.t)
	succeed(os.WriteFile(filepath.Join(folder, "steps.go"), []byte(before.String()), 0o600))
	message := must(r.core.Messages.Send(granttest.Person, bots.Outgoing{Bot: r.bot.ID, Text: "Edit", Folder: folder}))
	turn := testbed.Receive(r.t, r.turns, "the Turn")
	succeed(os.WriteFile(filepath.Join(folder, "steps.go"), []byte(after.String()), 0o600))
	turn.Out <- agents.TurnEnded{}
	must(r.core.Messages.Wait(r.t.Context(), message))
	return changes.Scope{Work: store.Work{Thread: message.Thread, Turn: must(r.store.LastTurn(message.Thread)).ID}}
}
