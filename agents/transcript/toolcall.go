package transcript

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omacrew/agents"
	"omacrew/resources/plain"
	"omacrew/store"
)

// SubjectLength is the most characters of a line that says what something is about.
const SubjectLength = 160

// Call is a tool call, as far as its Agent has told of it.
type Call struct {
	Name, Subject, Arguments string
	// Took is how long it was, or has been, open.
	Took time.Duration
}

// String names the call for the person.
func (c Call) String() string { return strings.TrimSuffix(c.Name+": "+c.Subject, ": ") }

func (c *openCall) summary() Call {
	return Call{Name: c.name, Subject: c.subject, Arguments: c.arguments, Took: time.Since(c.began)}
}

// subjectOf says in a line what a tool call is about, going by the argument names that most tools use.
func subjectOf(call agents.ToolCalled) string {
	var known struct {
		Command, Pattern, Query, URL, Path, Description string
		FilePath                                        string `json:"file_path"`
		Reason, To, Worker, Status, Name, Action, Text  string
		Actions                                         []struct{ Action, URL, App string }
		Workers                                         []struct{ Name string }
	}
	_ = json.Unmarshal(call.Arguments, &known) // an argument of another type is skipped and the rest are still read
	var actions []string
	for _, action := range known.Actions {
		actions = append(actions, cmp.Or(action.URL, action.App, action.Action))
	}
	for _, worker := range known.Workers {
		actions = append(actions, worker.Name)
	}
	batch := strings.Join(slices.Compact(actions), ", ")
	addressed := cmp.Or(known.To, known.Worker)
	if addressed != "" && known.Text != "" {
		addressed += ": " + known.Text
	}
	// A second line is a second command, and must not pass for arguments of the first.
	command := strings.ReplaceAll(strings.TrimSpace(known.Command), "\n", " "+plain.LineEnd+" ")
	subject := cmp.Or(
		command, known.Pattern, known.Query, known.URL, known.Path, known.FilePath, known.Description,
		addressed, known.Reason, batch, known.Status, known.Name, known.Action, call.Subject,
	)
	return plain.Excerpt(subject, SubjectLength)
}

// effectOf sums up what a tool call has changed in a folder.
func effectOf(output agents.ToolOutput, folder string) (effect store.Effect) {
	effect.File = output.File
	if effect.File != "" && !filepath.IsAbs(effect.File) {
		effect.File = filepath.Join(folder, effect.File)
	}
	_, hunks, _ := strings.Cut("\n"+output.Diff, "\n@@") // the file's names before that look like changed lines
	effect.Added, effect.Removed = strings.Count(hunks, "\n+"), strings.Count(hunks, "\n-")
	for _, step := range output.Plan {
		effect.Plan = append(effect.Plan, store.Step(step))
	}
	return effect
}
