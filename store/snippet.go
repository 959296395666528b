package store

import (
	"regexp"
	"strings"
	"unicode"
)

const (
	// A snippet holds about this many bytes before its first match, and after it.
	snippetLead, snippetTail = 40, 160
	lastLineLength           = 200
)

// Snippet is a line of text around the first match of a search.
type Snippet []SnippetPart

// SnippetPart is a stretch that matches the query, or one that does not.
type SnippetPart struct {
	Text  string
	Match bool
}

func (s Snippet) String() string {
	var text strings.Builder
	for _, part := range s {
		text.WriteString(part.Text)
	}
	return text.String()
}

var spaces = regexp.MustCompile(`[\s\p{Cc}]+`)

func snippet(text string, terms []term) (parts Snippet) {
	found, first := wordsAroundMatch(text, terms)
	if len(found) == 0 {
		return nil
	}
	from := first
	for from > 0 && found[first].start-found[from-1].start <= snippetLead {
		from--
	}
	at, lead := found[from].start, "…"
	if from == 0 {
		at, lead = 0, ""
	}
	add := func(end int, match bool) {
		end = min(end, at+2*snippetTail) // a word or a gap can be any length
		parts = append(parts, SnippetPart{lead + spaces.ReplaceAllString(strings.ToValidUTF8(text[at:end], ""), " "), match})
		at, lead = end, ""
	}
	for i := first; i < len(found) && found[i].start-found[first].start <= snippetTail; i++ {
		for _, t := range terms {
			if found[i].start >= at && t.matchesAt(found[i:]) {
				add(found[i].start, false)
				add(found[i+len(t)-1].end, true)
			}
		}
	}
	if add(min(len(text), max(at, found[first].start+snippetTail)), false); at < len(text) {
		parts[len(parts)-1].Text += "…"
	}
	return parts
}

// wordsAroundMatch splits text no further than a snippet needs, and returns the index of the first match.
func wordsAroundMatch(text string, terms []term) (found []word, first int) {
	first = -1
	for w := range words(text) {
		found = append(found, w)
		if first >= 0 && w.start-found[first].start > 2*snippetTail {
			break
		}
		for _, t := range terms {
			if start := len(found) - len(t); first < 0 && start >= 0 && t.matchesAt(found[start:]) {
				first = start
			}
		}
	}
	return found, max(first, 0)
}

var markdownSigns = regexp.MustCompile("^[\\s>#*+|-]+|\\*\\*|`|\\]\\([^)]*\\)|!?\\[")

// lastLine is the last line of Markdown that says something, as plain text.
func lastLine(text string) string {
	for text != "" {
		start := strings.LastIndexByte(text, '\n') + 1
		line := strings.ToValidUTF8(text[start:min(len(text), start+lastLineLength)], "")
		if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || standsAlone(r) }) {
			return strings.TrimSpace(spaces.ReplaceAllString(markdownSigns.ReplaceAllString(line, ""), " "))
		}
		text = text[:max(0, start-1)]
	}
	return ""
}
