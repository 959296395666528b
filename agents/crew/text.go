package crew

import (
	"strings"
	"unicode"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// tidyText makes typed or pasted text the same whatever its line ends, and drops the blank lines around it.
// The first line keeps its indentation.
func tidyText(text string) string {
	text = strings.TrimRightFunc(lineEnds.Replace(strings.TrimPrefix(text, "\uFEFF")), unicode.IsSpace)
	blank := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	return text[strings.LastIndexByte(text[:blank], '\n')+1:]
}

// oneLine replaces each run of space and control characters with one space.
func oneLine(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF'
	}), " ")
}

// excerpt is the start of text on one line, cut at a word where one is near.
func excerpt(text string, length int) string {
	text = strings.TrimSpace(text)
	window := strings.ToValidUTF8(text[:min(len(text), 16*length)], "")
	line := []rune(oneLine(window))
	if len(line) <= length && len(window) == len(text) {
		return string(line)
	}
	cut := string(line[:min(len(line), length)])
	if space := strings.LastIndexByte(cut, ' '); space > len(cut)*2/3 {
		cut = cut[:space]
	}
	return cut + "…"
}

func isVisible(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) }

const titleLength = 60

func titleOf(text string) string {
	firstLine, _, _ := strings.Cut(text, "\n")
	return excerpt(firstLine, titleLength)
}
