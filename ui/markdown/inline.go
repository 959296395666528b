package markdown

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer/html"
)

const codeSpanTag = `<span font_family="monospace" background="#808080" background_alpha="18%">`

// inlineWriter turns inline nodes into markup. No tag nests within itself: for links GtkLabel forbids it, and for
// the rest it keeps the markup shallow.
type inlineWriter struct {
	source     []byte
	linkBudget int
	out        buffer

	bold, italic, struck, linked bool
}

// buffer suits goldmark's text writer, which resolves escapes and entities. The HTML that it writes is also markup.
type buffer struct{ bytes.Buffer }

func (b *buffer) Buffered() int { return b.Len() }
func (b *buffer) Flush() error  { return nil }

// markup returns the markup of a node and the siblings after it.
func (w *inlineWriter) markup(first ast.Node) string {
	w.out.Reset()
	w.siblings(first)
	return printable(w.out.String())
}

func (w *inlineWriter) siblings(node ast.Node) {
	for ; node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			html.DefaultWriter.Write(&w.out, node.Value(w.source))
			if node.SoftLineBreak() || node.HardLineBreak() {
				w.out.WriteByte('\n')
			}
		case *ast.RawHTML:
			w.out.WriteString(escape(string(node.Segments.Value(w.source))))
		case *ast.CodeSpan:
			w.codeSpan(node)
		case *ast.Emphasis:
			if node.Level == 1 {
				w.styled(node, "i", &w.italic)
			} else {
				w.styled(node, "b", &w.bold)
			}
		case *gfm.Strikethrough:
			w.styled(node, "s", &w.struck)
		case *ast.Link:
			w.labelledLink(node, node.Destination)
		case *ast.Image:
			w.labelledLink(node, node.Destination)
		case *ast.AutoLink:
			w.autoLink(node)
		}
	}
}

func (w *inlineWriter) styled(node ast.Node, tag string, active *bool) {
	if *active {
		w.siblings(node.FirstChild())
		return
	}
	*active = true
	w.out.WriteString("<" + tag + ">")
	w.siblings(node.FirstChild())
	w.out.WriteString("</" + tag + ">")
	*active = false
}

func (w *inlineWriter) codeSpan(span *ast.CodeSpan) {
	w.out.WriteString(codeSpanTag)
	for node := span.FirstChild(); node != nil; node = node.NextSibling() {
		w.out.WriteString(escape(strings.ReplaceAll(string(node.(*ast.Text).Value(w.source)), "\n", " ")))
	}
	w.out.WriteString("</span>")
}

func (w *inlineWriter) labelledLink(node ast.Node, destination []byte) {
	var href buffer
	if len(destination) <= w.linkBudget {
		html.DefaultWriter.Write(&href, destination)
	}
	w.link(href.String(), func() {
		if node.HasChildren() {
			w.siblings(node.FirstChild())
		} else {
			w.out.Write(href.Bytes())
		}
	})
}

func (w *inlineWriter) autoLink(node *ast.AutoLink) {
	uri := string(node.URL(w.source))
	if node.AutoLinkType == ast.AutoLinkEmail {
		uri = "mailto:" + uri
	}
	w.link(escape(uri), func() { w.out.WriteString(escape(string(node.Label(w.source)))) })
}

// link takes a destination that is already escaped.
func (w *inlineWriter) link(href string, writeLabel func()) {
	w.linkBudget -= len(href)
	if w.linked || href == "" {
		writeLabel()
		return
	}
	w.linked = true
	// GtkLabel reads the title as markup once more when it shows the tooltip.
	w.out.WriteString(`<a href="` + href + `" title="` + escape(href) + `">`)
	writeLabel()
	w.out.WriteString("</a>")
	w.linked = false
}
