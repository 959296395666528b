package diff

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var (
	hunkHeader = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@`)
	})
	fileHeader = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(diff |[Ii]ndex:? |={10}|(new|deleted) file mode 100644|(dis)?similarity index )`)
	})
)

// Parse reads a unified diff as Agents write them, which may lack headers or numbers. It also returns the name of the
// first file, if that is given. Where there are several files, each begins with its name as a [Remark]. A new mode or name is one too.
func Parse(unified string) (d Diff, name string) {
	lines := Split(unified)
	p := parser{}
	for i := 0; i < len(lines); i++ {
		// Within a hunk, "--- x" is the removal of "-- x". Only the hunk's line counts tell it from a header.
		isHeader := p.oldLeft <= 0 && p.newLeft <= 0 &&
			strings.HasPrefix(lines[i], "--- ") && i+1 < len(lines) && strings.HasPrefix(lines[i+1], "+++ ")
		if isHeader {
			p.beginFile(cmp.Or(nameIn(lines[i+1]), nameIn(lines[i])))
			i++
			continue
		}
		p.read(lines[i])
	}
	if len(p.names) == 0 {
		return p.Diff, ""
	}
	if len(p.names) == 1 {
		p.drop(p.firstName)
	}
	return p.Diff, p.names[0]
}

func nameIn(header string) string {
	name, _, _ := strings.Cut(strings.TrimRight(header[len("+++ "):], "\r\n"), "\t")
	if name == "/dev/null" {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(name, "a/"), "b/")
}

type parser struct {
	Diff
	names []string
	// firstName is the place of the first name among the Lines.
	firstName int
	// old and next are the numbers of the next lines, or 0.
	old, next        int
	oldLeft, newLeft int
	// inHunk means that the next line goes into the last hunk.
	inHunk bool
}

func (p *parser) beginFile(name string) {
	if len(p.names) == 0 {
		p.firstName = len(p.Lines)
	}
	p.names = append(p.names, name)
	p.Lines = append(p.Lines, Line{Text: name, Kind: Remark})
	p.old, p.next, p.inHunk = 0, 0, false
}

// drop takes out a line that is in no hunk.
func (p *parser) drop(line int) {
	p.Lines = slices.Delete(p.Lines, line, line+1)
	for i, hunk := range p.Hunks {
		if hunk.From > line {
			p.Hunks[i] = Span{hunk.From - 1, hunk.To - 1}
		}
	}
}

func (p *parser) read(text string) {
	switch text[0] {
	case '+':
		p.add(Line{Text: text[1:], New: take(&p.next), Kind: Added})
		p.newLeft--
	case '-':
		p.add(Line{Text: text[1:], Old: take(&p.old), Kind: Removed})
		p.oldLeft--
	case ' ', '\n', '\r':
		p.add(Line{Text: strings.TrimPrefix(text, " "), Old: take(&p.old), New: take(&p.next)})
		p.oldLeft, p.newLeft = p.oldLeft-1, p.newLeft-1
	default:
		p.readOther(text)
	}
}

func (p *parser) readOther(text string) {
	switch numbers := hunkHeader().FindStringSubmatch(text); {
	case numbers != nil:
		p.old, _ = strconv.Atoi(numbers[1])
		p.oldLeft, _ = strconv.Atoi(cmp.Or(numbers[2], "1"))
		p.next, _ = strconv.Atoi(numbers[3])
		p.newLeft, _ = strconv.Atoi(cmp.Or(numbers[4], "1"))
		p.inHunk = false
	case strings.TrimSpace(text) == "@@":
		p.old, p.next, p.inHunk = 0, 0, false
	case fileHeader().MatchString(text):
		p.oldLeft, p.newLeft = 0, 0
	case strings.HasPrefix(text, `\ No newline`) && p.inHunk:
		last := &p.Lines[len(p.Lines)-1]
		last.Text = strings.TrimSuffix(last.Text, "\n")
	default:
		p.add(Line{Text: text, Kind: Remark})
	}
}

// take returns a line's number and counts on, unless that is not known.
func take(number *int) int {
	if *number == 0 {
		return 0
	}
	*number++
	return *number - 1
}

func (p *parser) add(line Line) {
	if !p.inHunk {
		p.Hunks = append(p.Hunks, Span{From: len(p.Lines)})
		p.inHunk = true
	}
	p.Lines = append(p.Lines, line)
	p.Hunks[len(p.Hunks)-1].To = len(p.Lines)
}
