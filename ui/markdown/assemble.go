package markdown

import (
	"slices"
	"strings"

	"omacrew/ui/markdown/syntax"
)

const paragraphGap = "\n<span size=\"50%\">\n</span>"

// assembly is all that one section passes to the next. A copy can be resumed from any number of times.
type assembly struct {
	count int   // of blocks, with open
	cost  int   // so far, as maxCost counts it
	open  Block // the last block, which may still grow

	// filled measures open in the source and not in markup, so that a late link definition cannot move a split.
	filled          int // bytes of prose, or lines of code
	takesParagraphs bool
	scanner         syntax.Scanner
}

// assembler merges short paragraphs into blocks, and splits long code and tables into them.
type assembler struct {
	assembly
	style  Style
	output *output
}

func (a *assembler) begin(block Block) {
	if a.count > 0 {
		a.output.put(a.count-1, a.open)
	}
	a.count++
	a.cost += max(1, len(block.Align))
	a.open, a.filled, a.takesParagraphs = block, 0, false
}

func (a *assembler) nextPiece() Block {
	return Block{
		Kind: a.open.Kind, Quote: a.open.Quote, Indent: a.open.Indent, Tight: true, Continues: true,
		Language: a.open.Language, Align: a.open.Align,
	}
}

func (a *assembler) addParagraph(block Block, sourceBytes int) {
	sameDepth := block.Quote == a.open.Quote && block.Indent == a.open.Indent
	if a.takesParagraphs && sameDepth && block.Marker == "" && !block.Tight &&
		a.filled+sourceBytes <= mergedProseBytes {
		a.open.Markup += paragraphGap + block.Markup
		a.open.Pictures = block.Pictures // the paragraphs before it have none
	} else {
		a.begin(block)
	}
	a.filled += sourceBytes
}

func (a *assembler) beginCode(block Block) {
	a.begin(block)
	a.scanner = syntax.NewScanner(block.Language)
}

func (a *assembler) addCode(lines []string) {
	for len(lines) > 0 {
		if a.codeIsFull(len(a.open.Source)) {
			a.begin(a.nextPiece())
		}
		var source, markup strings.Builder
		source.WriteString(a.open.Source)
		markup.WriteString(a.open.Markup)
		for ; len(lines) > 0 && !a.codeIsFull(source.Len()); lines = lines[1:] {
			if strings.HasSuffix(source.String(), "\n") {
				markup.WriteByte('\n')
			}
			source.WriteString(lines[0])
			a.scanner.Line(strings.TrimSuffix(lines[0], "\n"), func(class syntax.Class, text string) {
				a.style.paint(&markup, class, text)
			})
			a.filled++
		}
		a.open.Source, a.open.Markup = source.String(), markup.String()
	}
}

func (a *assembler) codeIsFull(bytes int) bool {
	return a.filled >= codePieceLines || bytes >= codePieceBytes
}

func (a *assembler) addRow(cells []string) {
	if len(a.open.Rows) > tablePieceRows {
		piece := a.nextPiece()
		piece.Rows = a.open.Rows[:1]
		a.begin(piece)
	}
	a.open.Rows = append(slices.Clip(a.open.Rows), cells) // copies: earlier assemblies share the rows
	a.cost += len(cells)
}
