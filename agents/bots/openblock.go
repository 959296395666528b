package bots

import (
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxNesting is how deep lists and quotes are followed. What lies deeper ends with them, whatever it is.
const maxNesting = 16

// outlineParser reads blocks alone, and not to any depth. On contrived text, links, emphasis and deep nesting each take
// time by the square of the length.
var outlineParser = sync.OnceValue(func() parser.Parser {
	blocks := parser.DefaultBlockParsers()
	for i, block := range blocks {
		blocks[i] = util.Prioritized(shallow{block.Value.(parser.BlockParser)}, block.Priority)
	}
	return parser.NewParser(parser.WithBlockParsers(blocks...))
})

// shallow opens no list or quote beyond maxNesting.
type shallow struct{ parser.BlockParser }

func (p shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	isParagraph, isItem := p.Trigger() == nil, parent.Kind() == ast.KindList
	if depth > maxNesting && !isParagraph && !isItem {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// leavesBlockOpen reports whether a fence or an HTML comment in markdown would swallow the rest of the document.
func leavesBlockOpen(markdown string) bool {
	parsed := outlineParser().Parse(text.NewReader([]byte(markdown + "\n\n# Next")))
	return parsed.LastChild().Kind() != ast.KindHeading
}
