package prose

import (
	"fmt"
	"log"
	"log/slog"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/google/go-cmp/cmp"

	"omacrew/build-aux/testbed"
	"omacrew/ui/adw"
	"omacrew/ui/markdown"
	"omacrew/ui/markdown/markdowntest"
	"omacrew/ui/uitest"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// GTK starts once in a process and stays with one goroutine, so the checks cannot be tests or subtests of their own.
func TestAwkwardMarkdownInRealWidgets(t *testing.T) {
	runtime.LockOSThread()
	for _, variable := range uitest.NewDesktop(t, 480, 320).Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	adw.Init()
	complaints := captureComplaints(t)
	checkLabelsAcceptAllMarkup(t, complaints)
	checkChunksShowTheSameAsOnePiece(t, complaints)
}

// captureComplaints returns a function that takes the warnings and criticals that GLib has logged since its last call.
func captureComplaints(t *testing.T) func() string {
	var logged strings.Builder
	before := slog.Default()
	slog.SetDefault(slog.New(slog.NewTextHandler(&logged, &slog.HandlerOptions{Level: slog.LevelWarn})))
	t.Cleanup(func() {
		slog.SetDefault(before)
		log.SetOutput(os.Stderr) // which SetDefault has redirected, and does not put back
	})
	return func() string {
		defer logged.Reset()
		return logged.String()
	}
}

func checkLabelsAcceptAllMarkup(t *testing.T, complaints func() string) {
	label := NewFactory(nil).newLabel(nil).Widget
	label.SetMarkup("<b>open")
	if complaints() == "" {
		t.Fatal("broken markup drew no complaint")
	}
	cells := 0
	for seed := range 200 {
		var markups []string
		for _, block := range markdown.Parse(markdowntest.Awkward().Example(seed), markdown.Style{Dark: seed%2 == 0}) {
			inTable := slices.Concat(block.Rows...)
			markups, cells = append(append(markups, block.Markup), inTable...), cells+len(inTable)
		}
		for _, markup := range slices.Compact(markups) {
			label.SetMarkup(markup)
			label.Measure(gtk.OrientationVertical, -1) // Pango has its say only when it lays out
			if complaint := complaints(); complaint != "" {
				t.Fatalf("seed %d, %q:\n%s", seed, markup, complaint)
			}
		}
	}
	if cells == 0 {
		t.Error("no text had a table")
	}
}

// The streamed View gets recycled widgets and the other new ones, so that anything left over in them shows too.
func checkChunksShowTheSameAsOnePiece(t *testing.T, complaints func() string) {
	streamed := NewFactory(nil).NewView()
	texts := []string{markdowntest.Reply(5000)}
	for seed := range 40 {
		texts = append(texts, markdowntest.Awkward().Example(seed))
	}
	for i, text := range texts {
		whole := NewFactory(nil).NewView()
		whole.Append(text)
		streamed.Clear()
		for random := rand.New(rand.NewPCG(uint64(i), 0)); streamed.Len() < len(text); {
			rest := text[streamed.Len():]
			streamed.Append(rest[:min(len(rest), 1+random.IntN(20+len(text)/50))])
		}
		if diff := cmp.Diff(describe(whole.Root), describe(streamed.Root)); diff != "" {
			t.Fatalf("text %d, %.200q (-at once +in chunks):\n%s", i, text, diff)
		}
		if complaint := complaints(); complaint != "" {
			t.Fatalf("text %d:\n%s", i, complaint)
		}
	}
}

// describe has a line for each visible widget, with all that a View sets on it.
func describe(widget gtk.Widgetter) []string {
	base := gtk.BaseWidget(widget)
	if !base.Visible() {
		return nil
	}
	width, _ := base.SizeRequest()
	line := fmt.Sprint(base.CSSName(), slices.Sorted(slices.Values(base.CSSClasses())), base.MarginStart(), width)
	if label, ok := widget.(*gtk.Label); ok {
		return []string{
			fmt.Sprintf("%s %q %v %v %d", line, label.Label(), label.XAlign(), label.Wrap(), label.WidthChars()),
		}
	}
	lines := []string{line}
	for child := base.FirstChild(); child != nil; child = gtk.BaseWidget(child).NextSibling() {
		place := ""
		if grid, ok := widget.(*gtk.Grid); ok {
			column, row, _, _ := grid.QueryChild(child)
			place = fmt.Sprint(row, column)
		}
		for _, line := range describe(child) {
			lines = append(lines, "  "+place+line)
		}
	}
	return lines
}
