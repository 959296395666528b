// Package syntax classifies the words of source code for colouring, a line at a time.
//
// It knows comments, strings, keywords and little else. In return it costs nothing at start-up, takes linear time
// on any input, and can resume at any line, all of which code that streams in on the main thread needs.
package syntax

import (
	"strings"
	"unicode/utf8"
)

// Class is what a run of code is.
type Class int

// The classes. Name covers functions, keys, tags and variables with a sigil.
const (
	Plain Class = iota
	Comment
	Keyword
	String
	Constant
	Name
	Type
	Added
	Removed
)

// Scanner holds what one line passes to the next. A copy resumes from the same place.
type Scanner struct {
	language *language
	within   *span
	inTag    bool
}

// NewScanner takes a language's name or file extension, in any case. Code in an unknown language is all Plain.
func NewScanner(name string) Scanner {
	if end := strings.IndexAny(name, ",:{"); end > 0 { // as in "rust,ignore" and "go:main.go"
		name = name[:end]
	}
	return Scanner{language: languages()[strings.ToLower(name)]}
}

// diffClass classifies a line of a unified diff.
func diffClass(line string) Class {
	switch {
	case strings.HasPrefix(line, "+"):
		return Added
	case strings.HasPrefix(line, "-"):
		return Removed
	case strings.HasPrefix(line, "@@"), strings.HasPrefix(line, `\`):
		return Comment
	}
	return Plain
}

// Line emits the runs that make up a line, which has no line end.
func (s *Scanner) Line(line string, emit func(Class, string)) {
	switch {
	case line == "":
	case s.language == nil:
		emit(Plain, line)
	case s.language.wholeLine != nil:
		emit(s.language.wholeLine(line), line)
	default:
		run, start := Plain, 0
		for at := 0; at < len(line); {
			class, length := s.token(line[:at], line[at:])
			if class != run && at > start {
				emit(run, line[start:at])
				start = at
			}
			run, at = class, at+length
		}
		emit(run, line[start:])
	}
}

// token classifies at least one character at the start of rest.
func (s *Scanner) token(before, rest string) (Class, int) {
	if s.within != nil {
		return s.span(s.within, rest, 0)
	}
	l := s.language
	for _, opener := range l.lineComments {
		// A # within a word, as in $# or a URL, starts no comment.
		if strings.HasPrefix(rest, opener) && (opener != "#" || before == "" || isSpace(before[len(before)-1])) &&
			!l.opensLongerSpan(rest, opener) {
			return Comment, len(rest)
		}
	}
	for i := range l.spans {
		if span := &l.spans[i]; span.opensAt(before, rest) && (!l.tags || s.inTag || span.class == Comment) {
			return s.span(span, rest, len(span.open))
		}
	}
	if l.tags {
		return s.tagToken(rest)
	}
	if length := l.wordLength(rest); length > 0 {
		return l.classify(before, rest[:length], rest[length:]), length
	}
	if length := l.wordLength(rest[1:]); length > 0 && strings.IndexByte(l.sigils, rest[0]) >= 0 {
		return Name, 1 + length
	}
	if rest[0] == '\\' && len(rest) > 1 && rest[1] < utf8.RuneSelf {
		return Plain, 2
	}
	return Plain, 1
}

func (s *Scanner) span(span *span, rest string, at int) (Class, int) {
	for s.within = nil; at < len(rest); at++ {
		switch {
		case span.escapes && rest[at] == '\\':
			at++
		case strings.HasPrefix(rest[at:], span.close):
			end := at + len(span.close)
			if span.class == String && s.language.isKey(rest[end:]) {
				return Name, end
			}
			return span.class, end
		}
	}
	if span.multiline {
		s.within = span
	}
	return span.class, len(rest)
}

func (s *Scanner) tagToken(rest string) (Class, int) {
	if rest[0] == '<' {
		at := 1
		if len(rest) > 1 && strings.IndexByte("/?!", rest[1]) >= 0 {
			at++
		}
		if length := s.language.wordLength(rest[at:]); length > 0 {
			s.inTag = true
			return Name, at + length
		}
	}
	switch length := s.language.wordLength(rest); {
	case !s.inTag:
		return Plain, 1
	case rest[0] == '>':
		s.inTag = false
		return Name, 1
	case length > 0:
		return Type, length
	}
	return Plain, 1
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }

// isWord accepts every byte of a character beyond ASCII, so that no token ends within one.
func isWord(c byte) bool {
	return 'a' <= c && c <= 'z' || isUpper(c) || isDigit(c) || c == '_' || c >= utf8.RuneSelf
}
