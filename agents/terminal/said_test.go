package terminal

import (
	"reflect"
	"slices"
	"testing"

	"omacrew/agents"
)

func TestWhatIsNewIsFoundAfterACompactionARewindOrTheSameWords(t *testing.T) {
	exchanges := func(messages ...string) (events []agents.Event) {
		for _, message := range messages {
			events = append(events, agents.PersonSaid{Text: message}, agents.Text{Delta: "On " + message})
		}
		return events
	}
	known := digestsOf(exchanges("one", "yes", "two"))
	anew := []agents.Event{agents.PersonSaid{Text: "yes"}, agents.Text{Delta: "Deleted."}}
	for name, c := range map[string]struct{ after, want []agents.Event }{
		"nothing":        {exchanges("one", "yes", "two"), nil},
		"the same words": {exchanges("one", "yes", "two", "yes"), exchanges("yes")},
		"compacted":      {exchanges("two", "three"), exchanges("three")},
		"one of ours":    {exchanges("one, joined\n\n<time>Monday</time>", "three"), exchanges("three")},
		"said anew":      {slices.Concat(exchanges("one"), anew), anew},
		"rewound":        {exchanges("one", "other"), exchanges("other")},
	} {
		if got := saidSince(c.after, known); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
