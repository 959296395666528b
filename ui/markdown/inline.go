package markdown

import (
	"bytes"
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	render "github.com/yuin/goldmark/renderer/html"
)

const codeSpanTag = `<span font_family="monospace" background="#808080" background_alpha="18%">`

var lineBreakTag = regexp.MustCompile(`(?i)^<br\s*/?>$`)

// inlineWriter turns inline nodes into markup. No tag nests within itself: for links GtkLabel forbids it, and for
// the rest it keeps the markup shallow.
type inlineWriter struct {
	source     []byte
	linkBudget int
	out        bytes.Buffer
	// pictures has the paths of the local ones in the last markup.
	pictures []string
	// tooltip has the lines for that of the link which is being written.
	tooltip []string

	bold, italic, struck, linked, inCell bool
}

// buffer suits goldmark's text writer.
type buffer struct{ bytes.Buffer }

func (b *buffer) Buffered() int { return b.Len() }
func (b *buffer) Flush() error  { return nil }

// resolve replaces Markdown's escapes and entities.
func resolve(source []byte) string {
	if !bytes.ContainsAny(source, `\&`) {
		return string(source)
	}
	var escaped buffer
	render.DefaultWriter.Write(&escaped, source)
	return html.UnescapeString(escaped.String())
}

// markup returns the markup of a node and the siblings after it.
func (w *inlineWriter) markup(first ast.Node) string {
	w.out.Reset()
	w.pictures = nil
	w.siblings(first)
	return w.out.String()
}

// cell is markup for a cell of a table, which has no other way to hold a pipe or a line break.
func (w *inlineWriter) cell(first ast.Node) string {
	w.inCell = true
	defer func() { w.inCell = false }()
	return w.markup(first)
}

func (w *inlineWriter) siblings(node ast.Node) {
	for ; node != nil; node = node.NextSibling() {
		switch typed := node.(type) {
		case *ast.Text:
			node = w.text(typed)
		case *ast.String:
			w.plain(string(typed.Value))
		case *ast.RawHTML:
			w.tag(string(typed.Segments.Value(w.source)))
		case *ast.CodeSpan:
			w.codeSpan(typed)
		case *ast.Emphasis:
			if typed.Level == 1 {
				w.styled(node, "i", &w.italic)
			} else {
				w.styled(node, "b", &w.bold)
			}
		case *gfm.Strikethrough:
			w.styled(node, "s", &w.struck)
		case *ast.Link:
			w.labelledLink(node, typed.Destination, typed.Title)
		case *ast.Image:
			w.image(typed)
		case *ast.AutoLink:
			w.autoLink(typed)
		}
	}
}

func (w *inlineWriter) plain(text string) { w.out.WriteString(escape(text)) }

// text writes a run of text nodes, since the parser splits even a path at its underscores. It returns the last.
func (w *inlineWriter) text(node *ast.Text) ast.Node {
	var source []byte
	for {
		source = append(source, node.Value(w.source)...)
		next, goesOn := node.NextSibling().(*ast.Text)
		if node.SoftLineBreak() || node.HardLineBreak() {
			source = append(source, '\n')
		}
		if !goesOn {
			break
		}
		node = next
	}
	text, written := resolve(source), 0
	if !w.linked {
		for _, span := range pathsIn(text) {
			path := text[span[0]:span[1]]
			w.plain(text[written:span[0]])
			w.link(path, "", func() { w.plain(path) })
			written = span[1]
		}
	}
	w.plain(text[written:])
	return node
}

func (w *inlineWriter) tag(tag string) {
	if w.inCell && lineBreakTag.MatchString(tag) {
		tag = "\n"
	}
	w.plain(tag)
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
	var source []byte
	for node := span.FirstChild(); node != nil; node = node.NextSibling() {
		source = append(source, node.(*ast.Text).Value(w.source)...)
	}
	code := strings.ReplaceAll(string(source), "\n", " ")
	if w.inCell {
		code = strings.ReplaceAll(code, `\|`, "|")
	}
	write := func() { w.out.WriteString(codeSpanTag + escape(code) + "</span>") }
	if !w.linked && (pathInCode.MatchString(code) && namesFile(code, true) || wholeAddress.MatchString(code)) {
		w.link(code, "", write)
		return
	}
	write()
}

func (w *inlineWriter) image(image *ast.Image) {
	w.labelledLink(image, image.Destination, image.Title)
	if len(image.Destination) > w.linkBudget {
		return
	}
	place, isLocal := PlaceOf(resolve(image.Destination))
	if isLocal && len(w.pictures) < maxPictures {
		w.pictures = append(w.pictures, place.Path)
	}
}

func (w *inlineWriter) labelledLink(node ast.Node, destination, title []byte) {
	var address string
	if len(destination) <= w.linkBudget {
		address = resolve(destination)
	}
	writeLabel := func() {
		if node.HasChildren() {
			w.siblings(node.FirstChild())
		} else {
			w.plain(address)
		}
	}
	leads := address == "" && len(title) == 0 || strings.ContainsAny(address, ":/.#") || isFileName(address)
	if leads && (!w.followsWord(node) || strings.Contains(address, "://")) {
		w.link(address, resolve(title), writeLabel)
		return
	}
	// It leads nowhere, and is more likely code, such as handlers[i](event).
	if node.Kind() == ast.KindImage {
		w.plain("!")
	}
	w.plain("[")
	w.siblings(node.FirstChild())
	w.plain("](" + address)
	if len(title) > 0 {
		w.plain(` "` + resolve(title) + `"`)
	}
	w.plain(")")
}

// followsWord reports whether a link begins right behind a Latin letter or a digit, as an index does in code.
func (w *inlineWriter) followsWord(link ast.Node) bool {
	before, isText := link.PreviousSibling().(*ast.Text)
	if !isText || before.SoftLineBreak() || before.HardLineBreak() || link.Kind() == ast.KindImage {
		return false
	}
	last, _ := utf8.DecodeLastRune(before.Value(w.source))
	return unicode.In(last, unicode.Latin, unicode.Digit)
}

func (w *inlineWriter) autoLink(node *ast.AutoLink) {
	address, label := string(node.URL(w.source)), string(node.Label(w.source))
	switch {
	case node.AutoLinkType == ast.AutoLinkEmail:
		address = "mailto:" + address
	case !strings.Contains(address, "://") && !OpensWithoutAsking(address): // such as List<a::b>
		w.plain("<" + label + ">")
		return
	}
	w.link(address, "", func() { w.plain(label) })
}

// link shows the address and the title in a tooltip. A link within a link adds its own to that.
func (w *inlineWriter) link(address, title string, writeLabel func()) {
	w.linkBudget -= len(address)
	if address == "" {
		writeLabel()
		return
	}
	w.tooltip = append(w.tooltip, strings.TrimSuffix(address+" "+title, " "))
	if w.linked {
		writeLabel()
		return
	}
	start := w.out.Len()
	w.linked = true
	writeLabel()
	w.linked = false
	label := string(w.out.Bytes()[start:])
	w.out.Truncate(start)
	// GtkLabel reads the title as markup once more when it shows the tooltip.
	tooltip := escape(escape(strings.Join(w.tooltip, " · ")))
	w.out.WriteString(`<a href="` + escape(address) + `" title="` + tooltip + `">` + label + "</a>")
	w.tooltip = nil
}
