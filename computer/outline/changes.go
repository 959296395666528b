package outline

import (
	"fmt"
	"slices"
	"strings"
)

// maxGone is the most lines that are listed as gone. Of more, only the first few are.
const maxGone = 6

// NoChange is what [Outline.Since] says if there is nothing to tell.
const NoChange = "Nothing changed."

// identity is equal for a line that has not changed. A text is only the same in the same row.
func (o Outline) identity(i int) string {
	if o[i].ref != "" {
		return o[i].String()
	}
	return o[i].text + "\x00" + o.rowOf(i)
}

// rowOf returns the words of the row that a line is in, unless it is the line that has those.
func (o Outline) rowOf(i int) string {
	if row := o[i].row; row >= 0 && row != i {
		return o[row].name
	}
	return ""
}

// compare returns the lines that came and those that went. A line that has stayed counts as told if it was in view.
func (o Outline) compare(before Outline) (came, went []int) {
	earlier := make(map[string][]int, len(before))
	for i := range before {
		identity := before.identity(i)
		earlier[identity] = append(earlier[identity], i)
	}
	for i := range o {
		identity := o.identity(i)
		places := earlier[identity]
		if len(places) == 0 {
			came = append(came, i)
			continue
		}
		o[i].told = o[i].told || before[places[0]].told || before[places[0]].distance <= 0
		earlier[identity] = places[1:]
	}
	for _, places := range earlier {
		went = append(went, places...)
	}
	slices.Sort(went)
	return came, went
}

// Equal reports whether two outlines have the same lines in the same order.
func (o Outline) Equal(other Outline) bool {
	return slices.EqualFunc(o, other, func(a, b line) bool { return a.depth == b.depth && a.String() == b.String() })
}

// Since says what has changed: lines that went with "-", and lines that came or changed with "+". Then it gives those that
// have come into view and have never been told. When most is new, it gives [Outline.Near] instead.
func (o Outline) Since(before Outline) string {
	came, went := o.compare(before)
	if len(before) == 0 || 2*len(came) > len(o) && len(came) > 3 || len(went) > len(o)+len(came) {
		return o.Near(UsualSize)
	}
	var parts []string
	if changes := o.changes(before, came, went); changes != "" {
		parts = append(parts, "Changes:\n"+changes)
	} else if moved := o.moved(before); len(moved) > 0 {
		parts = append(parts, "The order has changed:\n"+o.print(o.nearest(moved, UsualSize), o.inPlace, false))
	}
	var revealed []int
	for i, l := range o {
		if l.distance <= 0 && !l.told {
			revealed = append(revealed, i)
		}
	}
	if len(revealed) > 0 {
		parts = append(parts, "Now in view:\n"+o.print(o.nearest(revealed, UsualSize), o.inPlace, false))
	}
	if len(parts) == 0 {
		return NoChange
	}
	return strings.Join(parts, "\n")
}

// moved returns the stretch in which two outlines with the same lines differ.
func (o Outline) moved(before Outline) (places []int) {
	if len(o) != len(before) {
		return nil
	}
	first, last := 0, len(o)-1
	for first <= last && o[first].String() == before[first].String() {
		first++
	}
	for first <= last && o[last].String() == before[last].String() {
		last--
	}
	for i := first; i <= last; i++ {
		places = append(places, i)
	}
	return places
}

func (o Outline) changes(before Outline, came, went []int) string {
	// A control that has only changed, or has been drawn again under a new reference, is not also told as gone.
	stillThere := map[string]bool{}
	for _, i := range came {
		if o[i].ref != "" {
			stillThere[o[i].ref], stillThere[o[i].text] = true, true
		}
	}
	went = slices.DeleteFunc(went, func(i int) bool { return stillThere[before[i].ref] || stillThere[before[i].text] })
	var lines []string
	for count, i := range went {
		if len(went) > maxGone && count == maxGone/2 {
			lines = append(lines, fmt.Sprintf("- (and %d more)", len(went)-count))
			break
		}
		lines = append(lines, "- "+before.inRow(i, went))
	}
	chosen := o.nearest(came, UsualSize)
	if len(chosen) > 0 {
		lines = append(lines, o.print(chosen, func(i int) string { return "+ " + o.inRow(i, came) }, false))
	}
	if more := len(came) - len(chosen); more > 0 {
		lines = append(lines, fmt.Sprintf("+ (and %d more, further from the view)", more))
	}
	return strings.Join(lines, "\n")
}

// inRow words a line with its row, unless that row's own line is among those that are listed too.
func (o Outline) inRow(i int, listed []int) string {
	const most = 60
	row := []rune(o.rowOf(i))
	if _, isListed := slices.BinarySearch(listed, o[i].row); len(row) == 0 || isListed {
		return o[i].String()
	}
	return o[i].String() + " in " + quote(string(row[:min(len(row), most)]))
}
