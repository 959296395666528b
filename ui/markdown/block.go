// Package markdown turns CommonMark and GFM, whole or as it streams in, into flat blocks of markup for GtkLabel.
//
// Any input gives valid markup, in time proportional to its length, and no word of it is lost. It departs from
// CommonMark where chat does: a newline in a paragraph breaks the line, HTML and TeX are shown as text, an image and a
// path are links, a list keeps its numbers, and each list item is tight or loose by itself, so that a late blank line
// does not move the items above it.
package markdown

import (
	"html"
	"regexp"
	"slices"
)

// Kind says which widget shows a [Block].
type Kind int

// The kinds of [Block].
const (
	Prose Kind = iota
	Code
	Table
	Rule
)

// Alignment is where the cells of a table's column sit.
type Alignment int

// The alignments of a column.
const (
	Left Alignment = iota
	Center
	Right
)

// Block is a part of a text that is small enough to lay out again on each change.
type Block struct {
	Kind Kind
	// Quote and Indent count the block quotes and the lists around the block.
	Quote, Indent int
	// Marker is "•", "3.", "☐" or "☑" on the first block of a list item.
	Marker string
	// Tight says that the block follows the one before it closely.
	Tight bool
	// Continues marks a further piece of the code block or table before it.
	Continues bool
	// Heading is the level of a heading, from 1 to 6, or 0.
	Heading int
	// Markup is the text of Prose and Code.
	Markup string
	// Pictures has the paths of the images in Prose that are not remote.
	Pictures []string
	// Language is the first word of a code block's info string, and Caption the rest.
	Language, Caption string
	// Source is the plain code of this piece, with its line ends: the pieces concatenate to the whole.
	Source string
	// Rows holds the markup of a table's cells. Every piece starts with the header.
	Rows  [][]string
	Align []Alignment
}

// Equal reports whether two blocks look the same.
func (b Block) Equal(other Block) bool {
	return b.Kind == other.Kind && b.Quote == other.Quote && b.Indent == other.Indent && b.Marker == other.Marker &&
		b.Tight == other.Tight && b.Continues == other.Continues && b.Heading == other.Heading &&
		b.Markup == other.Markup && b.Language == other.Language && b.Source == other.Source &&
		b.Caption == other.Caption && slices.Equal(b.Pictures, other.Pictures) &&
		slices.Equal(b.Align, other.Align) && slices.EqualFunc(b.Rows, other.Rows, slices.Equal)
}

var tags = regexp.MustCompile(`<[^>]*>`)

// Texts returns what the labels of a block read, in order. A table's header counts only in its first piece.
func (b Block) Texts() (texts []string) {
	markups := []string{b.Markup}
	if b.Kind == Table && b.Continues {
		markups = slices.Concat(b.Rows[1:]...)
	} else if b.Kind == Table {
		markups = slices.Concat(b.Rows...)
	}
	for _, markup := range markups {
		texts = append(texts, html.UnescapeString(tags.ReplaceAllString(markup, "")))
	}
	return texts
}
