package diff

import (
	"cmp"
	"slices"
	"strings"
)

// replacement puts text in the place of some lines.
type replacement struct {
	start, end int
	text       string
}

// Merge makes the edits of both sides to a base. As in git, edits that touch each other conflict unless they are the same.
func Merge(base, ours, theirs string) (merged string, possible bool) {
	lines := Split(base)
	both := slices.Concat(replacements(lines, Split(ours)), replacements(lines, Split(theirs)))
	slices.SortFunc(both, func(a, b replacement) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var text strings.Builder
	done := 0
	for i, next := range slices.Compact(both) {
		if i > 0 && next.start <= done {
			return "", false
		}
		text.WriteString(strings.Join(lines[done:next.start], ""))
		text.WriteString(next.text)
		done = next.end
	}
	text.WriteString(strings.Join(lines[done:], ""))
	return text.String(), true
}

func replacements(before, after []string) (all []replacement) {
	for _, edit := range Edits(before, after) {
		all = append(all, replacement{edit.Start, edit.End, strings.Join(after[edit.ReplStart:edit.ReplEnd], "")})
	}
	return all
}
