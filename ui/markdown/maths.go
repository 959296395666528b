package markdown

import (
	"bytes"
	"regexp"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// maxFormulaBytes bounds the search for the end of a formula.
const maxFormulaBytes = 400

// formulaParser keeps TeX as it was typed, where Markdown would take its stars and backslashes.
type formulaParser struct{}

func (formulaParser) Trigger() []byte { return []byte{'$', '\\'} }

func (formulaParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	line, _ := block.PeekLine()
	before := block.PrecendingCharacter()
	if line[0] == '$' && before < utf8.RuneSelf && util.IsAlphaNumeric(byte(before)) {
		return nil
	}
	length := formulaLength(line[:min(len(line), maxFormulaBytes)])
	if length == 0 {
		return nil
	}
	return asTyped(block, length)
}

// formulaSigns has the opening and the closing sign of each form of formula. The longer of two alike comes first.
var formulaSigns = [][2]string{{"$$", "$$"}, {"$", "$"}, {`\(`, `\)`}, {`\[`, `\]`}}

// formulaLength measures the formula at the start of a line, and is zero if there is none.
func formulaLength(line []byte) int {
	for _, signs := range formulaSigns {
		rest, opens := bytes.CutPrefix(line, []byte(signs[0]))
		if !opens {
			continue
		}
		tex, after, closes := bytes.Cut(rest, []byte(signs[1]))
		if !closes || !isFormula(signs[0], tex, after) {
			return 0
		}
		return len(line) - len(after)
	}
	return 0
}

// isFormula tells TeX from prices, shell variables and brackets that are merely escaped.
func isFormula(sign string, tex, after []byte) bool {
	switch {
	case len(tex) == 0 || bytes.Contains(tex, []byte("`")):
		return false
	case sign == "$":
		startsAnother := len(after) > 0 && (util.IsAlphaNumeric(after[0]) || after[0] == '{')
		return !startsAnother && len(bytes.TrimSpace(tex)) == len(tex)
	case sign == `\[`:
		return bytes.ContainsAny(tex, `\^_=`)
	}
	return true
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
