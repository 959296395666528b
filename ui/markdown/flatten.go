package markdown

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// flattener walks the part of a syntax tree that its section owns, and hands the leaves to an assembler.
type flattener struct {
	assembler
	doc    *document
	inline inlineWriter

	quote, indent int
	marker        string // waits for the first block of its item
	startsList    bool   // the next block is the first of an outermost list
	placedTo      int    // the end of the line where the last block started
}

func (f *flattener) flatten() {
	f.inline = inlineWriter{source: f.doc.source, linkBudget: maxLinkGrowth * max(len(f.doc.source), sectionBytes)}
	piece := Block{Quote: f.open.Quote, Indent: f.open.Indent, Tight: true}
	switch body := f.doc.body(); f.doc.reading {
	case asMarkdown:
		f.children(f.doc.root)
	case asRestOfProseLine:
		if paragraph := f.doc.root.FirstChild(); paragraph != nil {
			piece.Markup = f.inline.markup(paragraph.FirstChild())
			f.begin(piece)
			f.chargeBrackets(body)
		}
	case asRestOfCodeLine:
		f.addCode([]string{string(body)})
	case asPlainText:
		if len(body) > 0 {
			f.begin(Block{Tight: true, Markup: escape(strings.TrimSuffix(string(body), "\n"))})
		}
	}
}

func (f *flattener) children(parent ast.Node) {
	for node := parent.FirstChild(); node != nil && !f.doc.pastCut(f.doc.firstLine(node)); node = node.NextSibling() {
		line := f.doc.firstLine(node)
		isNew := !f.doc.inLead(line)
		switch node := node.(type) {
		case *ast.Blockquote:
			f.takesParagraphs = f.takesParagraphs && !isNew
			f.quote++
			f.children(node)
			f.quote--
		case *ast.List:
			f.list(node, isNew)
		case *ast.ListItem:
			f.item(node, isNew)
		case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
			f.prose(node, isNew)
		case *ast.FencedCodeBlock, *ast.CodeBlock:
			f.code(node, isNew)
		case *gfm.Table:
			f.table(node, isNew)
		case *ast.ThematicBreak:
			f.begin(f.place(Rule, line))
		}
	}
}

// place returns an empty block for what starts at a line.
func (f *flattener) place(kind Kind, line int) Block {
	block := Block{Kind: kind, Quote: f.quote, Indent: f.indent, Marker: f.marker}
	block.Tight = f.doc.inLead(line) || line < f.placedTo ||
		f.indent > 0 && !f.startsList && !f.doc.followsBlankLine(line)
	f.marker, f.startsList, f.placedTo = "", false, f.doc.lineEnd(line)
	return block
}

// showMarker gives an item that has no block to carry its marker an empty one.
func (f *flattener) showMarker(item ast.Node) {
	if f.marker != "" {
		f.begin(f.place(Prose, f.doc.firstLine(item)))
	}
}

func (f *flattener) list(list *ast.List, isNew bool) {
	f.showMarker(list.Parent())
	if isNew {
		f.startsList = f.indent == 0
	}
	f.children(list)
}

func (f *flattener) item(item *ast.ListItem, isNew bool) {
	if isNew {
		f.marker = f.markerOf(item)
	}
	f.indent++
	f.children(item)
	f.showMarker(item)
	f.indent--
}

// markerOf keeps the number that an item was given, since a reply may refer to it.
func (f *flattener) markerOf(item *ast.ListItem) string {
	var marker string
	if item.Parent().(*ast.List).IsOrdered() {
		marker = string(itemNumber.Find(f.doc.source[f.doc.openings[item].marker:]))
	}
	var box *gfm.TaskCheckBox
	if item.HasChildren() {
		box, _ = item.FirstChild().FirstChild().(*gfm.TaskCheckBox)
	}
	switch {
	case box == nil:
		return cmp.Or(marker, "•")
	case box.IsChecked:
		return strings.TrimSpace(marker + " ☑")
	}
	return strings.TrimSpace(marker + " ☐")
}

var itemNumber = regexp.MustCompile(`\d+[.)]`)

func (f *flattener) prose(node ast.Node, isNew bool) {
	first, last := f.doc.firstLine(node), f.doc.lastLine(node)
	if f.doc.inLead(last) {
		return
	}
	block, content := f.place(Prose, first), node.FirstChild()
	if !isNew {
		content = afterFirstLine(content)
	}
	block.Markup = f.inline.markup(content)
	block.Pictures = f.inline.pictures
	source := f.doc.source[max(first, len(f.doc.lead)):f.doc.lineEnd(last)]
	f.chargeBrackets(source)
	if heading, ok := node.(*ast.Heading); ok {
		block.Heading = heading.Level
		f.begin(block)
		return
	}
	f.addParagraph(block, len(source))
	// A picture ends its block. The source decides that, so that a late link definition cannot move a split.
	f.takesParagraphs = !bytes.Contains(source, []byte("!["))
}

func (f *flattener) chargeBrackets(source []byte) {
	brackets := bytes.Count(source, []byte("["))
	f.cost += brackets * brackets / bracketPairsPerCost
}

func afterFirstLine(node ast.Node) ast.Node {
	for ; node != nil; node = node.NextSibling() {
		if text, ok := node.(*ast.Text); ok && text.SoftLineBreak() {
			return node.NextSibling()
		}
	}
	return nil
}

func (f *flattener) code(node ast.Node, isNew bool) {
	var lines []string
	for _, segment := range node.Lines().Sliced(0, node.Lines().Len()) {
		line := f.doc.lineOf(segment)
		code := strings.Repeat(" ", segment.Padding) + string(f.doc.source[max(line, segment.Start):segment.Stop])
		if f.doc.owns(line) && code != "" {
			lines = append(lines, code)
		}
	}
	if isNew || f.open.Kind != Code {
		block := f.place(Code, f.doc.firstLine(node))
		if fenced, ok := node.(*ast.FencedCodeBlock); ok && fenced.Info != nil {
			info := strings.Join(strings.Fields(printable(string(fenced.Info.Value(f.doc.source)))), " ")
			block.Language, block.Caption, _ = strings.Cut(info, " ")
		}
		f.beginCode(block)
	}
	f.addCode(lines)
}

func (f *flattener) table(table *gfm.Table, isNew bool) {
	if isNew || f.open.Kind != Table {
		block := f.place(Table, f.doc.firstLine(table))
		block.Rows = [][]string{f.cells(table.FirstChild())}
		for _, alignment := range table.Alignments {
			block.Align = append(block.Align, alignments[alignment])
		}
		f.begin(block)
	}
	for row := table.FirstChild().NextSibling(); row != nil && f.doc.owns(row.Pos()); row = row.NextSibling() {
		f.addRow(f.cells(row))
	}
}

var alignments = map[gfm.Alignment]Alignment{gfm.AlignCenter: Center, gfm.AlignRight: Right}

func (f *flattener) cells(row ast.Node) []string {
	f.chargeBrackets(f.doc.source[row.Pos():f.doc.lineEnd(row.Pos())])
	cells := make([]string, 0, row.ChildCount())
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		cells = append(cells, f.inline.cell(cell.FirstChild()))
	}
	return cells
}
