// Package plain shapes plain text: what people type, paste and save, and what is shown of it on one line.
package plain

import (
	"strings"
	"unicode"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Normalize drops a byte order mark that was pasted with a text, and makes every line end a "\n". Lines keep their
// numbers.
func Normalize(text string) string {
	return lineEnds.Replace(strings.TrimPrefix(text, "\uFEFF"))
}

// Tidy makes typed or pasted text the same whatever its line ends, and drops the blank lines around it.
// The first line keeps its indentation.
func Tidy(text string) string {
	text = Normalize(text)
	text = strings.TrimRightFunc(text, unicode.IsSpace)
	leadingSpace := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	firstLine := strings.LastIndexByte(text[:leadingSpace], '\n') + 1
	return text[firstLine:]
}

// LineEnd stands for one in a command that is shown on one line.
const LineEnd = "⏎"

// OneLine replaces each run of space and control characters with one space, and drops bytes that are not UTF-8.
func OneLine(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\uFEFF'
	})
	return strings.Join(words, " ")
}

// Label is [OneLine] for text that another program shows, such as a launcher or a bar. It also takes out the marks
// that change the direction of writing, with which a name could disguise the words around it.
func Label(text string) string {
	return OneLine(strings.Map(spaceForDirectionMark, strings.ToValidUTF8(text, "")))
}

func spaceForDirectionMark(r rune) rune {
	if unicode.Is(unicode.Bidi_Control, r) {
		return ' '
	}
	return r
}

// Excerpt returns the start of text on one line. If that has more than length characters, it is cut, at a word where
// one is near, and ends in an ellipsis. It takes the same time however long the text is.
func Excerpt(text string, length int) string {
	text = strings.TrimSpace(text)
	start := strings.ToValidUTF8(text[:min(len(text), 16*length)], "")
	line := []rune(OneLine(start))
	if len(line) <= length && len(start) == len(text) {
		return string(line)
	}
	cut := string(line[:min(len(line), length)])
	if space := strings.LastIndexByte(cut, ' '); space > len(cut)*2/3 {
		cut = cut[:space]
	}
	return cut + "…"
}

// IsBlank reports whether text has no character that can be seen.
func IsBlank(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return unicode.IsGraphic(r) && !unicode.IsSpace(r) })
}
