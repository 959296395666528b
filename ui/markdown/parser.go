package markdown

import (
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// fullParser has no HTML blocks: their tags are shown as text anyway, and Markdown between them should still work.
var fullParser = sync.OnceValue(func() parser.Parser {
	return newParser(
		[]parser.BlockParser{
			parser.NewSetextHeadingParser(), parser.NewThematicBreakParser(),
			depthLimit{parser.NewListParser()}, parser.NewListItemParser(),
			parser.NewCodeBlockParser(), parser.NewATXHeadingParser(), parser.NewFencedCodeBlockParser(),
			displayParser{}, depthLimit{parser.NewBlockquoteParser()}, parser.NewParagraphParser(),
		},
		parser.WithParagraphTransformers(
			util.Prioritized(definitionFinder{}, 100),
			util.Prioritized(tableFinder{}, 200),
		),
	)
})

var inlineParser = sync.OnceValue(func() parser.Parser {
	return newParser([]parser.BlockParser{parser.NewParagraphParser()})
})

func newParser(blocks []parser.BlockParser, options ...parser.Option) parser.Parser {
	for priority, block := range blocks {
		options = append(options, parser.WithBlockParsers(util.Prioritized(openingRecorder{block}, priority)))
	}
	return parser.NewParser(append(options,
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(parser.NewCodeSpanParser(), 100),
			util.Prioritized(formulaParser{}, 100),
			util.Prioritized(definitionParser{}, 150),
			util.Prioritized(parser.NewLinkParser(), 200),
			util.Prioritized(parser.NewAutoLinkParser(), 300),
			util.Prioritized(parser.NewRawHTMLParser(), 400),
			util.Prioritized(emphasisParser{}, 500),
			util.Prioritized(extension.NewLinkifyParser(extension.WithLinkifyURLRegexp(addressStart)), 999),
		),
	)...)
}

// parseContext lets goldmark see the definitions of other sections, and notes what the syntax tree leaves out.
type parseContext struct {
	parser.Context
	doc        *document
	references *references
}

func (c parseContext) Reference(label string) (parser.Reference, bool) {
	c.doc.labelsUsed = append(c.doc.labelsUsed, label)
	if destination, found := c.references.destination(label); found {
		return parser.NewReference([]byte(label), []byte(destination), nil), true
	}
	return c.Context.Reference(label)
}

// openingRecorder notes where each block opens. A node's own position is inexact after a tab.
type openingRecorder struct{ parser.BlockParser }

func (p openingRecorder) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	_, before := reader.Position()
	node, state := p.BlockParser.Open(parent, reader, pc)
	if node != nil {
		_, after := reader.Position()
		doc := pc.(parseContext).doc
		opened := opening{line: doc.lineStart(before.Stop - 1), marker: before.Start, content: after.Start}
		if state&parser.HasChildren == 0 {
			opened.content = before.Stop
		}
		doc.openings[node] = opened
	}
	return node, state
}

type depthLimit struct{ parser.BlockParser }

func (p depthLimit) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		if isContainer(node) {
			depth++
		}
	}
	if depth >= maxDepth {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

func isContainer(node ast.Node) bool {
	return node.Kind() == ast.KindBlockquote || node.Kind() == ast.KindListItem
}
