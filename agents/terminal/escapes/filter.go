// Package escapes keeps a sandboxed program from reaching beyond the screen of the person's terminal.
//
// A terminal does more than draw. On request it reads and writes the clipboard and files, repeats a title as if that had
// been typed, or types into another window. So only sequences that are known to draw, or to ask something whose answer
// the program cannot word, get through.
package escapes

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	escape = 0x1b
	bell   = 0x07
	// longest is the most bytes of a sequence that is passed on. A link is the longest that has any use.
	longest = 4096
)

var (
	control = regexp.MustCompile(`^\x1b\[[0-?]*[ -/]*[@-~]$`)
	// windowOperation matches those that move the window or report its title, and harmlessOperation the few others.
	windowOperation   = regexp.MustCompile(`^\x1b\[[0-?]*t$`)
	harmlessOperation = regexp.MustCompile(`^\x1b\[(14|16|18|2[23](;\d)?)t$`)
	// command matches titles, links, the marks of a prompt, and setting or asking for colours.
	command = regexp.MustCompile(`^\x1b\](?:[012];[^?]|8;|133;|(?:4;\d+|1[012]);[?#:/\w]+$|1(?:04|1[012])\b)`)
)

type state int

const (
	inText state = iota
	// inEscape follows the escape character, and inControl the "[" after that.
	inEscape
	inControl
	// inString is inside a sequence that holds text of any length, and atStringEnd after an escape character in that.
	inString
	atStringEnd
)

// Filter passes on the text and the harmless sequences that are written to it. It holds back an unfinished sequence or
// character, so the terminal is never left in the middle of one.
type Filter struct {
	to    io.Writer
	state state
	// held is the unfinished sequence or character, and passed what is about to be written.
	held, passed []byte
}

// NewFilter returns a Filter in front of a terminal.
func NewFilter(to io.Writer) *Filter { return &Filter{to: to} }

// Write implements [io.Writer].
func (f *Filter) Write(data []byte) (int, error) {
	f.passed = f.passed[:0]
	for _, b := range data {
		f.take(b)
	}
	if len(f.passed) == 0 {
		return len(data), nil
	}
	_, err := f.to.Write(f.passed)
	return len(data), err
}

func (f *Filter) take(b byte) {
	switch {
	case f.state == atStringEnd && b == '\\':
		f.endString("\x1b\\")
	case f.state == atStringEnd: // the string is broken off by another sequence
		f.beginSequence()
		f.take(b)
	case f.state == inString && b == escape:
		f.state = atStringEnd
	case f.state == inString && b == bell:
		f.endString("\a")
	case f.state == inString:
		f.hold(b)
	case b == escape:
		f.beginSequence()
	case f.state == inEscape:
		f.takeEscape(b)
	case f.state == inControl:
		f.takeControl(b)
	default:
		f.takeText(b)
	}
}

func (f *Filter) beginSequence() { f.state, f.held = inEscape, append(f.held[:0], escape) }

func (f *Filter) hold(b byte) {
	if len(f.held) <= longest {
		f.held = append(f.held, b)
	}
}

func (f *Filter) finish(isHarmless bool) {
	if isHarmless && len(f.held) <= longest {
		f.passed = append(f.passed, f.held...)
	}
	f.state, f.held = inText, f.held[:0]
}

// takeText drops the characters that begin a sequence without an escape, and the request for the terminal's answerback.
func (f *Filter) takeText(b byte) {
	if utf8.RuneStart(b) {
		f.held = f.held[:0] // an unfinished character, if there is one
	}
	f.held = append(f.held, b)
	if !utf8.FullRune(f.held) {
		return
	}
	character, _ := utf8.DecodeRune(f.held)
	isControl := unicode.IsControl(character) && !strings.ContainsRune("\a\b\t\n\v\f\r\x0e\x0f", character)
	f.finish(utf8.Valid(f.held) && !isControl)
}

func (f *Filter) takeEscape(b byte) {
	f.hold(b)
	isFirst := len(f.held) == 2
	switch {
	case isFirst && b == '[':
		f.state = inControl
	case isFirst && strings.IndexByte("]PX^_k", b) >= 0:
		f.state = inString
	case b >= ' ' && b <= '/':
	default:
		// One with "%" would make the terminal read bytes that we take for text as controls.
		f.finish(b >= '0' && b <= '~' && f.held[1] != '%' && f.held[1] != ' ')
	}
}

func (f *Filter) takeControl(b byte) {
	f.hold(b)
	if b >= ' ' && b <= '?' {
		return
	}
	isPrinting := b == 'i'
	isRefused := isPrinting || windowOperation.Match(f.held) && !harmlessOperation.Match(f.held)
	f.finish(control.Match(f.held) && !isRefused)
}

func (f *Filter) endString(terminator string) {
	isPlain := utf8.Valid(f.held) && !bytes.ContainsFunc(f.held[1:], unicode.IsControl)
	isHarmless := isPlain && command.Match(f.held)
	f.held = append(f.held, terminator...)
	f.finish(isHarmless)
}
