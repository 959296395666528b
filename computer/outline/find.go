package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxFound is about the most bytes of one answer to a search.
	maxFound = 3000
	// maxSection is about the most that is shown below a heading, and maxParagraph the most characters of one text.
	maxSection   = 900
	maxParagraph = 600
)

// Find gives the lines that have some text, each with the heading above it and the rest of its row. A heading comes with
// its first paragraph. The best come first, and first counts those from 1.
func (o Outline) Find(text string, first int) string {
	wanted := strings.ToLower(squeeze(text))
	var matches []int
	for i, l := range o {
		if strings.Contains(strings.ToLower(l.words), wanted) {
			matches = append(matches, i)
		}
	}
	partial := slices.IndexFunc(o, func(l line) bool { return l.partial })
	if len(matches) == 0 && partial >= 0 {
		return fmt.Sprintf("Nothing that is drawn has %s. This may have more, so read or scroll it: %v",
			quote(text), o[partial])
	}
	if len(matches) == 0 {
		return fmt.Sprintf("Nothing has %s.", quote(text))
	}
	slices.SortStableFunc(matches, func(a, b int) int { return cmp.Compare(o.rank(a, wanted), o.rank(b, wanted)) })

	var found strings.Builder
	fmt.Fprintf(&found, "Found %d with %s:", len(matches), quote(text))
	shown := map[int]bool{}
	for k := max(first, 1) - 1; k < len(matches); k++ {
		if found.Len() > maxFound {
			fmt.Fprintf(&found, "\n(%d more. For them, use find with from=%d.)", len(matches)-k, k+1)
			break
		}
		if shown[matches[k]] {
			continue
		}
		context := o.context(matches[k])
		found.WriteString("\n" + o.placeOf(matches[k], context))
		for _, i := range context {
			shown[i] = true
			found.WriteString("\n " + o[i].around(wanted))
		}
	}
	return found.String()
}

// rank is lowest for a heading or a name that is just the text.
func (o Outline) rank(i int, wanted string) int {
	rank := 0
	if !strings.EqualFold(o[i].name, wanted) {
		rank += 2
	}
	if o[i].role != "heading" {
		rank += 3
	}
	return rank
}

// placeOf names the heading above a line, unless that is shown with it.
func (o Outline) placeOf(i int, shown []int) string {
	hasHeading := slices.ContainsFunc(shown, func(other int) bool { return other <= i && o[other].role == "heading" })
	for above := i - 1; above >= 0 && !hasHeading; above-- {
		if o[above].role == "heading" {
			return fmt.Sprintf("Line %d, under %s:", i+1, quote(o[above].name))
		}
	}
	return fmt.Sprintf("Line %d:", i+1)
}

// context returns a line among those that belong with it.
func (o Outline) context(i int) (places []int) {
	if o[i].role == "heading" {
		size := 0
		for next := i; next < len(o) && size < maxSection && (next == i || o[next].role != "heading"); next++ {
			places = append(places, next)
			size += len(o[next].words) + len(o[next].role)
		}
		return places
	}
	row := o[i].row
	if row < 0 {
		return []int{i}
	}
	for next := row; next < len(o) && next < row+maxRow; next++ {
		if o[next].row == row {
			places = append(places, next)
		}
	}
	return places
}

// around is the line, with a long text cut so that it shows what was looked for.
func (l line) around(wanted string) string {
	if l.role != Text || !IsCut(l.name) {
		return l.String()
	}
	characters := []rune(l.name)
	before, _, found := strings.Cut(strings.ToLower(l.name), wanted)
	start := 0
	if found {
		start = max(0, min(len([]rune(before))-maxParagraph/2, len(characters)-maxParagraph))
	}
	end := min(start+maxParagraph, len(characters))
	text := string(characters[start:end])
	if start > 0 {
		text = "…" + text
	}
	if end < len(characters) {
		text += "…"
	}
	l.text = strconv.QuoteToGraphic(text)
	return l.String()
}
