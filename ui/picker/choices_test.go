package picker

import (
	"strings"
	"testing"

	"omacrew/agents"
	"omacrew/agents/choices"
)

var selectors = []agents.Selector{
	{Kind: choices.Model, Current: "south/owl", Choices: []agents.Choice{
		{
			Value: "north/owl",
			Name:  "Owl",
		},
		{Value: "south/owl", Name: "Owl"},
		{Value: "north/wren-2", Name: "Little Wren"},
	}},
	{Kind: choices.Mode, Current: "own", Choices: []agents.Choice{{Value: "plan", Name: "Plan Only"}}},
}

func TestModelsAreGroupedByProviderAndASearchCoversEveryKind(t *testing.T) {
	for query, want := range map[string]string{
		"":         "north:Owl north:Little Wren south:Owl*",
		"WREN nor": "north:Little Wren",
		"ow":       "north:Owl south:Owl* Mode:own*",
		"plan":     "Mode:Plan Only",
		"heron":    "",
	} {
		var got []string
		for _, e := range entries(selectors, choices.Model, query) {
			got = append(got, e.heading+":"+e.choice.Name+map[bool]string{true: "*"}[e.current])
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q lists %q, want %q", query, got, want)
		}
	}
}

func TestOneModelHasOneNameHoweverItWasSpelled(t *testing.T) {
	models := selectors[0]
	for typed, want := range map[string]string{
		"wren-2": "Little Wren", "NORTH/Wren-2": "Little Wren", "little wren": "Little Wren", "south/owl": "Owl (south)",
	} {
		value := models.Meant(typed)
		choice, _ := models.Choice(value)
		listed := ChoicesWith(models, value)
		if got := Name(listed, choice); got != want || len(listed) != len(models.Choices) {
			t.Errorf("%q is called %q, among %d models", typed, got, len(listed))
		}
	}
	if got := models.Meant("owl"); got != "owl" {
		t.Errorf("an id that two providers have is taken for %q", got)
	}
}
