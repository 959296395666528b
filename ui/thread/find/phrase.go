package find

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"omacrew/ui/prose/marks"
)

// Phrase is what the person looks for. It matches anywhere, also within a word, whatever the case and the accents.
type Phrase struct{ folded string }

// NewPhrase returns the Phrase for what was typed.
func NewPhrase(typed string) Phrase { return Phrase{strings.Map(fold, typed)} }

// fold gives one character for each, so that a match can be traced back to the text.
func fold(r rune) rune {
	const firstAccented, lastAccented = 0xc0, 0x1fff
	if r >= firstAccented && r <= lastAccented {
		parts := norm.NFD.PropertiesString(string(r)).Decomposition()
		if len(parts) > 0 {
			r, _ = utf8.DecodeRune(parts)
		}
	}
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r == '’':
		return '\''
	}
	return unicode.ToLower(unicode.ToUpper(r)) // by way of the capital, which joins the two forms of sigma
}

// In returns where the Phrase is in a text.
func (p Phrase) In(text string) (spans []marks.Span) {
	folded, offset := strings.Map(fold, text), 0
	// skip passes over as many characters of the text as a part of its folded form has.
	skip := func(length int) int {
		for range utf8.RuneCountInString(folded[:length]) {
			_, size := utf8.DecodeRuneInString(text[offset:])
			offset += size
		}
		folded = folded[length:]
		return offset
	}
	for p.folded != "" {
		at := strings.Index(folded, p.folded)
		if at < 0 {
			break
		}
		spans = append(spans, marks.Span{Start: skip(at), End: skip(len(p.folded))})
	}
	return spans
}

// MayBeIn reports whether the Phrase could be in what a Markdown text shows. That is far quicker than to render it.
func (p Phrase) MayBeIn(markdown string) bool {
	letters := strings.Map(func(r rune) rune {
		if strings.ContainsRune("*`[]", r) { // which can stand within a word
			return -1
		}
		return fold(r)
	}, markdown)
	isBreak := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for word := range strings.FieldsFuncSeq(p.folded, isBreak) {
		if !strings.Contains(letters, word) {
			return false
		}
	}
	return true
}
