package diffview

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"omacrew/agents/workspace/diff"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/ui/markdown"
	"omacrew/ui/markdown/syntax"
	"omacrew/ui/view"
)

const (
	// maxLine is how many bytes of a line are shown.
	maxLine = 4000
	// maxScanned is how many lines are read at once to follow comments and strings to one that is shown.
	maxScanned = 5000
)

// painter makes the markup of the lines of one Diff, each only when it is needed.
type painter struct {
	lines []diff.Line
	style markdown.Style
	// digits is the width of a line's number, and 0 if none is known.
	digits int
	// states has that of the scanner before each line so far, on the side that the line belongs to.
	states           []syntax.Scanner
	fresh, old, next syntax.Scanner
}

func newPainter(d diff.Diff, file string, style markdown.Style) *painter {
	language := filepath.Base(file)
	if extension := filepath.Ext(language); extension != "" {
		language = extension[1:]
	}
	scanner := syntax.NewScanner(language)
	p := &painter{lines: d.Lines, style: style, fresh: scanner, old: scanner, next: scanner}
	highest := 0
	for _, line := range d.Lines {
		highest = max(highest, line.Old, line.New)
	}
	if highest > 0 {
		p.digits = max(2, len(strconv.Itoa(highest)))
	}
	return p
}

// bare is a line without its end.
func bare(line diff.Line) string {
	return strings.TrimSuffix(strings.TrimSuffix(line.Text, "\n"), "\r")
}

func shown(line diff.Line) string {
	text := bare(line)
	return view.Plain(text[:min(len(text), maxLine)])
}

func (p *painter) stateAt(place int) syntax.Scanner {
	if place >= len(p.states)+maxScanned {
		return p.fresh
	}
	for len(p.states) <= place {
		line, side := p.lines[len(p.states)], &p.next
		if line.Kind == diff.Removed {
			side = &p.old
		}
		p.states = append(p.states, *side)
		side.Line(shown(line), func(syntax.Class, string) {})
		if line.Kind == diff.Same {
			p.old = p.next
		}
	}
	return p.states[place]
}

// gutter has a line's numbers on the sides that are asked for, and its sign.
func (p *painter) gutter(line diff.Line, numbers ...int) string {
	var text string
	for _, number := range numbers {
		if number != 0 {
			text += fmt.Sprintf("%*d ", p.digits, number)
		} else if p.digits != 0 {
			text += strings.Repeat(" ", p.digits+1)
		}
	}
	return text + []string{diff.Same: " ", diff.Removed: "−", diff.Added: "+", diff.Remark: " "}[line.Kind]
}

// markup colours a line, and marks where it differs from its counterpart, which may be none.
func (p *painter) markup(place, counterpart int) string {
	line := p.lines[place]
	text, scanner := shown(line), p.stateAt(place)
	if line.Kind == diff.Remark {
		return "<b>" + escape(text) + "</b>"
	}
	marks, tint := p.marks(place, counterpart)
	var markup strings.Builder
	at := 0
	scanner.Line(text, func(class syntax.Class, run string) {
		for end := at + len(run); at < end; {
			until, isMarked := nextEdge(marks, at, end)
			p.write(&markup, text[at:until], class, tint, isMarked)
			at = until
		}
	})
	if remark := p.remark(place, counterpart); remark != "" {
		markup.WriteString(` <span alpha="55%" style="italic">` + view.Escape(remark) + "</span>")
	}
	return markup.String()
}

func (p *painter) marks(place, counterpart int) (marks []diff.Span, tint syntax.Class) {
	if counterpart == none || counterpart == place {
		return nil, syntax.Plain
	}
	removed, added := diff.Marks(shown(p.lines[min(place, counterpart)]), shown(p.lines[max(place, counterpart)]))
	if p.lines[place].Kind == diff.Removed {
		return removed, syntax.Removed
	}
	return added, syntax.Added
}

// nextEdge finds how far a text stays marked or unmarked from a place, up to end.
func nextEdge(marks []diff.Span, at, end int) (until int, isMarked bool) {
	for _, mark := range marks {
		switch {
		case mark.From > at:
			return min(mark.From, end), false
		case mark.To > at:
			return min(mark.To, end), true
		}
	}
	return end, false
}

func (p *painter) write(markup *strings.Builder, text string, class, tint syntax.Class, isMarked bool) {
	var attributes string
	if class != syntax.Plain {
		attributes = ` foreground="` + p.style.Colour(class) + `"`
	}
	if isMarked {
		attributes += ` background="` + p.style.Colour(tint) + `" background_alpha="24%"`
	}
	markup.WriteString("<span" + attributes + ">" + escape(text) + "</span>")
}

func escape(text string) string {
	return view.Escape(strings.ReplaceAll(view.Revealed(text), "\t", "    "))
}

// remark tells of what cannot be seen: the rest of a long line, or an end that is all that differs.
func (p *painter) remark(place, counterpart int) string {
	line := p.lines[place]
	switch {
	case len(bare(line)) > maxLine:
		return i18n.Sprintf("[%d KB are not shown]", (len(bare(line))-maxLine+999)/1000)
	case counterpart == none || line.Text == p.lines[counterpart].Text || bare(line) != bare(p.lines[counterpart]):
		return ""
	case strings.HasSuffix(line.Text, "\r\n"):
		return "CRLF"
	case strings.HasSuffix(line.Text, "\n"):
		return "LF"
	}
	return i18n.T("no line end")
}

// nameOf is what a screen reader says of a line.
func nameOf(line diff.Line) string {
	text := plain.Excerpt(shown(line), 200)
	switch line.Kind {
	case diff.Added:
		return i18n.Sprintf("Added line %d: %s", line.New, text)
	case diff.Removed:
		return i18n.Sprintf("Removed line %d: %s", line.Old, text)
	case diff.Same, diff.Remark:
	}
	return i18n.Sprintf("Line %d: %s", line.New, text)
}
