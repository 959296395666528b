package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
)

// leadTo returns the lead for a section that begins at a line where node starts or goes on. It is made from the
// lines that opened the blocks in the first place, so that their markers and indentation are exact.
func (d *document) leadTo(node ast.Node, line int) string {
	first := d.firstLine(node)
	if first >= line {
		if node.Kind() == ast.KindListItem {
			node = node.PreviousSibling() // keeps the list going
		}
		return d.reopenContainers(node, line)
	}
	var own string
	switch {
	case node.Kind() == gfm.KindTable:
		own = d.through(first, d.lineEnd(d.lineEnd(first)))
	case isCode(node):
		own = d.through(first, d.lineEnd(first))
	case isParagraph(node):
		own = string(d.source[first:node.Lines().At(0).Start]) + "…\n"
	default:
		return d.reopenContainers(node, line)
	}
	return d.reopenContainers(node, first) + own
}

func (d *document) through(start, end int) string {
	return strings.TrimSuffix(string(d.source[start:end]), "\n") + "\n"
}

// reopenContainers returns a line for each line before the given one that opened a quote or list item around node.
// Each holds an empty heading, since that is content which nothing can continue.
func (d *document) reopenContainers(node ast.Node, before int) (lead string) {
	for ; node != nil; node = node.Parent() {
		if opened := d.openings[node]; isContainer(node) && opened.line < before {
			markers := string(d.source[opened.line:opened.content])
			if opened.content == d.lineEnd(opened.line) || d.source[opened.content] == '\n' {
				markers = strings.TrimRight(markers, " \t\n") + " "
			}
			lead, before = markers+"#\n"+lead, opened.line
		}
	}
	return lead
}
