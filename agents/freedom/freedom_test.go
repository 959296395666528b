package freedom_test

import (
	"slices"
	"testing"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/freedom"
	"omacrew/store"
)

// withModes takes the default one first. A name that ends in "!" runs commands without asking.
func withModes(modes ...string) agents.Status {
	selector := agents.Selector{Kind: choices.Mode, Current: modes[0]}
	for _, mode := range modes {
		selector.Choices = append(selector.Choices, agents.Choice{Value: mode, Unasked: mode[len(mode)-1] == '!'})
	}
	return agents.Status{Selectors: []agents.Selector{selector}}
}

var (
	claude     = withModes("auto!", "default", "acceptEdits", "plan")
	codex      = withModes("agent!", "read-only", "workspace-write")
	qwen       = withModes("auto!", "plan", "default")
	unverified = withModes("agent", "plan")
	pi         = agents.Status{Capabilities: agents.Capabilities{Unasked: true}}
	trusting   = agents.Status{Selectors: []agents.Selector{{
		Kind: choices.Trust, Current: "on", Choices: []agents.Choice{{Value: "on", Unasked: true}, {Value: "off"}},
	}}}
)

func mode(name string) choices.Selection { return choices.Selection{Mode: name} }

func TestWorkIsRankedAcrossAgents(t *testing.T) {
	for name, c := range map[string]struct {
		agent  agents.Status
		chosen choices.Selection
		want   choices.Freedom
	}{
		"a default that never asks": {claude, mode(""), choices.NeverAsks},
		"the strictest mode":        {claude, mode("default"), choices.AsksFirst},
		"free edits":                {claude, mode("acceptEdits"), choices.AsksLess},
		"planning":                  {claude, mode("plan"), choices.OnlyReads},
		"planning by default":       {withModes("plan", "yolo!"), mode(""), choices.OnlyReads},
		"no approvals":              {pi, mode(""), choices.NeverAsks},
		"no trust":                  {trusting, choices.Selection{Trust: "off"}, choices.AsksFirst},
		"an Agent that is gone":     {agents.Status{}, mode("anything"), choices.AsksFirst},
	} {
		if got := freedom.Of(c.agent, c.chosen); got != c.want {
			t.Errorf("%s is ranked %d, want %d", name, got, c.want)
		}
	}
}

func TestAnAgentIsMatchedToALimitOrFoundLooser(t *testing.T) {
	for name, c := range map[string]struct {
		agent        agents.Status
		wanted, want choices.Selection
		limit        choices.Freedom
		isLooser     bool
	}{
		"no limit":              {agent: codex, limit: choices.NeverAsks},
		"asking":                {agent: codex, limit: choices.AsksFirst, want: mode("read-only")},
		"asking, and working":   {agent: qwen, limit: choices.AsksFirst, want: mode("default")},
		"trust":                 {agent: trusting, limit: choices.AsksLess, want: choices.Selection{Trust: "off"}},
		"planning":              {agent: unverified, limit: choices.OnlyReads, want: mode("plan")},
		"no mode for planning":  {agent: codex, limit: choices.OnlyReads, want: mode("read-only"), isLooser: true},
		"no approvals":          {agent: pi, limit: choices.AsksLess, isLooser: true},
		"approvals unknown":     {agent: unverified, limit: choices.AsksFirst, isLooser: true},
		"a mode that edits":     {codex, mode("workspace-write"), mode("workspace-write"), choices.AsksFirst, true},
		"another Agent's mode":  {codex, mode("plan"), mode("plan"), choices.AsksFirst, true},
		"a mode that it has no": {pi, mode("plan"), mode("plan"), choices.OnlyReads, true},
	} {
		got, isStrict := freedom.Match(c.agent, c.wanted, c.limit)
		if got != c.want || isStrict == c.isLooser {
			t.Errorf("%s gives %+v and %v", name, got, isStrict)
		}
	}
}

func TestAStandInIsNeverFreerThanTheWorkUnlessThatWasAllowed(t *testing.T) {
	ranks := []choices.Freedom{choices.OnlyReads, choices.AsksFirst, choices.AsksLess, choices.NeverAsks}
	for _, agent := range []agents.Status{claude, codex, qwen, unverified, pi, trusting} {
		for _, chosen := range []string{"", "plan", "default", "acceptEdits", "auto!", "agent!"} {
			for _, rank := range ranks {
				for _, waived := range slices.Concat(ranks, []choices.Freedom{0}) {
					standIn := store.StandIn{Agent: "other", Selection: mode(chosen), Waived: waived}
					got, isAllowed := freedom.Work{Agent: "own", Freedom: rank}.Tightened(standIn, agent)
					isCovered := waived != 0 && waived <= rank
					if isCovered && !isAllowed || !isCovered && isAllowed && freedom.Of(agent, got) > rank {
						t.Errorf("at rank %d, %+v runs as %+v (%v) on %+v", rank, standIn, got, isAllowed, agent)
					}
				}
			}
		}
	}
}

func TestAnotherSignInHasTheChoicesOfTheThread(t *testing.T) {
	own := choices.Selection{Model: "big", Effort: "high", Mode: "agent"}
	work := freedom.Work{Agent: "own", Selection: own, Freedom: choices.AsksFirst}
	got, isAllowed := work.Tightened(store.StandIn{Agent: "own", SignIn: "work"}, unverified)
	if got != own || !isAllowed {
		t.Errorf("it runs as %+v (%v)", got, isAllowed)
	}
}
