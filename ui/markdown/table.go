package markdown

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// tableFinder turns the end of a paragraph into a table. GFM splits a row at a pipe in code, and drops the cells that
// are then too many. Here the code stays whole, and the last cell takes whatever is left.
type tableFinder struct{}

func (tableFinder) Transform(paragraph *ast.Paragraph, reader text.Reader, _ parser.Context) {
	source, lines := reader.Source(), paragraph.Lines()
	for i := 1; i < lines.Len(); i++ {
		alignments := alignmentsOf(source, lines.At(i))
		if alignments == nil {
			continue
		}
		if len(alignments) > maxColumns || len(cellsOf(source, lines.At(i-1), len(alignments))) > len(alignments) {
			return
		}
		table := gfm.NewTable()
		table.Alignments = alignments
		table.AppendChild(table, newRow(source, lines.At(i-1), alignments))
		for _, line := range lines.Sliced(i+1, lines.Len()) {
			table.AppendChild(table, newRow(source, line, alignments))
		}
		parent := paragraph.Parent()
		parent.InsertAfter(parent, paragraph, table)
		lines.SetSliced(0, i-1)
		if i == 1 {
			parent.RemoveChild(parent, paragraph)
			return
		}
		last := lines.At(i - 2)
		lines.Set(i-2, last.WithStop(last.Stop-1)) // without its line end
		return
	}
}

var ruleCell = regexp.MustCompile(`^(:?)-+(:?)$`)

// alignmentsOf reads the line below a table's header. It returns nil for any other line.
func alignmentsOf(source []byte, line text.Segment) (alignments []gfm.Alignment) {
	content := line.Value(source)
	if len(bytes.Trim(content, "|-: \t\n")) > 0 || !bytes.ContainsAny(content, "|:") {
		return nil
	}
	for _, cell := range splitRow(source, line, false) {
		colons := ruleCell.FindSubmatch(cell.Value(source))
		switch {
		case colons == nil:
			return nil
		case len(colons[2]) == 0:
			alignments = append(alignments, gfm.AlignLeft)
		case len(colons[1]) == 0:
			alignments = append(alignments, gfm.AlignRight)
		default:
			alignments = append(alignments, gfm.AlignCenter)
		}
	}
	return alignments
}

func newRow(source []byte, line text.Segment, alignments []gfm.Alignment) *gfm.TableRow {
	row, columns := gfm.NewTableRow(alignments), len(alignments)
	row.SetPos(line.Start)
	cells := cellsOf(source, line, columns)
	if len(cells) > columns {
		cells[columns-1].Stop = cells[len(cells)-1].Stop
	}
	for column := range columns {
		cell := gfm.NewTableCell()
		if column < len(cells) {
			cell.Lines().Append(cells[column])
		}
		row.AppendChild(row, cell)
	}
	return row
}

// cellsOf lets code hold pipes only in a row that has too many, since two cells may each have a stray backtick.
func cellsOf(source []byte, line text.Segment, columns int) []text.Segment {
	cells := splitRow(source, line, false)
	if len(cells) > columns {
		return splitRow(source, line, true)
	}
	return cells
}

func splitRow(source []byte, line text.Segment, keepCode bool) (cells []text.Segment) {
	line = trimmed(source, line.Start, line.Stop)
	start := line.Start
	for at := start; at < line.Stop; at++ {
		switch {
		case source[at] == '`' && keepCode:
			at += codeLength(source[at:line.Stop]) - 1
		case source[at] != '|':
		case at == line.Start:
			start++
		case source[at-1] != '\\':
			cells, start = append(cells, trimmed(source, start, at)), at+1
		}
	}
	if start < line.Stop {
		cells = append(cells, trimmed(source, start, line.Stop))
	}
	return cells
}

func trimmed(source []byte, start, stop int) text.Segment {
	segment := text.NewSegment(start, stop)
	segment = segment.TrimLeftSpace(source)
	return segment.TrimRightSpace(source)
}

// codeLength measures the code span at the start of a line, or only its backticks if nothing closes them.
func codeLength(line []byte) int {
	ticks := len(line) - len(bytes.TrimLeft(line, "`"))
	length := bytes.Index(line[ticks:], line[:ticks])
	if length < 0 {
		return ticks
	}
	return length + 2*ticks
}
