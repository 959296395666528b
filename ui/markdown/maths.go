package markdown

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// formula matches TeX within a line. The rules for one dollar sign keep prices and shell variables out, and those for
// square brackets keep out the ones that are merely escaped.
var formula = regexp.MustCompile("^(?:" +
	"(\\$\\$[^$`]+\\$\\$)|" +
	"(\\$[^$`\\s](?:[^$`]*[^$`\\s])?\\$)(?:[^0-9A-Za-z{]|$)|" +
	"(\\\\\\([^`]{1,200}?\\\\\\))|" +
	"(\\\\\\[[^`\\]]*[\\\\^_=][^`]{0,200}?\\\\\\]))")

// maxFormulaBytes bounds the search for the end of a formula.
const maxFormulaBytes = 400

// formulaParser keeps TeX as it was typed, where Markdown would take its stars and backslashes.
type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte{'$', '\\'} }

func (formulaParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	line = line[:min(len(line), maxFormulaBytes)]
	before := block.PrecendingCharacter()
	if line[0] == '$' && before < 0x80 && util.IsAlphaNumeric(byte(before)) {
		return nil
	}
	groups := formula.FindSubmatch(line)
	if groups == nil {
		return nil
	}
	return asTyped(block, len(bytes.Join(groups[1:], nil)))
}

// asTyped takes that many bytes from the reader, to be shown as they are.
func asTyped(block text.Reader, length int) ast.Node {
	line, _ := block.PeekLine()
	block.Advance(length)
	return ast.NewString(line[:length])
}

var (
	displayStart = regexp.MustCompile(`^ {0,3}(?:\$\$(?:\s*\\[^$]*)?|\\\[)\s*$`)
	displayEnd   = regexp.MustCompile(`\$\$|\\\]\s*$`)
)

// displayParser reads a formula on lines of its own as a block of code, with the signs around it.
type displayParser struct{}

func (displayParser) Trigger() []byte             { return []byte{'$', '\\'} }
func (displayParser) CanInterruptParagraph() bool { return true }
func (displayParser) CanAcceptIndentedLine() bool { return false }

func (displayParser) Close(ast.Node, text.Reader, parser.Context) {}

func (displayParser) Open(_ ast.Node, reader text.Reader, _ parser.Context) (ast.Node, parser.State) {
	line, segment := reader.PeekLine()
	if !displayStart.Match(line) {
		return nil, parser.NoChildren
	}
	block := ast.NewFencedCodeBlock(nil)
	block.Lines().Append(segment)
	return block, parser.NoChildren
}

func (displayParser) Continue(block ast.Node, reader text.Reader, _ parser.Context) parser.State {
	line, segment := reader.PeekLine()
	block.Lines().Append(segment)
	reader.AdvanceToEOL()
	if displayEnd.Match(line) {
		return parser.Close
	}
	return parser.Continue | parser.NoChildren
}
