package crew

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

const subjectLength = 160

// subjectOf says in a line what a tool call is about, going by the argument names that most tools use.
func subjectOf(arguments json.RawMessage) string {
	var known struct {
		Command, Pattern, Query, URL, Path, Description string
		FilePath                                        string `json:"file_path"`
		Actions                                         []struct{ Action, URL, App string }
	}
	_ = json.Unmarshal(arguments, &known) // an argument of another type is skipped and the rest are still read
	var actions []string
	for _, action := range known.Actions {
		actions = append(actions, cmp.Or(action.URL, action.App, action.Action))
	}
	batch := strings.Join(slices.Compact(actions), ", ")
	return excerpt(cmp.Or(known.Command, known.Pattern, known.Query, known.URL, known.Path, known.FilePath, known.Description, batch), subjectLength)
}
