package markdown

import (
	"unicode"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// emphasisParser reads emphasis and strikethrough. It departs from GFM in two ways. One tilde means "about" or a
// range, so only two strike. And Chinese, Japanese and Korean put no space after the punctuation that ends a bold
// phrase, so beside their characters a sign needs none.
type emphasisParser struct{}

func (emphasisParser) Trigger() []byte { return []byte{'*', '_', '~'} }

func (p emphasisParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	var processor parser.DelimiterProcessor = emphasisSigns{}
	if line[0] == '~' {
		processor = strikeSigns{}
	}
	run := parser.ScanDelimiter(line, before, 1, processor)
	if run == nil || run.Char == '~' && (run.Length != 2 || before == '~') {
		return nil
	}
	after := ' '
	if run.Length < len(line) {
		after = util.ToRune(line, run.Length)
	}
	if run.Char != '_' && (isEastAsian(before) || isEastAsian(after)) {
		run.CanOpen, run.CanClose = !util.IsSpaceRune(after), !util.IsSpaceRune(before)
	}
	run.Segment = segment.WithStop(segment.Start + run.Length)
	block.Advance(run.Length)
	pc.PushDelimiter(run)
	return run
}

// fullWidthSigns is the punctuation of Chinese, Japanese and Korean.
var fullWidthSigns = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: 0x3001, Hi: 0x303f, Stride: 1},
	{Lo: 0x30fb, Hi: 0x30fc, Stride: 1},
	{Lo: 0xff01, Hi: 0xff65, Stride: 1},
}}

func isEastAsian(r rune) bool {
	return r >= 0x1100 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, fullWidthSigns)
}

type emphasisSigns struct{}

func (emphasisSigns) IsDelimiter(b byte) bool                   { return b == '*' || b == '_' }
func (emphasisSigns) CanOpenCloser(a, b *parser.Delimiter) bool { return a.Char == b.Char }
func (emphasisSigns) OnMatch(signs int) ast.Node                { return ast.NewEmphasis(signs) }

type strikeSigns struct{}

func (strikeSigns) IsDelimiter(b byte) bool                   { return b == '~' }
func (strikeSigns) CanOpenCloser(a, b *parser.Delimiter) bool { return a.Char == b.Char }
func (strikeSigns) OnMatch(int) ast.Node                      { return gfm.NewStrikethrough() }
