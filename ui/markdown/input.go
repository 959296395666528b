package markdown

import (
	"strings"
	"unicode/utf8"
)

// input gathers chunks of any bytes into valid UTF-8 whose lines end in LF.
type input struct {
	raw      strings.Builder
	consumed int
	clean    []byte
}

// text returns the clean text. It only ever grows, so it leaves out a last character that is still incomplete.
func (in *input) text() []byte {
	raw := in.raw.String()
	for in.consumed < len(raw) && utf8.FullRuneInString(raw[in.consumed:]) {
		r, size := utf8.DecodeRuneInString(raw[in.consumed:])
		switch {
		case r == '\uFEFF' && in.consumed == 0:
		case r == '\n' && strings.HasSuffix(raw[:in.consumed], "\r"):
		case r == '\r':
			in.clean = append(in.clean, '\n')
		case r == 0:
			in.clean = utf8.AppendRune(in.clean, utf8.RuneError)
		default:
			in.clean = utf8.AppendRune(in.clean, r)
		}
		in.consumed += size
	}
	return in.clean
}
