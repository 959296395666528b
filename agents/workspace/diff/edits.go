package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// Edit replaces the lines from Start to End of one text with those from ReplStart to ReplEnd of another.
type Edit = lcs.Diff

const (
	// exactUpTo is how many changed lines the library finds for certain. Past that, it gives up on the middle of a text.
	exactUpTo = 100
	// maxSplits is how often a text is split at lines that both sides share. It keeps the time near to linear.
	maxSplits = 4
)

// Split returns the lines of a text with their ends.
func Split(text string) []string {
	return slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
}

// Edits returns those that turn one list of lines into another, in order. No two touch.
func Edits(before, after []string) []Edit {
	c := comparison{before: before, after: after}
	c.compare(Edit{End: len(before), ReplEnd: len(after)}, maxSplits)
	return c.edits
}

type comparison struct {
	before, after []string
	edits         []Edit
}

func (c *comparison) compare(part Edit, splitsLeft int) {
	part = c.trim(part)
	before, after := c.before[part.Start:part.End], c.after[part.ReplStart:part.ReplEnd]
	if len(before) == 0 || len(after) == 0 || len(before)+len(after) == 2 {
		c.add(part)
		return
	}
	found := lcs.DiffLines(before, after)
	var anchors []anchor
	if changedLines(found) >= exactUpTo && splitsLeft > 0 {
		anchors = inOrder(sharedOnce(before, after))
	}
	if len(anchors) == 0 {
		for _, edit := range found {
			c.add(Edit{
				Start: part.Start + edit.Start, End: part.Start + edit.End,
				ReplStart: part.ReplStart + edit.ReplStart, ReplEnd: part.ReplStart + edit.ReplEnd,
			})
		}
		return
	}
	rest := part
	for _, shared := range anchors {
		gap := rest
		gap.End, gap.ReplEnd = part.Start+shared.before, part.ReplStart+shared.after
		c.compare(gap, splitsLeft-1)
		rest.Start, rest.ReplStart = gap.End+1, gap.ReplEnd+1
	}
	c.compare(rest, splitsLeft-1)
}

// trim leaves out the lines with which both sides begin and end.
func (c *comparison) trim(part Edit) Edit {
	for part.Start < part.End && part.ReplStart < part.ReplEnd && c.before[part.Start] == c.after[part.ReplStart] {
		part.Start++
		part.ReplStart++
	}
	for part.Start < part.End && part.ReplStart < part.ReplEnd && c.before[part.End-1] == c.after[part.ReplEnd-1] {
		part.End--
		part.ReplEnd--
	}
	return part
}

func (c *comparison) add(edit Edit) {
	if edit.Start < edit.End || edit.ReplStart < edit.ReplEnd {
		c.edits = append(c.edits, edit)
	}
}

func changedLines(edits []Edit) (count int) {
	for _, edit := range edits {
		count += edit.End - edit.Start + edit.ReplEnd - edit.ReplStart
	}
	return count
}

// anchor is where a line stands on each side.
type anchor struct{ before, after int }

// sharedOnce finds the lines that each side has exactly once, in the order of the first.
func sharedOnce(before, after []string) (anchors []anchor) {
	const missing, repeated = -1, -2
	inAfter := make([]int, len(before))
	first := make(map[string]int, len(before))
	for i, line := range before {
		inAfter[i] = missing
		if earlier, isKnown := first[line]; isKnown {
			inAfter[earlier] = repeated
		} else {
			first[line] = i
		}
	}
	for j, line := range after {
		switch i, isShared := first[line]; {
		case !isShared:
		case inAfter[i] == missing:
			inAfter[i] = j
		default:
			inAfter[i] = repeated
		}
	}
	for i, j := range inAfter {
		if j >= 0 {
			anchors = append(anchors, anchor{i, j})
		}
	}
	return anchors
}

// inOrder keeps as many anchors as can be in order on both sides: the longest increasing subsequence.
func inOrder(anchors []anchor) []anchor {
	// ends has, for each length, the anchor with which the best run of that length ends.
	var ends []int
	previous := make([]int, len(anchors))
	for i, next := range anchors {
		length, _ := slices.BinarySearchFunc(ends, next.after, func(end, after int) int {
			return anchors[end].after - after
		})
		if length > 0 {
			previous[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	kept := make([]anchor, len(ends))
	for length := len(ends) - 1; length >= 0; length-- {
		kept[length] = anchors[ends[length]]
		if length > 0 {
			ends[length-1] = previous[ends[length]]
		}
	}
	return kept
}
