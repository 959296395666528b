package escapes

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func filtered(pieces ...string) string {
	var passed strings.Builder
	filter := NewFilter(&passed)
	for _, piece := range pieces {
		_, _ = filter.Write([]byte(piece)) // a Builder never fails
	}
	return passed.String()
}

func TestWhatDrawsPassesUnchanged(t *testing.T) {
	for _, harmless := range []string{
		"Größe 北京 🚀\r\n\t\b\a", "\x1b[1;38;2;1;2;3m", "\x1b[?1049h", "\x1b[>1u", "\x1b[2 q", "\x1b7\x1b8\x1bM\x1b(B",
		"\x1b[c", "\x1b[6n", "\x1b[16t", "\x1b]0;A title\a", "\x1b]8;;https://example.org\x1b\\", "\x1b]11;?\a",
	} {
		if got := filtered(harmless); got != harmless {
			t.Errorf("%q became %q", harmless, got)
		}
	}
}

func TestWhatReachesBeyondTheScreenIsDropped(t *testing.T) {
	for name, sequence := range map[string]string{
		"read the clipboard":     "\x1b]52;c;?\a",
		"write the clipboard":    "\x1b]52;c;aGk=\x1b\\",
		"report the title":       "\x1b[21t",
		"the same with a zero":   "\x1b[021t",
		"kitty's remote control": "\x1bP@kitty-cmd{}\x1b\\",
		"kitty's file transfer":  "\x1b]5113;ac=send\x1b\\",
		"a picture from a file":  "\x1b_Gt=f;L2E=\x1b\\",
		"ask for a setting":      "\x1bP$qm\x1b\\",
		"ask for the font":       "\x1b]50;?\a",
		"the answerback":         "\x05",
		"print":                  "\x1b[5i",
		"leave UTF-8":            "\x1b%@",
		"controls of eight bits": "\x9b\u009d",
		"a title with a control": "\x1b]0;a\u009cb\a",
		"an endless link":        "\x1b]8;;" + strings.Repeat("a", 2*longest) + "\a",
	} {
		if got := filtered("a", sequence, "b"); got != "ab" {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestNoMixOrSplitLetsARefusedSequenceThrough(t *testing.T) {
	parts := []string{
		"\x1b",
		"[",
		"]",
		"P",
		"_",
		"\\",
		"\a",
		"52;",
		"0;",
		"21",
		"t",
		"m",
		"?",
		"\x18",
		"\n",
		"\xc2",
		"\x9b",
		"é",
		"\x05",
	}
	refused := regexp.MustCompile(`\x1b[P_]|\x1b\]52|\x1b\[21t|\x05|\x{9b}|\x{fffd}|\x1b(\[[0-?]*)?([\x00-\x1f]|$)`)
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom(parts)).Draw(t, "pieces")
		got := filtered(pieces...)
		if refused.MatchString(got) || got != filtered(strings.Join(pieces, "")) || got != filtered(got) {
			t.Fatalf("got %q", got)
		}
	})
}
