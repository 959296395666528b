// Package diff compares and merges texts by their lines, and reads and writes the patches of git.
package diff

import (
	"bytes"
	"strings"
)

// Context is how many unchanged lines a hunk has on each side of a change.
const Context = 3

// Kind says what a [Line] is.
type Kind uint8

// The kinds. A Remark is on neither side: it is a line of a patch such as the name of a further file.
const (
	Same Kind = iota
	Removed
	Added
	Remark
)

// Line is one line of either side, or of both.
type Line struct {
	// Text has the line's end, unless it is the last and lacks one.
	Text string
	// Old and New are its numbers from 1, and 0 on a side that lacks it or where they are not known.
	Old, New int
	Kind     Kind
}

// Span is a part of a list or of a text, without To.
type Span struct{ From, To int }

// Diff is how two texts differ. Within one change, the removed Lines come before the added ones.
type Diff struct {
	// Lines are all those of both texts, or for a patch only those that it has.
	Lines []Line
	// Hunks are the parts of Lines with changes, each with its context.
	Hunks []Span
}

// IsText reports whether some content can be compared by lines.
func IsText(content []byte) bool { return bytes.IndexByte(content, 0) < 0 }

// Compare compares two texts.
func Compare(before, after string) Diff {
	was, is := Split(before), Split(after)
	edits := Edits(was, is)
	d := Diff{Lines: make([]Line, 0, (len(was)+len(is)+changedLines(edits))/2)}
	old, next := 0, 0
	keepUntil := func(end int) {
		for ; old < end; old, next = old+1, next+1 {
			d.Lines = append(d.Lines, Line{Text: was[old], Old: old + 1, New: next + 1})
		}
	}
	for _, edit := range edits {
		keepUntil(edit.Start)
		from := len(d.Lines)
		for ; old < edit.End; old++ {
			d.Lines = append(d.Lines, Line{Text: was[old], Old: old + 1, Kind: Removed})
		}
		for ; next < edit.ReplEnd; next++ {
			d.Lines = append(d.Lines, Line{Text: is[next], New: next + 1, Kind: Added})
		}
		d.addHunk(Span{max(0, from-Context), len(d.Lines) + min(Context, len(was)-old)})
	}
	keepUntil(len(was))
	return d
}

// addHunk joins it to the last one if they meet.
func (d *Diff) addHunk(hunk Span) {
	if last := len(d.Hunks) - 1; last >= 0 && hunk.From <= d.Hunks[last].To {
		d.Hunks[last].To = hunk.To
		return
	}
	d.Hunks = append(d.Hunks, hunk)
}

// Count says how many lines are added and removed between two texts.
func Count(before, after string) (added, removed int) {
	for _, edit := range Edits(Split(before), Split(after)) {
		added += edit.ReplEnd - edit.ReplStart
		removed += edit.End - edit.Start
	}
	return added, removed
}

// Without returns the later text as it would be without one hunk. It is for a Diff from [Compare].
func (d Diff) Without(hunk Span) string {
	var text strings.Builder
	for i, line := range d.Lines {
		leftOut := Removed
		if hunk.From <= i && i < hunk.To {
			leftOut = Added
		}
		if line.Kind != leftOut {
			text.WriteString(line.Text)
		}
	}
	return text.String()
}
