package markdown

import (
	"bytes"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// reading says how a section is understood.
type reading int

const (
	asMarkdown reading = iota
	asRestOfProseLine
	asRestOfCodeLine
	asPlainText
)

// cursor is where a section starts.
type cursor struct {
	start   int
	reading reading
	// lead is Markdown that opens again the quotes, lists, code block, table or paragraph that are open at start.
	lead string
}

// section is a part of the text that is parsed by itself. The parser reads on to end, to learn that what lies
// before cut is complete. The next section starts at cut.
type section struct {
	cursor
	cut, end int
}

// nextSection parses the section at a cursor, or returns nil while more text could still change where it ends.
func nextSection(text []byte, at cursor, size int, references *references) (doc *document, next cursor) {
	switch at.reading {
	case asRestOfProseLine, asRestOfCodeLine:
		size = 1
	case asPlainText:
		size = mergedProseBytes
	case asMarkdown:
	}
	for {
		end, complete := wholeLines(text, at.start, size)
		if !complete {
			return nil, at
		}
		midLine := text[end-1] != '\n'
		doc = parse(text, section{cursor: at, cut: end, end: end}, references)
		if at.reading != asMarkdown {
			at.start = end
			if !midLine && at.reading != asPlainText {
				at.reading = asMarkdown
			}
			return doc, at
		}
		last := doc.lastBlock()
		if midLine {
			return doc, doc.cursorAtEnd(last)
		}
		if line, node := doc.lastBoundary(last); node != nil {
			doc.cut = doc.offset(line)
			return doc, cursor{start: doc.cut, lead: doc.leadTo(node, line)}
		}
		if end-at.start < maxParagraphBytes {
			size = min(2*(end-at.start), maxParagraphBytes)
			continue
		}
		if line := doc.lastLine(last); isParagraph(last) && line > max(len(at.lead), doc.firstLine(last)) {
			next = cursor{start: doc.offset(line), lead: doc.leadTo(last, line)}
			return parse(text, section{cursor: at, cut: next.start, end: next.start}, references), next
		}
		return doc, doc.cursorAtEnd(last)
	}
}

// wholeLines finds the end of the fewest lines from start that hold size bytes. It ends early within a line that
// is too long.
func wholeLines(text []byte, start, size int) (end int, complete bool) {
	for end = start; end-start < size; {
		rest := text[end:]
		length := bytes.IndexByte(rest[:min(len(rest), maxLineBytes)], '\n')
		switch {
		case length >= 0:
			end += length + 1
		case len(rest) > maxLineBytes:
			return end + breakInLongLine(rest), true
		default:
			return 0, false
		}
	}
	return end, true
}

// breakInLongLine prefers the end of a sentence, then that of a word.
func breakInLongLine(line []byte) int {
	const earliest = maxLineBytes / 2
	for _, gap := range []string{". ", "。", " "} {
		if at := bytes.LastIndex(line[earliest:maxLineBytes], []byte(gap)); at >= 0 {
			return earliest + at + len(gap)
		}
	}
	at := maxLineBytes
	for !utf8.RuneStart(line[at]) {
		at--
	}
	return at
}

// lastBlock is the innermost block at the end of the document.
func (d *document) lastBlock() ast.Node {
	node := d.root
	for holdsBlocks(node) && node.HasChildren() {
		node = node.LastChild()
	}
	return node
}

// lastBoundary finds the last line before which no later text can change anything, and the block that starts or
// goes on there. The node is nil if the section has no such line after its first.
func (d *document) lastBoundary(last ast.Node) (line int, node ast.Node) {
	if isCode(last) || last.Kind() == gfm.KindTable {
		if line := d.lastLine(last); line > max(len(d.lead), d.firstLine(last)) {
			return line, last
		}
	}
	for node := last; node != d.root; node = node.Parent() {
		line, previous := d.firstLine(node), node.PreviousSibling()
		if previous != nil && line > len(d.lead) {
			return line, node
		}
	}
	return 0, nil
}

// cursorAtEnd continues after a section that had to end where it did.
func (d *document) cursorAtEnd(last ast.Node) cursor {
	next, lastLine := cursor{start: d.end}, d.lineStart(len(d.source)-1)
	open := last != d.root && d.lastLine(last) == lastLine
	if open {
		next.lead = d.leadTo(last, len(d.source))
	} else {
		next.lead = d.reopenContainers(last, len(d.source))
	}
	switch {
	case d.source[len(d.source)-1] == '\n':
	case open && isCode(last) && last.Lines().Len() > 0:
		next.reading = asRestOfCodeLine
	default:
		next.reading = asRestOfProseLine
	}
	return next
}
