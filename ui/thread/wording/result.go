package wording

import (
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// Result is a Worker's result, taken apart.
type Result struct {
	// State is how the Worker had ended when it reported. It is empty if the result was written in another language.
	State store.WorkerState
	// Task is followed by any lines on where its work is.
	Task string
	// Words is the Markdown that the Worker wrote.
	Words string
}

// ResultOf reads the text that a Worker's parent was sent.
func ResultOf(text string) Result {
	head, words, _ := strings.Cut(text, "\n\n")
	for state, format := range map[store.WorkerState]string{
		store.WorkerDone:    i18n.T("Finished: %s"),
		store.WorkerFailed:  i18n.T("Failed: %s"),
		store.WorkerStopped: i18n.T("Stopped: %s"),
	} {
		task, fits := filledInto(format, head)
		if fits {
			return Result{State: state, Task: task, Words: words}
		}
	}
	return Result{Words: text}
}

// filledInto returns what stands in a text for the one %s of the format that it was made from.
func filledInto(format, text string) (filling string, fits bool) {
	before, after, _ := strings.Cut(format, "%s")
	filling, starts := strings.CutPrefix(text, before)
	filling, ends := strings.CutSuffix(filling, after)
	return filling, starts && ends
}
