package markdown

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omacrew/ui/markdown/markdowntest"
)

// follow streams a text as a view would, taking only the blocks from changedFrom on.
func follow(text string, chunkSize func() int, each func([]Block)) (shown []Block) {
	stream := NewStream(Style{})
	for chunk := ""; len(text) > 0; text = text[len(chunk):] {
		chunk = text[:min(len(text), chunkSize())]
		stream.Append(chunk)
		blocks, changedFrom := stream.Blocks()
		shown = append(shown[:changedFrom], blocks[changedFrom:]...)
		each(blocks[changedFrom:])
	}
	return shown
}

func TestAnySplitEndsInTheBlocksOfOneParseWithValidMarkup(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := markdowntest.Awkward().Draw(t, "text")
		sizes, turn := rapid.SliceOfN(rapid.IntRange(1, 200), 1, 10).Draw(t, "sizes"), 0
		shown := follow(
			text,
			func() int { turn++; return sizes[turn%len(sizes)] + len(text)/200 },
			func(changed []Block) {
				if err := checkBlocks(changed); err != nil {
					t.Fatal(err)
				}
			},
		)
		if diff := diffBlocks(Parse(text, Style{}), shown); diff != "" {
			t.Fatalf("(-parsed +streamed):\n%s", diff)
		}
	})
}

func parseInSections(text string, size int) []Block {
	stream := NewStream(Style{})
	stream.sectionBytes = size
	stream.Append(text)
	blocks, _ := stream.Blocks()
	return blocks
}

// Parse uses sections too, so this compares them with what goldmark makes of a text in one go.
func TestSectionsLeaveNoTrace(t *testing.T) {
	for _, text := range []string{
		markdowntest.Reply(5000),
		"1. a\n1. b\n   1. c\n   1. d\n\n      e\nlazy\n   1. f\n1. g\n\n1. h\n1) i\n",
		"> - a\n>\n>   ```go\n>   /* b\n>\n>   c */\n>   ```\n> - d\n>\n> e\n\n> f\n",
		"-\n  a\n\n  b\n-\tc\n\n\td\n\n\t\te\n\n\t\tf\n",
		"- a | b\n  -|-\n  1 | 2\n  3 | 4\n  5 | 6\n- c\n",
		"[a] [b]\n\n# c\n\n[a]: /1\n'two\nlines'\n[b]:\n/2\n[a]: /3\n\ntitle\nmore\n===\n",
	} {
		for size := 1; size < 40; size += 3 {
			if diff := diffBlocks(parseInSections(text, math.MaxInt), parseInSections(text, size)); diff != "" {
				t.Fatalf("%q in sections of %d (-whole +sections):\n%s", text, size, diff)
			}
		}
	}
}

func TestALongStreamingCodeBlockStaysCode(t *testing.T) {
	code := numbered("# x %d\n---\n```\né\n", 30)
	text := strings.ReplaceAll("````md\n"+code+"````\n", "\n", "\r\n")
	shown := follow(text, func() int { return 1 }, func(changed []Block) {
		i := slices.IndexFunc(changed, func(b Block) bool { return b.Kind != Code })
		if i >= 0 && strings.Trim(changed[i].Markup, "`") != "" {
			t.Fatalf("part of the code showed as %+v", changed[i])
		}
	})
	if len(shown) != 2 || shown[0].Continues || !shown[1].Continues || shown[0].Source+shown[1].Source != code {
		t.Errorf("got %+v", shown)
	}
	if diff := diffBlocks(Parse(text, Style{}), shown); diff != "" {
		t.Error(diff)
	}
}

func TestALateDefinitionReachesSettledText(t *testing.T) {
	stream := NewStream(Style{})
	stream.Append("# Title\n\nSee [this].\n\n" + numbered("Paragraph %d.\n\n", 500))
	stream.Blocks()
	for _, step := range []struct{ chunk, want string }{
		{"[this]: /a", link("/a", "this")},
		{"b", link("/ab", "this")},
		{" 'open", "[this]"},
		{"'\n\n" + markdowntest.Reply(3000), link("/ab", "this")},
	} {
		stream.Append(step.chunk)
		blocks, changedFrom := stream.Blocks()
		if changedFrom != 1 || !strings.HasPrefix(blocks[1].Markup, "See "+step.want+".") {
			t.Errorf("after %.20q: changed from %d, %.80q", step.chunk, changedFrom, blocks[1].Markup)
		}
	}
}

func longReplies(size int) map[string]string {
	fill := func(head, format string) string { return (head + numbered(format, size/len(format)))[:size] }
	return map[string]string{
		"mixed":       markdowntest.Reply(size),
		"list":        fill("", "1. Item **%d** of a long list\n"),
		"nested list": fill("> 1. Outer\n", ">    - Item **%d** of a long list\n"),
		"code":        fill("- Run:\n  ```go\n", "  total += weigh(\"item\", %d) // by hand\n"),
		"table":       fill("| a | b |\n|-|-|\n", "| Row %d | with `some` words |\n"),
		"paragraph":   fill("", "Line %d of *one* long paragraph\n"),
		"line":        fill("", "Sentence %d of *one* long line. "),
	}
}

func TestOnlyTheTailIsParsedAgain(t *testing.T) {
	for name, text := range longReplies(40 << 10) {
		stream := NewStream(Style{})
		stream.Append(text)
		before, _ := stream.Blocks()
		unsettled := len(text) - stream.tail.start + len(stream.tail.lead)
		if unsettled > maxParagraphBytes+sectionBytes {
			t.Errorf("%s: %d bytes are unsettled", name, unsettled)
		}
		if _, changedFrom := stream.Blocks(); changedFrom != len(before) {
			t.Errorf("%s: block %d changed by itself", name, changedFrom)
		}
		stream.Append("x")
		if _, changedFrom := stream.Blocks(); changedFrom < len(before)-1 {
			t.Errorf("%s: a token changed block %d of %d", name, changedFrom, len(before))
		}
		if stream.Text() != text+"x" || stream.Len() != len(text)+1 {
			t.Errorf("%s: the text was not kept", name)
		}
	}
}

// BenchmarkToken streams the first and the last 8 KB of a 200 KB reply, four bytes at a time.
func BenchmarkToken(b *testing.B) {
	const size, stretch, token = 200 << 10, 8 << 10, 4
	for name, text := range longReplies(size) {
		for place, from := range map[string]int{"start": 0, "end": size - stretch} {
			b.Run(name+"/"+place, func(b *testing.B) {
				for b.Loop() {
					b.StopTimer()
					stream := NewStream(Style{})
					stream.Append(text[:from])
					stream.Blocks()
					b.StartTimer()
					for at := from; at < from+stretch; at += token {
						stream.Append(text[at : at+token])
						stream.Blocks()
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*stretch/token), "µs/token")
			})
		}
	}
}

func BenchmarkParse(b *testing.B) {
	text := markdowntest.Reply(200 << 10)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Parse(text, Style{})
	}
}
