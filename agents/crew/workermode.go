package crew

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/store"
)

// readOnlyModes are those in which an Agent changes nothing even if it is allowed to.
var readOnlyModes = []string{"plan", "ask"}

// workerSelection never gives a Worker a looser approval mode than its parent's. Modes of two Agents cannot be
// compared, so on another Agent a Worker gets the strictest, unless its parent is asked about nothing at all.
func (c *Crew) workerSelection(parent store.Bot, from store.Thread, wanted Spawning) (agent string, _ store.Selection, err error) {
	m, err := c.agent(cmp.Or(strings.TrimSpace(wanted.Agent), parent.Agent))
	if err != nil {
		return "", store.Selection{}, err
	}
	theirs := selectionOf(parent, from)
	selection := agents.Selection{Model: wanted.Model, Effort: wanted.Effort}
	if m.ID() == parent.Agent {
		if wanted.Model != "" {
			theirs.Effort = "" // which went with the other model
		}
		selection = selection.Or(theirs)
	} else if selection.Mode, selection.Trust, err = c.strictest(parent, theirs, m); err != nil {
		return "", store.Selection{}, err
	}
	tidy, err := c.tidySelection(store.Bot{Agent: m.ID()}, "", store.Selection(selection))
	return m.ID(), tidy, err
}

func (c *Crew) strictest(parent store.Bot, theirs agents.Selection, m *member) (mode, trust string, err error) {
	own, err := c.agent(parent.Agent)
	if err != nil {
		return "", "", err
	}
	unasked := func(choice agents.Choice) bool { return choice.Unasked }
	graded := func(selector agents.Selector) bool { return slices.ContainsFunc(selector.Choices, unasked) }
	free := c.capabilities(own).Unasked && theirs.Mode == "" && !slices.ContainsFunc(c.describe(own).Selectors, graded)
	if c.capabilities(m); c.describe(m).Readiness != agents.Ready {
		return "", "", fmt.Errorf("Nothing was done: %s is not ready. list_agents shows which are.", m.Name())
	}
	for _, selector := range c.describe(m).Selectors {
		asking := slices.IndexFunc(selector.Choices, func(choice agents.Choice) bool { return !choice.Unasked })
		switch {
		case free || !graded(selector) || asking < 0:
		case selector.Kind == agents.Mode:
			mode = selector.Choices[asking].Value
		case selector.Kind == agents.Trust:
			trust = agents.Untrusted
		}
	}
	if !free && (mode+trust == "" || slices.Contains(readOnlyModes, theirs.Mode)) {
		return "", "", errors.New("Nothing was done: on that Agent, a Worker could do more without asking than you can. Use your own Agent.")
	}
	return mode, trust, nil
}

// freedom ranks what a Thread may do by itself now: 0 is only to read, 1 what it is allowed to, and 2 anything.
func (c *Crew) freedom(threadID string) (int, error) {
	thread, err := c.Thread(threadID)
	if err != nil {
		return 0, err
	}
	bot, m, err := c.agentOf(thread.Bot)
	if err != nil {
		return 0, err
	}
	unasked, graded, chosen := c.capabilities(m).Unasked, false, false
	for _, selector := range c.Selectors(bot, thread) {
		current, _ := selector.Choice(selector.Current)
		chosen = chosen || current.Unasked
		graded = graded || slices.ContainsFunc(selector.Choices, func(choice agents.Choice) bool { return choice.Unasked })
	}
	switch {
	case slices.Contains(readOnlyModes, selectionOf(bot, thread).Mode):
		return 0, nil
	case chosen || unasked && !graded:
		return 2, nil
	}
	return 1, nil
}

// mayInstruct keeps a Bot from acting through a Worker that it spawned in a looser mode than it has now.
func (c *Crew) mayInstruct(caller Caller, worker store.Worker) error {
	own, err := c.freedom(caller.Thread)
	theirs, failure := c.freedom(worker.Thread)
	if err = errors.Join(err, failure); err == nil && theirs > own {
		err = fmt.Errorf("Nothing was done: %s can do more without asking than you can now. Spawn a new Worker.", worker.Name)
	}
	return err
}
