package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
)

// document is a parsed section. Its positions are in source, which is the section's lead and then its text.
type document struct {
	section
	preceding  []byte // the text before the section
	source     []byte
	root       ast.Node
	openings   map[ast.Node]opening
	labelsUsed []string
	defined    []definition
}

// opening is the start of a block's first line, and the start and the end of the marker that opened it there.
type opening struct{ line, marker, content int }

func parse(whole []byte, s section, references *references) *document {
	doc := &document{
		section:   s,
		preceding: whole[:s.start],
		source:    append([]byte(s.lead), whole[s.start:s.end]...),
		openings:  map[ast.Node]opening{},
	}
	context := parser.WithContext(parseContext{parser.NewContext(), doc, references})
	switch s.reading {
	case asMarkdown:
		doc.root = fullParser().Parse(text.NewReader(doc.source), context)
	case asRestOfProseLine:
		doc.source = bytes.TrimLeft(doc.body(), " \t")
		doc.lead = ""
		doc.root = inlineParser().Parse(text.NewReader(doc.source), context)
	case asRestOfCodeLine, asPlainText:
		doc.root = ast.NewDocument()
	}
	return doc
}

func (d *document) body() []byte { return d.source[len(d.lead):] }

// offset converts a position after the lead to one in the whole text.
func (d *document) offset(position int) int { return d.start + position - len(d.lead) }

func (d *document) inLead(position int) bool { return position < len(d.lead) }

func (d *document) pastCut(position int) bool { return d.offset(position) >= d.cut }

func (d *document) owns(position int) bool { return !d.inLead(position) && !d.pastCut(position) }

func (d *document) lineStart(position int) int {
	return bytes.LastIndexByte(d.source[:position], '\n') + 1
}

// lineEnd is the start of the next line.
func (d *document) lineEnd(position int) int {
	if length := bytes.IndexByte(d.source[position:], '\n'); length >= 0 {
		return position + length + 1
	}
	return len(d.source)
}

// lineOf is the start of the line that holds a segment.
func (d *document) lineOf(segment text.Segment) int {
	return d.lineStart(max(segment.Stop-1, 0))
}

func (d *document) firstLine(node ast.Node) int {
	switch {
	case node.Kind() == gfm.KindTable:
		return d.lineStart(node.FirstChild().Pos())
	case node.Kind() != ast.KindFencedCodeBlock && node.Lines().Len() > 0:
		return d.lineOf(node.Lines().At(0))
	}
	return d.openings[node].line
}

// lastLine is the start of the last line of content in a leaf block.
func (d *document) lastLine(node ast.Node) int {
	switch {
	case node.Kind() == gfm.KindTable:
		return d.lineStart(node.LastChild().Pos())
	case node.Lines().Len() > 0:
		return d.lineOf(node.Lines().At(node.Lines().Len() - 1))
	}
	return d.firstLine(node)
}

// followsBlankLine reports whether the line before the one that starts at line holds nothing but quote markers.
func (d *document) followsBlankLine(line int) bool {
	before := d.source[len(d.lead):line]
	if len(before) == 0 {
		before = d.preceding
	}
	before = bytes.TrimRight(bytes.TrimSuffix(before, []byte("\n")), "> \t")
	return len(before) == 0 || before[len(before)-1] == '\n'
}

func holdsBlocks(node ast.Node) bool {
	return isContainer(node) || node.Kind() == ast.KindList || node.Kind() == ast.KindDocument
}

func isParagraph(node ast.Node) bool {
	return node.Kind() == ast.KindParagraph || node.Kind() == ast.KindTextBlock
}

func isCode(node ast.Node) bool {
	return node.Kind() == ast.KindFencedCodeBlock || node.Kind() == ast.KindCodeBlock
}
