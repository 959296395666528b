package store

import (
	"regexp"
	"strings"
	"unicode"
)

// A last line has at most lastLineLength bytes, made from at most lastLineSource, of which links take up much.
const lastLineLength, lastLineSource = 200, 2000

var (
	blockSigns  = regexp.MustCompile("^(?:\\s+|>|(?:#+|[*+|-]|\\[[ x]\\])\\s|```+)+")
	inlineSigns = regexp.MustCompile("!?\\[([^\\]]*)\\]\\([^)]*\\)|\\*\\*([^*]+)\\*\\*|`([^`]+)`")
)

func saysSomething(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || standsAlone(r) }

// lastLine is the last line of Markdown that says something, as plain text. If none does, as in ":)", it is the first.
func lastLine(text string) (line string) {
	for text != "" && !strings.ContainsFunc(line, saysSomething) {
		start := strings.LastIndexByte(text, '\n') + 1
		line, text = strings.ToValidUTF8(text[start:min(len(text), start+lastLineSource)], ""), text[:max(0, start-1)]
	}
	line = blockSigns.ReplaceAllString(line, "")
	for range 2 { // bold may hold a link or code
		line = inlineSigns.ReplaceAllString(line, "$1$2$3")
	}
	line = spaces.ReplaceAllString(line, " ")
	return strings.TrimSpace(line[:runeStart(line, lastLineLength)])
}
