// Package freedom compares what Agents may do without asking, although each has names of its own for its modes. Work
// that passes from one Agent to another, to a Worker or with the whole Bot, must not become freer on the way.
package freedom

import (
	"cmp"
	"slices"

	"omacrew/agents"
	"omacrew/agents/choices"
)

// readOnlyModes are those in which an Agent changes nothing even if it is allowed to.
var readOnlyModes = []string{"plan", "ask"}

// decidesApprovals reports whether a Selector has a choice under which commands run without asking.
func decidesApprovals(selector agents.Selector) bool {
	return slices.ContainsFunc(selector.Choices, func(choice agents.Choice) bool { return choice.Unasked })
}

// CanAsk reports whether an Agent has a mode or a trust with which it is known to ask before it runs commands.
func CanAsk(agent agents.Status) bool { return Asking(agent) != choices.Selection{} }

// Asking returns the strictest mode and trust in which an Agent can still work. It is empty unless [CanAsk].
func Asking(agent agents.Status) choices.Selection {
	var strict choices.Selection
	for _, selector := range agent.Selectors {
		asking := slices.IndexFunc(selector.Choices, func(choice agents.Choice) bool {
			return !choice.Unasked && !slices.Contains(readOnlyModes, choice.Value)
		})
		if asking < 0 || !decidesApprovals(selector) {
			continue
		}
		if selector.Kind == choices.Mode {
			strict.Mode = selector.Choices[asking].Value
		}
		if selector.Kind == choices.Trust {
			strict.Trust = choices.Untrusted
		}
	}
	return strict
}

// inEffect returns the choice that an Agent would go by, and whether that is on offer.
func inEffect(selector agents.Selector, chosen choices.Selection) (agents.Choice, bool) {
	return selector.Choice(selector.Meant(cmp.Or(*chosen.Field(selector.Kind), selector.Current)))
}

// Of ranks the work that is to be passed on. Where the Agent does not tell, it is taken to ask.
func Of(agent agents.Status, chosen choices.Selection) choices.Freedom {
	if slices.Contains(readOnlyModes, chosen.Mode) {
		return choices.OnlyReads
	}
	rank := choices.AsksFirst
	if agent.Capabilities.Unasked && !slices.ContainsFunc(agent.Selectors, decidesApprovals) {
		rank = choices.NeverAsks
	}
	for _, selector := range agent.Selectors {
		choice, offered := inEffect(selector, chosen)
		isMode := selector.Kind == choices.Mode
		switch {
		case isMode && slices.Contains(readOnlyModes, choice.Value):
			return choices.OnlyReads
		case choice.Unasked:
			rank = choices.NeverAsks
		case isMode && offered && decidesApprovals(selector) && choice.Value != Asking(agent).Mode:
			rank = max(rank, choices.AsksLess)
		}
	}
	return rank
}

// atMost ranks the Agent that would take the work. Where it does not tell, it is taken never to ask.
func atMost(agent agents.Status, chosen choices.Selection) choices.Freedom {
	hasMode := chosen.Mode == ""
	for _, selector := range agent.Selectors {
		if selector.Kind == choices.Mode {
			_, hasMode = inEffect(selector, chosen)
		}
	}
	rank := Of(agent, chosen)
	if !hasMode || rank != choices.OnlyReads && !CanAsk(agent) {
		return choices.NeverAsks
	}
	return rank
}

// Match fills in the mode and the trust that wanted leaves empty, so that an Agent is no freer than a limit. If it
// reports false, the Agent is freer all the same, and the result is as close as it gets.
func Match(agent agents.Status, wanted choices.Selection, limit choices.Freedom) (choices.Selection, bool) {
	if limit == choices.NeverAsks {
		return wanted, true
	}
	strict := Asking(agent)
	if limit == choices.OnlyReads {
		strict.Mode = cmp.Or(readOnlyMode(agent), strict.Mode)
	}
	matched := wanted.Or(strict)
	return matched, atMost(agent, matched) <= limit
}

// readOnlyMode is empty for an Agent that has none.
func readOnlyMode(agent agents.Status) string {
	for _, selector := range agent.Selectors {
		for _, choice := range selector.Choices {
			if selector.Kind == choices.Mode && slices.Contains(readOnlyModes, choice.Value) {
				return choice.Value
			}
		}
	}
	return ""
}
