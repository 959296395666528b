package markdown

import (
	"bytes"
	"regexp"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// CommonMark hides the line that defines a link reference, and would take "[WARN]: slow" or a footnote for one. Here
// such a line stays in its paragraph, and defines a reference only if it has an address or a path.
var definitionLine = regexp.MustCompile(
	`^(\[([^\[\]^][^\[\]]*)\]:)[ \t]*<?([^\s<>]*/[^\s<>]*|mailto:[^\s<>]+|[^\s<>]+\.[a-z]{2,4})>?` +
		`(?:[ \t]+(?:"[^"]*"|'[^']*'|\([^()]*\)))?\s*$`,
)

// definition is a link reference, with the start of the line that defines it.
type definition struct {
	line               int
	label, destination string
}

// definitionFinder notes the references that a paragraph defines.
type definitionFinder struct{}

func (definitionFinder) Transform(node *ast.Paragraph, reader text.Reader, pc parser.Context) {
	doc := pc.(parseContext).doc
	for _, segment := range node.Lines().Sliced(0, node.Lines().Len()) {
		found := definitionLine.FindSubmatch(bytes.TrimLeft(segment.Value(reader.Source()), " \t"))
		if found == nil {
			continue
		}
		label, destination := found[2], found[3]
		pc.AddReference(parser.NewReference(label, destination, nil))
		doc.defined = append(
			doc.defined,
			definition{doc.lineOf(segment), util.ToLinkReference(label), string(destination)},
		)
	}
}

// definitionParser keeps the label of a definition from becoming a link to itself.
type definitionParser struct{}

func (definitionParser) Trigger() []byte { return []byte{'['} }

func (definitionParser) Parse(parent ast.Node, block text.Reader, _ parser.Context) ast.Node {
	previous, isText := parent.LastChild().(*ast.Text)
	startsLine := !parent.HasChildren() || isText && (previous.SoftLineBreak() || previous.HardLineBreak())
	if !startsLine {
		return nil
	}
	line, _ := block.PeekLine()
	found := definitionLine.FindSubmatch(line)
	if found == nil {
		return nil
	}
	return asTyped(block, len(found[1]))
}

// definitions returns the destinations of the link references that the section defines. The first for a label wins.
func (d *document) definitions() map[string]string {
	found := map[string]string{}
	for _, defined := range d.defined {
		_, taken := found[defined.label]
		if !taken && d.owns(defined.line) {
			found[defined.label] = defined.destination
		}
	}
	return found
}
