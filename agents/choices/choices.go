// Package choices holds what the person has chosen of an Agent's models and modes. The store, the drivers and the
// command line all use it, so it imports nothing of ours.
package choices

import (
	"cmp"
	"slices"
)

// Kind names something that can be chosen for a Bot or a Thread.
type Kind string

// The kinds of choice.
const (
	Model  Kind = "model"
	Mode   Kind = "mode"
	Effort Kind = "effort"
	Trust  Kind = "trust"
)

// Kinds is the order in which they are shown and applied. The model decides which efforts there are.
var Kinds = []Kind{Model, Mode, Effort, Trust}

// The values of [Trust].
const (
	Trusted   = "on"
	Untrusted = "off"
)

// Selection has a value for each Kind. An empty one leaves the choice to the Bot, or else to its Agent.
type Selection struct {
	Model  string `json:"model"`
	Mode   string `json:"mode"`
	Effort string `json:"effort"`
	Trust  string `json:"trust"`
}

// Field returns the place of one Kind's value.
func (s *Selection) Field(kind Kind) *string {
	fields := [...]*string{&s.Model, &s.Mode, &s.Effort, &s.Trust}
	return fields[slices.Index(Kinds, kind)]
}

// Or fills the empty values from defaults.
func (s Selection) Or(defaults Selection) Selection {
	for _, kind := range Kinds {
		*s.Field(kind) = cmp.Or(*s.Field(kind), *defaults.Field(kind))
	}
	return s
}

// Approvals is the mode and the trust alone.
func (s Selection) Approvals() Selection { return Selection{Mode: s.Mode, Trust: s.Trust} }

// WithApprovals has the mode and the trust of another Selection.
func (s Selection) WithApprovals(other Selection) Selection {
	s.Mode, s.Trust = other.Mode, other.Trust
	return s
}

// SameApprovals reports whether a Bot would be asked about the same things with either Selection. The modes of an
// Agent cannot be ranked, so any other mode or trust counts as a grant.
func (s Selection) SameApprovals(other Selection) bool {
	return s.Mode == other.Mode && s.Trust == other.Trust
}

// Freedom ranks what a Thread may do by itself, on any Agent. The values are stored.
type Freedom int

// The ranks, the strictest first.
const (
	OnlyReads Freedom = iota + 1
	// AsksFirst is the strictest mode in which an Agent can work. AsksLess is any other in which it asks about commands,
	// such as one that edits files freely.
	AsksFirst
	AsksLess
	NeverAsks
)
