// Package outline words a tree of controls for a model: one short line each, with references to act on them by.
// Pages and native apps share it, so that a model learns one form.
package outline

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// MaxSize is the most bytes that one answer spends on an outline or on text that was read. With the answer's
	// other lines, that still fits one page of a tool's result.
	MaxSize = 18_000
	// maxWords is the most characters shown of a name or a value.
	maxWords = 200
)

// Text is the role of words that are no control.
const Text = "text"

// Node is a control, a run of text, or a group of those.
type Node struct {
	// Role is in ARIA's words. A Node without one is left out, and its children take its place.
	Role        string
	Name, Value string
	// States are such as "checked", "disabled" or "level=2".
	States []string
	// Ref comes from [Refs.Issue], and is empty where there is nothing to act on.
	Ref      string
	Children []Node
	// Distance is how far it is from the view, in pixels. That in view has 0, or less to come before the rest.
	Distance int
	// Row marks one of several alike, whose first words tell what is in it from what is in the others. Cell marks a
	// column of one.
	Row, Cell bool
	// Partial marks one that may draw only the part of its content that is in view.
	Partial bool
}

// Outline is a tree as lines. Its methods note which of them the model has been told.
type Outline []line

type line struct {
	depth int
	// text is all of the line but its ref. Its name is uncut, and so are its words, which have its value too.
	ref, role, text, name, words string
	distance                     int
	// row is the place of the first line of the row that it is in, or -1. That line has the row's words.
	row           int
	told, partial bool
}

func (l line) String() string {
	if l.ref == "" {
		return l.text
	}
	return "[" + l.ref + "] " + l.text
}

func (l line) indented() string { return strings.Repeat(" ", l.depth) + l.String() }

// maxRow is the most lines of a Row. One with more is a section, whose first words say little about the rest.
const maxRow = 12

// Of words a tree. It leaves out text that only repeats the name or value of what it is in or comes before.
func Of(nodes ...Node) (lines Outline) {
	lines.add(nodes, Node{}, 0)
	return lines.withoutLabels()
}

func (o *Outline) add(nodes []Node, parent Node, depth int) {
	for _, node := range nodes {
		start, words := len(*o), squeeze(node.Name)
		switch {
		case node.Role == "":
			o.add(node.Children, parent, depth)
		case node.Role == Text && node.Ref == "" &&
			(words == "" || words == squeeze(parent.Name) || words == squeeze(parent.Value)):
		default:
			*o = append(*o, line{
				depth: depth, ref: node.Ref, role: node.Role, text: node.text(), distance: node.Distance, row: -1,
				name: words, words: strings.TrimSpace(words + " " + squeeze(node.Value)), partial: node.Partial,
			})
			o.add(node.Children, node, depth+1)
		}
		if count := len(*o) - start; node.Row && count > 1 && count <= maxRow {
			o.markRow(start)
		}
	}
}

// markRow makes a row of the lines from a place on, unless they are in a smaller one.
func (o Outline) markRow(start int) {
	for start < len(o)-1 && o[start].name == "" {
		start++
	}
	for i := start; i < len(o); i++ {
		if o[i].row < 0 {
			o[i].row = start
		}
	}
}

// withoutLabels drops a text that is the name of the control just after or before it.
func (o Outline) withoutLabels() Outline {
	names := func(i int, text line) bool {
		return i >= 0 && i < len(o) && o[i].role != Text && o[i].depth == text.depth && o[i].name == text.name
	}
	kept := make(Outline, 0, len(o))
	moved := make([]int, len(o))
	for i, l := range o {
		moved[i] = len(kept)
		if l.role == Text && l.ref == "" && (names(i+1, l) || names(i-1, l) && o[i-1].ref != "") {
			continue
		}
		if l.row >= 0 {
			l.row = moved[l.row]
		}
		kept = append(kept, l)
	}
	return kept
}

func (n Node) text() string {
	var words []string
	if n.Role != Text {
		words = append(words, n.Role)
	}
	if name := squeeze(n.Name); name != "" {
		words = append(words, quote(name))
	}
	if n.Value != "" {
		words = append(words, "=", quote(n.Value))
	}
	return strings.Join(append(words, n.States...), " ")
}

// IsCut reports whether a text is too long to be shown whole on a line.
func IsCut(text string) bool {
	return len(text) > maxWords && utf8.RuneCountInString(squeeze(text)) > maxWords
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }

// quote keeps what a page says on its own line, so that it cannot pass for another control.
func quote(text string) string {
	if characters := []rune(text); len(characters) > maxWords {
		text = string(characters[:maxWords]) + "…"
	}
	return strconv.QuoteToGraphic(text)
}

// From gives the lines from a line number on, counting from 1, and says where to go on if they do not all fit.
func (o Outline) From(first int) string {
	var text strings.Builder
	for i := max(first, 1) - 1; i < len(o); i++ {
		next := o[i].indented()
		if text.Len()+len(next) > MaxSize {
			fmt.Fprintf(&text, "(%d more lines. For them, use outline with from=%d.)\n", len(o)-i, i+1)
			break
		}
		text.WriteString(next + "\n")
		o[i].told = true
	}
	return strings.TrimSuffix(text.String(), "\n")
}
