package diffview

import "omacrew/agents/workspace/diff"

// none stands for a side of a row that has no line.
const none = -1

// row is some lines side by side, a single line, or the heading of a hunk.
type row struct {
	// left and right are places in the Lines of a Diff. A single line is on the left, and right is then the one that it
	// replaces or is replaced by.
	left, right int
	// hunk counts from 1, and is 0 outside any.
	hunk      int
	isHeading bool
	// folded are the unchanged lines that a heading stands for.
	folded diff.Span
}

// arrange lays a Diff out. Unfolded has the start of each stretch of unchanged lines that is to be shown.
func arrange(d diff.Diff, sideBySide bool, unfolded map[int]bool) []row {
	rows := make([]row, 0, len(d.Hunks)*(2*diff.Context+3))
	end := 0
	addGap := func(until, hunk int) {
		heading := row{left: none, right: none, hunk: hunk, isHeading: true, folded: diff.Span{From: end, To: until}}
		if unfolded[end] || until == end+1 { // one line takes no more room than its fold
			rows = addLines(rows, d.Lines, heading.folded, 0, sideBySide)
			heading.folded.To = end
		}
		if hunk != 0 && len(d.Hunks) > 1 || heading.folded.To > end {
			rows = append(rows, heading)
		}
	}
	for i, hunk := range d.Hunks {
		addGap(hunk.From, i+1)
		rows = addLines(rows, d.Lines, hunk, i+1, sideBySide)
		end = hunk.To
	}
	addGap(len(d.Lines), 0)
	return rows
}

func addLines(rows []row, lines []diff.Line, part diff.Span, hunk int, sideBySide bool) []row {
	for next := part.From; next < part.To; {
		removed := runOf(diff.Removed, lines, next, part.To)
		added := runOf(diff.Added, lines, removed.To, part.To)
		switch {
		case added.To == next:
			rows = append(rows, row{left: next, right: next, hunk: hunk})
			added.To++
		case sideBySide:
			for i := range max(removed.To-removed.From, added.To-added.From) {
				rows = append(rows, row{left: nth(removed, i), right: nth(added, i), hunk: hunk})
			}
		default:
			for i := range removed.To - removed.From {
				rows = append(rows, row{left: nth(removed, i), right: nth(added, i), hunk: hunk})
			}
			for i := range added.To - added.From {
				rows = append(rows, row{left: nth(added, i), right: nth(removed, i), hunk: hunk})
			}
		}
		next = added.To
	}
	return rows
}

// runOf finds the lines of one kind that begin at a place.
func runOf(kind diff.Kind, lines []diff.Line, from, limit int) diff.Span {
	to := from
	for to < limit && lines[to].Kind == kind {
		to++
	}
	return diff.Span{From: from, To: to}
}

func nth(span diff.Span, i int) int {
	if span.From+i >= span.To {
		return none
	}
	return span.From + i
}
