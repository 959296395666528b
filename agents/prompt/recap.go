package prompt

import (
	"fmt"
	"slices"
	"strings"

	"omacrew/store"
)

// The size of a recap in bytes is the model's window in tokens, and so a quarter of it at four bytes a token.
const (
	// cautiousRecap is the most for a model whose window is unknown, or has proved smaller than stated.
	cautiousRecap = 24_000
	// longestRecap keeps a change of Agent cheap on a model that could take far more.
	longestRecap = 120_000
)

// Store is where a recap and the Notes come from.
type Store interface {
	Thread(id string) (store.Thread, error)
	Notes(thread string) ([]store.Note, error)
	Past(thread string, from, before int64) (store.Past, error)
	Entry(id int64) (store.Entry, error)
	OutputEnd(entry int64, bytes int) (string, error)
	Unheard(thread string, characters int) (store.Unheard, error)
}

// Recap retells what the Agent has no record of before an Entry: a Message that never reached it, what another Agent
// has done, or the whole Thread when its Native Session is gone. It is empty if the Agent has missed nothing.
func Recap(database Store, threadID string, before int64) (string, error) {
	thread, err := database.Thread(threadID)
	if err != nil || thread.Untold == 0 || thread.Untold == before {
		return "", err
	}
	past, err := database.Past(threadID, thread.Untold, before)
	if err != nil {
		return "", err
	}
	if len(past.Entries) == 0 && len(past.Notes) == 0 {
		return "", nil
	}
	size := sizeFor(thread)
	summary := retellPlan(past.Plan, size/12) + retellFiles(past.Files, size/12)
	story := newStory(database, past.Entries, size-len(summary))
	story.addNotes(past.Notes)
	if err := story.choose(); err != nil {
		return "", err
	}
	heading := "You have no record of this part of the conversation."
	if len(past.Entries) > 0 {
		heading += fmt.Sprintf(
			" This is a recap of it; search_threads has all of it, with from=%d.",
			past.Entries[0].ID,
		)
	}
	return heading + "\n\n<recap>\n" + story.String() + summary + "</recap>\n\n", nil
}

func sizeFor(thread store.Thread) int {
	window := int(thread.Usage.ContextWindow)
	switch {
	case window == 0:
		return cautiousRecap
	case thread.Cramped:
		return min(window, cautiousRecap)
	default:
		return min(window, longestRecap)
	}
}

// retellPlan leaves out the steps that are done before any that are not.
func retellPlan(plan []store.Step, size int) string {
	wording := func(steps []store.Step) (lines []string) {
		for _, step := range steps {
			box := "[ ] "
			if step.Done {
				box = "[x] "
			}
			lines = append(lines, box+step.Text)
		}
		return lines
	}
	const heading = "Your plan:"
	whole, isComplete := list(heading, wording(plan), size)
	if isComplete {
		return whole
	}
	open := slices.DeleteFunc(slices.Clone(plan), func(step store.Step) bool { return step.Done })
	rest, _ := list("What is left of your plan:", wording(open), size)
	return rest
}

func retellFiles(files []store.PastFile, size int) string {
	var lines []string
	for _, file := range files {
		line := file.Path
		if file.Status != "" {
			line += " (" + string(file.Status) + ")"
		}
		lines = append(lines, line)
	}
	told, _ := list("Files changed, the latest first:", lines, size)
	return told
}

// list has as many of the lines as fit into that size, and reports whether those are all.
func list(heading string, lines []string, size int) (string, bool) {
	const more = "- and more\n\n"
	if len(lines) == 0 {
		return "", true
	}
	var told strings.Builder
	told.WriteString(heading + "\n")
	for _, line := range lines {
		item := "- " + line + "\n"
		if told.Len()+len(item)+len(more) > size {
			return told.String() + more, false
		}
		told.WriteString(item)
	}
	return told.String() + "\n", true
}
