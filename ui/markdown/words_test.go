package markdown

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omacrew/ui/markdown/markdowntest"
)

// traps are the places where Markdown hides text. Each "word" in them becomes one that occurs only once.
var traps = []string{
	"[word]: word\n",
	"[^word]: word\n",
	"[^word]",
	"[word]: /word \"word\"\n",
	"[word]:\nword\n",
	"word<word::word>",
	"\n| word | word |\n|-|-|\n",
	"| `word|word` | word | word |\n",
	"word | word | word\n",
	"\n```word word\n",
	"\n```\n",
	"word[word](word)",
	"[word](word 'word')",
	"[word](/word \"word\")",
	"![word](word.png)",
	"[![word](/word)](/word)",
	"<!-- word -->",
	"<word word=\"word\">",
	"$word$",
	"\n$$\n",
	"\\(word\\)",
	"~word~",
	"# word #\n",
	"- [x] word\n",
	"word\n===\n",
	"\n",
	"\n\n",
	" ",
}

var (
	placeholder = regexp.MustCompile(`word|two words`)
	uniqueWord  = regexp.MustCompile(`w\d+q`)
)

// A word may be in a tooltip only as a link's address or title, so the markup is searched with its attributes.
func TestNoWordIsEverLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		passage := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(traps), 1, 30), func(parts []string) string {
			return strings.Join(parts, "")
		})
		parts := rapid.SliceOfN(rapid.OneOf(passage, markdowntest.Awkward()), 1, 4).Draw(t, "parts")
		count := 0
		text := placeholder.ReplaceAllStringFunc(strings.Join(parts, ""), func(string) string {
			count++
			return fmt.Sprintf("w%dq", count)
		})
		var shown strings.Builder
		for _, block := range Parse(text, Style{}) {
			if block.Kind == Code {
				shown.WriteString(block.Language + block.Caption + block.Source)
			} else {
				shown.WriteString(block.Markup + strings.Join(slices.Concat(block.Rows...), " "))
			}
		}
		kept := map[string]bool{}
		for _, markup := range []string{shown.String(), tags.ReplaceAllString(shown.String(), "")} {
			for _, word := range uniqueWord.FindAllString(markup, -1) {
				kept[word] = true
			}
		}
		for _, at := range uniqueWord.FindAllStringIndex(text, -1) {
			if word := text[at[0]:at[1]]; !kept[word] {
				t.Fatalf("%s is lost from %q", word, text[max(0, at[0]-100):min(len(text), at[1]+100)])
			}
		}
	})
}
