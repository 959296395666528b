package bots

import (
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"omacrew/build-aux/figure"
)

func TestAnOpenBlockIsFoundAsAWholeParserWould(t *testing.T) {
	pieces := []string{
		"\n",
		"\n",
		"\n\n",
		"```",
		"````",
		"~~~",
		"<!--",
		"-->",
		"<pre>",
		"</pre>",
		"- ",
		"1. ",
		"> ",
		"  ",
		"    ",
		"a",
		"[a](",
		strings.Repeat("> - ", maxNesting),
	}
	rapid.Check(t, func(t *rapid.T) {
		markdown := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 20).Draw(t, "pieces"), "")
		whole := goldmark.DefaultParser().Parse(text.NewReader([]byte(markdown + "\n\n# Next")))
		if want := whole.LastChild().Kind() != ast.KindHeading; leavesBlockOpen(markdown) != want {
			t.Fatalf("that %q leaves a block open is %t", markdown, want)
		}
	})
}

// BenchmarkContrivedExport fails if four times the text takes much more than four times as long.
func BenchmarkContrivedExport(b *testing.B) {
	const size = 128 << 10
	for _, unit := range []string{"[a](", "[", "*a _b ", ">", "- ", "`a``b", "a <!--", "[a]: b\n", "- a\n\n", "> - a\n"} {
		export := func(size int) func() time.Duration {
			markdown := strings.Repeat(unit, size/len(unit)) + "a"
			return func() time.Duration { return figure.CPUTime(func() { leavesBlockOpen(markdown) }) }
		}
		long, short := figure.Alternate(5, export(4*size), export(size))
		ratio := float64(figure.Median(long)) / float64(figure.Median(short))
		b.Logf("%q: %v, %.1f times that of a quarter", unit, figure.Median(long), ratio)
		if ratio > 8 {
			b.Errorf("%q is not linear", unit)
		}
	}
}
