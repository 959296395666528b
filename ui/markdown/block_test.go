package markdown

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// fields is a Block without its Equal method, which cmp would use in place of comparing.
type fields Block

func diffBlocks(want, got []Block) string {
	return cmp.Diff(asFields(want), asFields(got))
}

func asFields(blocks []Block) (converted []fields) {
	for _, block := range blocks {
		converted = append(converted, fields(block))
	}
	return converted
}

func TestBlocks(t *testing.T) {
	for text, want := range map[string][]Block{
		" \n\n": nil,
		"a\n\nb\n# c\nd\n---\n***\ne": {
			{Markup: "a" + paragraphGap + "b"}, {Heading: 1, Markup: "c"}, {Heading: 2, Markup: "d"}, {Kind: Rule},
			{Markup: "e"},
		},
		"> a\nlazy\n> > b\n\n> c\n\n> d": {
			{Quote: 1, Markup: "a\nlazy"}, {Quote: 2, Markup: "b"}, {Quote: 1, Markup: "c"}, {Quote: 1, Markup: "d"},
		},
		"a\n- b\n  - [x] c\n  - [ ] d\n\n- e\n\n  f\n-": {
			{Markup: "a"},
			{Indent: 1, Marker: "•", Markup: "b"},
			{Indent: 2, Marker: "☑", Tight: true, Markup: "c"},
			{Indent: 2, Marker: "☐", Tight: true, Markup: "d"},
			{Indent: 1, Marker: "•", Markup: "e" + paragraphGap + "f"},
			{Indent: 1, Marker: "•", Tight: true},
		},
		"3. - a\n3. ```text title\n   <x>\n   ```": {
			{Indent: 1, Marker: "3."},
			{Indent: 2, Marker: "•", Tight: true, Markup: "a"},
			{Kind: Code, Indent: 1, Marker: "3.", Tight: true, Language: "text", Caption: "title", Source: "<x>\n", Markup: "&lt;x&gt;"},
		},
		"2. a\n5. b\n9) [x] c": {
			{Indent: 1, Marker: "2.", Markup: "a"}, {Indent: 1, Marker: "5.", Tight: true, Markup: "b"},
			{Indent: 1, Marker: "9) ☑", Markup: "c"},
		},
		"So\n$$\na^* \\\\\n- b_1\n=\n$$\n*c*": {
			{Markup: "So"},
			{Kind: Code, Source: "$$\na^* \\\\\n- b_1\n=\n$$\n", Markup: "$$\na^* \\\\\n- b_1\n=\n$$"},
			{Markup: "<i>c</i>"},
		},
		"`a|b`|c\n-|-\n`x || y` | one<br>two\n1|2|3|4": {{
			Kind: Table, Align: []Alignment{Left, Left},
			Rows: [][]string{{code("a|b"), "c"}, {code("x || y"), "one\ntwo"}, {"1", "2|3|4"}},
		}},
		"a\n\n![b](out/b%201.png) ![c](https://x/c.png)\n\nd": {
			{
				Markup:   "a" + paragraphGap + link("out/b%201.png", "b") + " " + link("https://x/c.png", "c"),
				Pictures: []string{"out/b 1.png"},
			},
			{Markup: "d"},
		},
		"    a\n\n    b\n": {{Kind: Code, Source: "a\n\nb\n", Markup: "a\n\nb"}},
		"a|b|c\n-|:-:|-:\n*1*|`\\|`": {{
			Kind: Table, Align: []Alignment{Left, Center, Right},
			Rows: [][]string{{"a", "b", "c"}, {"<i>1</i>", codeSpanTag + "|</span>", ""}},
		}},
	} {
		if diff := diffBlocks(want, Parse(text, Style{})); diff != "" {
			t.Errorf("%q (-want +got):\n%s", text, diff)
		}
	}
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestACommentKeepsItsColourAcrossPieces(t *testing.T) {
	blocks := Parse("```c\n/*\n"+numbered("if %d\n", codePieceLines)+"*/\n```", Style{})
	want := "<span foreground=\"#66656c\">if 60</span>\n<span foreground=\"#66656c\">*/</span>"
	if blocks[1].Markup != want {
		t.Errorf("the second piece is %s", blocks[1].Markup)
	}
}

func TestALongTableRepeatsItsHeader(t *testing.T) {
	blocks := Parse("| n | text |\n|-|-|\n"+numbered("| %d | some words in a cell |\n", 100), Style{})
	var numbers strings.Builder
	for i, block := range blocks {
		if block.Rows[0][0] != "n" || block.Continues != (i > 0) {
			t.Errorf("piece %d is %+v", i, block)
		}
		for _, row := range block.Rows[1:] {
			numbers.WriteString(row[0] + " ")
		}
	}
	if len(blocks) != 3 || numbers.String() != numbered("%d ", 100) {
		t.Errorf("%d pieces hold the rows %s", len(blocks), &numbers)
	}
}

func TestLongProseIsSplitWithoutLoss(t *testing.T) {
	for name, format := range map[string]string{
		"paragraphs": "Sentence **%d**.\n\n", "lines": "Sentence **%d**.\n    ", "one line": "Sentence **%d**. ",
	} {
		var words []string
		for _, block := range Parse(numbered(format, 2000), Style{}) {
			shown, _ := visibleText(block.Markup)
			if block.Kind != Prose || len(shown) > maxParagraphBytes {
				t.Errorf("%s: a block of kind %d shows %d bytes", name, block.Kind, len(shown))
			}
			words = append(words, strings.Fields(shown)...)
		}
		if diff := cmp.Diff(strings.Fields(numbered("Sentence %d. ", 2000)), words); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestAVeryLongLineOfCodeIsCopiedExactly(t *testing.T) {
	long := "a\n" + strings.Repeat("語```", 10_000) + "\n# b\n"
	blocks := Parse("```json\n"+long+"```\nafter", Style{})
	var source strings.Builder
	for _, block := range blocks {
		source.WriteString(block.Source)
	}
	if source.String() != long || blocks[len(blocks)-1].Markup != "after" {
		t.Errorf("got %d of %d bytes, then %+v", source.Len(), len(long), blocks[len(blocks)-1])
	}
}

func hostileTexts(size int) map[string]string {
	fill := func(unit string) string { return strings.Repeat(unit, size/len(unit)) }
	return map[string]string{
		"quotes":     fill(">"),
		"lists":      fill("- ") + "a",
		"items":      fill("-\n"),
		"blank":      "- a\n" + fill("\n"),
		"emphasis":   fill("*a _b "),
		"brackets":   fill("["),
		"links":      fill("[a]("),
		"backticks":  fill("`a``b```c"),
		"html":       fill("a <!--"),
		"word":       fill("a"),
		"columns":    strings.Repeat("|a", 1000) + "\n" + strings.Repeat("|-", 1000) + "\n" + fill("a\n"),
		"cells":      strings.Repeat("|a", maxColumns) + "\n" + strings.Repeat("|-", maxColumns) + "\n" + fill("a\n"),
		"references": fill("[a] ") + "\n\n[a]: /" + strings.Repeat("x", 4000),
		"maths":      fill(`$a \( \[^ `),
		"paths":      fill("a/b.c:"),
		"code":       "```js\n" + fill("'\\/*"),
	}
}

func TestHostileTextStaysWithinTheLimits(t *testing.T) {
	const size = 12 << 10
	for name, text := range hostileTexts(size) {
		blocks := Parse(text+"\n\nend", Style{})
		if err := checkBlocks(blocks); err != nil {
			t.Errorf("%s: %.200v", name, err)
		}
		labels, bytes := 0, 0
		for _, block := range blocks {
			labels += max(1, len(block.Rows)*len(block.Align))
			bytes += len(block.Markup)
			if block.Quote+block.Indent > maxDepth || len(block.Align) > maxColumns {
				t.Fatalf("%s: depth %d, %d columns", name, block.Quote+block.Indent, len(block.Align))
			}
		}
		if labels > maxCost+sectionBytes*maxColumns || bytes > 3*maxLinkGrowth*size {
			t.Errorf("%s: %d labels, %d bytes of markup", name, labels, bytes)
		}
		if shown, _ := visibleText(blocks[len(blocks)-1].Markup); !strings.HasSuffix(shown, "end") {
			t.Errorf("%s: the end is lost", name)
		}
	}
}

func TestTextIsPlainOnceItHasCostTooMuch(t *testing.T) {
	texts := hostileTexts(48 << 10)
	for _, name := range []string{"cells", "links", "references"} {
		blocks := Parse(texts[name]+"\n\n**<end>**", Style{})
		if last := blocks[len(blocks)-1].Markup; !strings.HasSuffix(last, "**&lt;end&gt;**") {
			t.Errorf("%s: ends in %.40q", name, last)
		}
	}
}

func BenchmarkHostileMegabyte(b *testing.B) {
	for name, text := range hostileTexts(1 << 20) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Parse(text, Style{})
			}
		})
	}
}
