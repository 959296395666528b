package markdown

import (
	"bytes"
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
			depthLimit{parser.NewBlockquoteParser()}, parser.NewParagraphParser(),
		},
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithParagraphTransformers(util.Prioritized(columnLimit{extension.NewTableParagraphTransformer()}, 200)),
		parser.WithASTTransformers(util.Prioritized(extension.NewTableASTTransformer(), 0)),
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
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithInlineParsers(
			util.Prioritized(extension.NewTaskCheckBoxParser(), 0),
			util.Prioritized(extension.NewStrikethroughParser(), 500),
			util.Prioritized(extension.NewLinkifyParser(), 999),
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
		opened := opening{line: doc.lineStart(before.Stop - 1), content: after.Start}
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

type columnLimit struct{ parser.ParagraphTransformer }

func (t columnLimit) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	for _, segment := range node.Lines().Sliced(0, node.Lines().Len()) {
		line := bytes.Trim(segment.Value(reader.Source()), "| \t\n")
		if bytes.Count(line, []byte("|")) >= maxColumns && len(bytes.Trim(line, "|-: \t")) == 0 {
			return
		}
	}
	t.ParagraphTransformer.Transform(node, reader, pc)
}
