package dom

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"
)

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// Text is what a person would read in a node: a line for each block, and a tab after each cell.
func (n *Node) Text() string {
	var w textWriter
	w.node(n)
	return w.String()
}

// IsPassword reports whether a field's value must not be told.
func (n *Node) IsPassword() bool { return n.inputType() == "password" }

// Value is what a field holds. Rich text has a line for each paragraph, which is also how it is filled.
func (n *Node) Value() string {
	switch {
	case n.IsPassword() || n.isProxy():
		return ""
	case n.inputType() == "file":
		return strings.TrimPrefix(n.value, `C:\fakepath\`)
	case n.Tag == "input" || n.Tag == "textarea":
		return n.value
	case n.Tag == "select":
		_, chosen := n.options()
		return strings.Join(chosen, ", ")
	case n.has("aria-valuenow"):
		return cmp.Or(n.attribute("aria-valuetext"), n.attribute("aria-valuenow"))
	case n.Tag == "progress" || n.Tag == "meter":
		return n.attribute("value")
	case n.isField(n.role()):
		var w textWriter
		w.children(n)
		return w.String()
	}
	return ""
}

// options returns the labels in a select element.
func (n *Node) options() (all, chosen []string) {
	for option := range n.descendants() {
		if option.Tag != "option" {
			continue
		}
		label := squeeze(cmp.Or(option.attribute("label"), option.source()))
		all = append(all, label)
		if option.checked {
			chosen = append(chosen, label)
		}
	}
	return all, chosen
}

// source is the text in a node as it is written, whether or not that is drawn.
func (n *Node) source() string {
	var text strings.Builder
	for inner := range n.descendants() {
		if inner.isText() && !undrawnTags[inner.parent.Tag] || inner.isText() && inner.parent.Tag == "option" {
			text.WriteString(inner.value)
		}
	}
	return text.String()
}

type textWriter struct{ text []byte }

func (w *textWriter) String() string {
	text := strings.TrimSuffix(string(w.text), "\n")
	return strings.ReplaceAll(text, "\u00a0", " ")
}

func (w *textWriter) endsWith(characters string) bool {
	return len(w.text) == 0 || strings.IndexByte(characters, w.text[len(w.text)-1]) >= 0
}

func (w *textWriter) space() {
	if !w.endsWith(" \t\n") {
		w.text = append(w.text, ' ')
	}
}

func (w *textWriter) endLine(always bool) {
	if always || !w.endsWith("\n") {
		w.text = append(w.text, '\n')
	}
}

func isCollapsible(r rune) bool { return r == ' ' || r == '\n' || r == '\t' || r == '\r' }

func (w *textWriter) run(n *Node) {
	if n.style.whiteSpace != "" && n.style.whiteSpace != "collapse" {
		w.text = append(w.text, n.value...)
		return
	}
	for _, r := range n.value {
		if isCollapsible(r) {
			w.space()
		} else {
			w.text = utf8.AppendRune(w.text, r)
		}
	}
}

// trim takes away the spaces that layout would.
func (w *textWriter) trim(n *Node, characters string) {
	if n.style.whiteSpace == "" || n.style.whiteSpace == "collapse" {
		w.text = bytes.TrimRight(w.text, characters)
	}
}

func (w *textWriter) children(n *Node) {
	for child := range n.shown() {
		w.node(child)
	}
}

func (w *textWriter) content(n *Node) {
	role := n.role()
	switch {
	case n.isDecoy():
	case n.isField(role) || role == "select":
		w.text = append(w.text, n.Value()...)
	case role == "button" && n.Tag == "input":
		w.text = append(w.text, n.value...)
	default:
		w.children(n)
	}
}

func (w *textWriter) node(n *Node) {
	switch {
	case n.isText():
		if n.isVisible() {
			w.run(n)
		}
	case n.Tag == "br":
		w.trim(n, " ")
		w.endLine(true)
	case n.style.display == "table-cell" || cellRoles[n.role()]:
		w.text = append(w.text, squeeze(n.textOfChildren())...)
		w.text = append(w.text, '\t')
	case n.isBlock():
		w.trim(n, " ")
		w.endLine(false)
		w.content(n)
		w.trim(n, " \t")
		w.endLine(false)
	case strings.HasPrefix(n.style.display, "inline-"):
		w.content(n)
		w.space()
	default:
		w.content(n)
	}
}

func (n *Node) textOfChildren() string {
	var w textWriter
	w.content(n)
	return w.String()
}
