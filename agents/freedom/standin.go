package freedom

import (
	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/store"
)

// Work is what a stand-in would take over.
type Work struct {
	// Agent is the id of the Bot's own, and Selection what is chosen for that.
	Agent     string
	Selection choices.Selection
	Freedom   choices.Freedom
}

// AsChosen returns the Selection with which a stand-in would run as the person has chosen it. It reports false if that
// is freer than the Work, and the person has not allowed it.
func (w Work) AsChosen(standIn store.StandIn, agent agents.Status) (choices.Selection, bool) {
	wanted := standIn.Selection
	if standIn.Agent == w.Agent {
		if wanted.Model == "" {
			wanted = wanted.Or(choices.Selection{Model: w.Selection.Model, Effort: w.Selection.Effort})
		}
		if wanted.SameApprovals(choices.Selection{}) {
			return wanted.WithApprovals(w.Selection), true
		}
	}
	matched, isStrict := Match(agent, wanted, w.Freedom)
	isWaived := standIn.Waived != 0 && w.Freedom >= standIn.Waived
	return matched, isStrict || isWaived
}

// Allows reports whether an Agent that already runs with these choices may keep them.
func (w Work) Allows(running choices.Selection, agent agents.Status) bool {
	return atMost(agent, running) <= w.Freedom
}

// Tightened is [Work.AsChosen], but falls back to a stricter mode and trust than those chosen.
func (w Work) Tightened(standIn store.StandIn, agent agents.Status) (choices.Selection, bool) {
	selection, isAllowed := w.AsChosen(standIn, agent)
	if isAllowed {
		return selection, true
	}
	standIn.Selection = standIn.WithApprovals(choices.Selection{})
	return w.AsChosen(standIn, agent)
}
