package agents

import (
	"slices"
	"strings"

	"omacrew/agents/choices"
)

// Selector is one thing that an Agent lets the person choose.
type Selector struct {
	Kind    choices.Kind `json:"kind"`
	Current string       `json:"current"`
	Choices []Choice     `json:"choices"`
}

// Choice is one value of a [Selector].
type Choice struct {
	Value       string `json:"value"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
	// Group is the Agent's heading for it, if it has any.
	Group string `json:"group,omitempty"`
	// Unasked means that commands then run without the person's approval.
	Unasked bool `json:"unasked,omitempty"`
}

// Choice finds a value among the choices.
func (s Selector) Choice(value string) (Choice, bool) {
	if i := slices.IndexFunc(s.Choices, func(choice Choice) bool { return choice.Value == value }); i >= 0 {
		return s.Choices[i], true
	}
	return Choice{Value: value, Name: value}, false
}

// Provider is the Group of a model, or else what its value has before a slash.
func (c Choice) Provider() string {
	provider, _, hasProvider := strings.Cut(c.Value, "/")
	if c.Group != "" || !hasProvider {
		return c.Group
	}
	return provider
}

// Meant returns the value of the one choice that is meant by a value, a name or a model's id without its provider, in any
// case. Anything else is returned as it is.
func (s Selector) Meant(typed string) string {
	if _, exact := s.Choice(typed); exact || typed == "" {
		return typed
	}
	var matches []string
	for _, choice := range s.Choices {
		_, id, _ := strings.Cut(choice.Value, "/")
		isMeant := func(name string) bool { return strings.EqualFold(name, typed) }
		if slices.ContainsFunc([]string{choice.Value, choice.Name, id}, isMeant) {
			matches = append(matches, choice.Value)
		}
	}
	if len(matches) != 1 {
		return typed
	}
	return matches[0]
}
