package browser

import "fmt"

// batch is what a batch has gathered for its answer.
type batch struct {
	notes []string
	// outlineFrom is not zero once the whole outline has been asked for.
	outlineFrom int
	// read is how many bytes of text have been read.
	read int
	// acted means that something was done which could bring up a prompt.
	acted bool
	// searched means that the model knows what it wants of the page, and needs little of its outline.
	searched bool
	pictures [][]byte
	// visited has the address of the current page after each action.
	visited []string
	// view is nil once the page may have changed.
	view *view
}

func (b *batch) note(format string, values ...any) {
	b.notes = append(b.notes, fmt.Sprintf(format, values...))
}
