package outline

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	// UsualSize is the bytes up to which an answer goes on past what is in view.
	UsualSize = 3000
	// minFold is the shortest run of controls that is folded, if their lines differ only in numbers.
	minFold = 10
	// sameControls ends the line of the first row whose controls are left out.
	sameControls = " (from here on, a row shown without controls has those above; use name and within)"
)

// Near gives all that is in view, and then what is nearest to it, up to about that many bytes. It says what it leaves out.
func (o Outline) Near(size int) string {
	all := make([]int, len(o))
	for i := range all {
		all[i] = i
	}
	chosen := o.nearest(all, size)
	text := o.print(chosen, o.inPlace, true)
	if len(chosen) < len(o) {
		text += "\n(To see what is left out, use find, scroll, or outline with from.)"
	}
	return text
}

func (o Outline) inPlace(i int) string { return o[i].indented() }

// nearest chooses among lines, and returns those in order. One that would be folded away costs nothing.
func (o Outline) nearest(places []int, size int) []int {
	folded, repeated := o.folded(places), o.repeated(places)
	byDistance := slices.Clone(places)
	slices.SortStableFunc(byDistance, func(a, b int) int { return cmp.Compare(o[a].distance, o[b].distance) })
	spent := 0
	for count, i := range byDistance {
		if !folded[i] && !repeated[i] {
			spent += o[i].depth + len(o[i].ref) + len(o[i].text) + len("[] \n")
		}
		if spent > MaxSize*3/4 || spent > size && o[i].distance > 0 {
			byDistance = byDistance[:count]
			break
		}
	}
	slices.Sort(byDistance)
	return byDistance
}

var digits = regexp.MustCompile(`\d+`)

// folded marks the lines that add nothing to their neighbours, such as most days of a calendar. The ends of a run stay,
// and so does a line in it that differs in more than numbers.
func (o Outline) folded(places []int) map[int]bool {
	folded := map[int]bool{}
	shape := func(k int) string {
		if l := o[places[k]]; l.ref != "" && l.role != Text && l.role != "row" && l.words == l.name {
			return digits.ReplaceAllString(l.text, "#")
		}
		return ""
	}
	for start := 0; start < len(places); {
		end, first := start+1, ""
		if start+minFold <= len(places) && o[places[start+minFold-1]].role == o[places[start]].role {
			first = shape(start)
		}
		for first != "" && end < len(places) && places[end] == places[end-1]+1 && shape(end) == first {
			end++
		}
		for k := start + 2; end-start >= minFold && k < end-1; k++ {
			folded[places[k]] = true
		}
		start = end
	}
	return folded
}

// repeated marks the controls of rows that have just those of the row before, in a long run of such rows. A row whose
// controls differ, if only in a value or a state, ends a run.
func (o Outline) repeated(places []int) map[int]bool {
	repeated := map[int]bool{}
	var run [][]int
	endRun := func() {
		if len(run) >= minFold {
			for _, i := range slices.Concat(run[1:]...) {
				repeated[i] = true
			}
		}
		run = nil
	}
	isSame := func(a, b int) bool { return o[a].text == o[b].text }
	for k := 0; k < len(places); k++ {
		head := places[k]
		var controls []int
		for ; k+1 < len(places) && o[places[k+1]].row == head && o[places[k+1]].ref != ""; k++ {
			controls = append(controls, places[k+1])
		}
		if len(run) > 0 && !slices.EqualFunc(run[0], controls, isSame) {
			endRun()
		}
		if len(controls) > 0 {
			run = append(run, controls)
		}
	}
	endRun()
	return repeated
}

// print words some lines, and marks them as told. With gaps, it also says which lines of the whole are not among them.
func (o Outline) print(places []int, word func(place int) string, gaps bool) string {
	var lines []string
	folded, repeated := o.folded(places), o.repeated(places)
	next, alike := 0, 0
	explained := false
	noteGap := func(until int) {
		if gaps && until > next {
			lines = append(lines, fmt.Sprintf("(lines %d to %d left out)", next+1, until))
		}
	}
	for _, i := range places {
		noteGap(i)
		next, o[i].told = i+1, true
		if repeated[i] {
			if !explained {
				lines[len(lines)-1] += sameControls
			}
			explained = true
			continue
		}
		explained = explained && (o[i].row != i || repeated[i+1])
		if folded[i] {
			alike++
			continue
		}
		if alike > 0 {
			lines = append(lines, fmt.Sprintf("(%d more like these, from line %d)", alike, i-alike+1))
			alike = 0
		}
		lines = append(lines, word(i))
	}
	noteGap(len(o))
	return strings.Join(lines, "\n")
}
