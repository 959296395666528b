package plain

import (
	"regexp"
	"strings"
	"unicode"
)

// escapes matches a terminal's control sequences: those for colours and the cursor, those with a string such as a title
// or a link, and the short ones. The first kind may be cut off by the end of the text.
var escapes = regexp.MustCompile(
	`\x1b(?:\[[0-?]*[ -/]*(?:[@-~]|$)|[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)?|[ -/]*[0-~])`,
)

// lineRestarts matches the sequence that takes the cursor to the start of its line, as a carriage return does.
var lineRestarts = regexp.MustCompile(`\x1b\[[01]?G`)

// Printed returns what a terminal would leave of a program's output, without colours. Of a line that was written over,
// as by a progress bar, that is the last version.
func Printed(output string) string {
	isControl := func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }
	if !strings.ContainsFunc(output, isControl) {
		return output
	}
	lines := strings.Split(escapes.ReplaceAllString(lineRestarts.ReplaceAllString(output, "\r"), ""), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		var shown []rune
		for _, r := range line[strings.LastIndexByte(line, '\r')+1:] {
			if r == '\b' {
				shown = shown[:max(0, len(shown)-1)]
			} else if !isControl(r) {
				shown = append(shown, r)
			}
		}
		lines[i] = string(shown)
	}
	return strings.Join(lines, "\n")
}
