package agents

import (
	"cmp"
	"slices"
)

// SelectorKind names something that can be chosen for a Thread.
type SelectorKind string

// The kinds of Selector.
const (
	Model  SelectorKind = "model"
	Mode   SelectorKind = "mode"
	Effort SelectorKind = "effort"
	Trust  SelectorKind = "trust"
)

// SelectorKinds is the order in which they are shown and applied. The model decides which efforts there are.
var SelectorKinds = []SelectorKind{Model, Mode, Effort, Trust}

// The values of a [Trust] Selector.
const (
	Trusted   = "on"
	Untrusted = "off"
)

// Selector is one thing that an Agent lets the person choose.
type Selector struct {
	Kind    SelectorKind `json:"kind"`
	Current string       `json:"current"`
	Choices []Choice     `json:"choices"`
}

// Choice is one value of a [Selector].
type Choice struct {
	Value       string `json:"value"`
	Name        string `json:"name"`
	Description string `json:"description,omitempty"`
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

// Selection has a value for each kind of Selector. An empty one leaves the choice to the Agent.
type Selection struct{ Model, Mode, Effort, Trust string }

// Field returns the place of one kind's value.
func (s *Selection) Field(kind SelectorKind) *string {
	return [...]*string{&s.Model, &s.Mode, &s.Effort, &s.Trust}[slices.Index(SelectorKinds, kind)]
}

// Or fills the empty values from defaults.
func (s Selection) Or(defaults Selection) Selection {
	for _, kind := range SelectorKinds {
		*s.Field(kind) = cmp.Or(*s.Field(kind), *defaults.Field(kind))
	}
	return s
}
