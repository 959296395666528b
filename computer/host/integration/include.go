package integration

import "strings"

// findLine returns the first line that ends in a note, without its line end, as a range of bytes.
func findLine(content, note string) (start, end int, found bool) {
	for line := range strings.Lines(content) {
		if strings.HasSuffix(strings.TrimSpace(line), note) {
			return start, start + len(strings.TrimRight(line, "\r\n")), true
		}
		start += len(line)
	}
	return 0, 0, false
}

// withLine appends a line. A file that lacks a last line end still does, so that [withoutLine] gives back its bytes.
func withLine(content, line string) string {
	if content == "" || strings.HasSuffix(content, "\n") {
		return content + line + lineEnd(content)
	}
	return content + lineEnd(content) + line
}

// withoutLine takes out the lines that end in our note, wherever the person has moved them.
func withoutLine(content string) string {
	for {
		start, end, found := findLine(content, includeNote)
		if !found {
			return content
		}
		before, after := content[:start], content[end:]
		if after == "" {
			return strings.TrimSuffix(before, lineEnd(content))
		}
		_, after, _ = strings.Cut(after, "\n")
		content = before + after
	}
}
