package picker

import (
	"cmp"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/resources/i18n"
)

// KindName is what a kind of selector is called.
func KindName(kind choices.Kind) string {
	return map[choices.Kind]string{
		choices.Model: i18n.T("Model"), choices.Mode: i18n.T("Mode"), choices.Effort: i18n.T("Effort"),
		choices.Trust: i18n.T("Trust"),
	}[kind]
}

// ChoicesWith lists a selector's choices, and adds one for value if the selector does not offer it. A choice without
// a name is named after its value.
func ChoicesWith(selector agents.Selector, value string) []agents.Choice {
	listed := slices.Clone(selector.Choices)
	other, offered := selector.Choice(value)
	if !offered && value != "" {
		listed = append(listed, other)
	}
	for i, choice := range listed {
		listed[i].Name = cmp.Or(choice.Name, choice.Value)
	}
	return listed
}

// Name is what a choice is called wherever it is shown. It has its provider only if another choice has the same name.
func Name(all []agents.Choice, choice agents.Choice) string {
	name := cmp.Or(choice.Name, choice.Value)
	isNamesake := func(other agents.Choice) bool { return other.Name == choice.Name && other.Value != choice.Value }
	if choice.Provider() == "" || !slices.ContainsFunc(all, isNamesake) {
		return name
	}
	return i18n.Sprintf("%s (%s)", name, choice.Provider())
}

// entry is a choice in the list, below a heading that it may share with its neighbours.
type entry struct {
	kind    choices.Kind
	choice  agents.Choice
	heading string
	current bool
}

// entries lists the choices of one kind, or those of any kind that have every word of a query. Models are grouped by their
// provider, in the order in which the Agent first names each.
func entries(selectors []agents.Selector, kind choices.Kind, query string) []entry {
	words := strings.Fields(strings.ToLower(query))
	var found []entry
	for _, selector := range selectors {
		if len(words) == 0 && selector.Kind != kind {
			continue
		}
		var headings []string
		start := len(found)
		for _, choice := range ChoicesWith(selector, selector.Current) {
			if !hasAll(choice.Name+" "+choice.Value+" "+choice.Group, words) {
				continue
			}
			e := entry{kind: selector.Kind, choice: choice, current: choice.Value == selector.Current}
			if selector.Kind == choices.Model {
				e.heading = choice.Provider()
			}
			if e.heading == "" && len(words) > 0 {
				e.heading = KindName(selector.Kind)
			}
			if !slices.Contains(headings, e.heading) {
				headings = append(headings, e.heading)
			}
			found = append(found, e)
		}
		slices.SortStableFunc(found[start:], func(a, b entry) int {
			return slices.Index(headings, a.heading) - slices.Index(headings, b.heading)
		})
	}
	return found
}

func hasAll(text string, words []string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}
