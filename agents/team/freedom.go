package team

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/agents/choices"
	"omacrew/agents/crew"
	"omacrew/agents/roster"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// A Worker never has more freedom than the Bot that started it. If that Bot must ask before it runs commands, so must
// the Worker.

// freedom ranks what a Thread may do by itself.
type freedom int

const (
	onlyReads freedom = iota
	asksFirst
	neverAsks
)

// readOnlyModes are those in which an Agent changes nothing even if it is allowed to.
var readOnlyModes = []string{"plan", "ask"}

// decidesApprovals reports whether a Selector has a choice under which commands run without asking.
func decidesApprovals(selector agents.Selector) bool {
	return slices.ContainsFunc(selector.Choices, func(choice agents.Choice) bool { return choice.Unasked })
}

// selectionFor returns the Agent and the choices of a new Worker. On its parent's Agent it has its parent's mode.
func (w *Workers) selectionFor(
	parent store.Bot,
	from store.Thread,
	wanted Spawning,
) (string, choices.Selection, error) {
	agent, err := w.config.Roster.Member(cmp.Or(strings.TrimSpace(wanted.Agent), parent.Agent))
	if err != nil {
		return "", choices.Selection{}, err
	}
	inherited := from.Selection.Or(parent.Selection)
	if wanted.Model != "" {
		inherited.Effort = "" // which went with the other model
	}
	if agent.ID() != parent.Agent {
		inherited, err = w.approvalsOn(agent, parent.Agent, inherited.Mode)
		if err != nil {
			return "", choices.Selection{}, err
		}
	}
	selection := choices.Selection{Model: wanted.Model, Effort: wanted.Effort}.Or(inherited)
	selection, err = w.config.Bots.TidySelection(agent.ID(), selection)
	return agent.ID(), selection, err
}

// approvalsOn returns the mode and trust for a Worker on another Agent than its parent's. The modes of two Agents
// cannot be compared, so it gets the strictest. Only if its parent is never asked anything, as on Pi, does it get that
// Agent's defaults.
func (w *Workers) approvalsOn(agent *roster.Member, parentAgent, parentMode string) (choices.Selection, error) {
	parentMember, err := w.config.Roster.Member(parentAgent)
	if err != nil {
		return choices.Selection{}, err
	}
	parent, info := parentMember.Probed(), agent.Probed()
	if info.Readiness != agents.Ready {
		return choices.Selection{}, fmt.Errorf(
			"Nothing was done: %s is not ready. list_agents shows which are.",
			info.Name,
		)
	}
	if parent.Capabilities.Unasked && parentMode == "" && !slices.ContainsFunc(parent.Selectors, decidesApprovals) {
		return choices.Selection{}, nil
	}
	strict := strictest(info.Selectors)
	if strict == (choices.Selection{}) || slices.Contains(readOnlyModes, parentMode) {
		return choices.Selection{}, errors.New(
			"Nothing was done: on that Agent, a Worker could do more without asking than you can. Use your own Agent.")
	}
	return strict, nil
}

// strictest returns the choices under which an Agent asks before it runs commands. It is empty if there are none.
func strictest(selectors []agents.Selector) choices.Selection {
	var strict choices.Selection
	for _, selector := range selectors {
		asking := slices.IndexFunc(selector.Choices, func(choice agents.Choice) bool { return !choice.Unasked })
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

func (w *Workers) freedomOf(threadID string) (freedom, error) {
	thread, err := w.config.Store.Thread(threadID)
	if err != nil {
		return onlyReads, err
	}
	bot, err := w.config.Store.Bot(thread.Bot)
	if err != nil {
		return onlyReads, err
	}
	agent, err := w.config.Roster.Member(bot.Agent)
	if err != nil || slices.Contains(readOnlyModes, thread.Selection.Or(bot.Selection).Mode) {
		return onlyReads, err
	}
	unaskedByDefault := agent.Probed().Capabilities.Unasked
	selectors := w.config.Threads.Selectors(bot, thread)
	for _, selector := range selectors {
		if current, _ := selector.Choice(selector.Current); current.Unasked {
			return neverAsks, nil
		}
	}
	if unaskedByDefault && !slices.ContainsFunc(selectors, decidesApprovals) {
		return neverAsks, nil
	}
	return asksFirst, nil
}

// mayInstruct keeps a Bot from acting through a Worker that it spawned in a looser mode than it has now.
func (w *Workers) mayInstruct(caller agents.Caller, worker store.Worker) error {
	own, err := w.freedomOf(caller.Thread)
	if err != nil {
		return err
	}
	theirs, err := w.freedomOf(worker.Thread)
	if err != nil {
		return err
	}
	if theirs > own {
		return fmt.Errorf(
			"Nothing was done: %s can do more without asking than you can now. Spawn a new Worker.", worker.Name)
	}
	return nil
}

// tightenBelow follows a change to the mode or trust of a Thread, or of a Bot. No Worker below it stays freer than its
// parent, even in a Turn that is running.
func (w *Workers) tightenBelow(threadOrBot string) error {
	workers, err := w.config.Store.Descendants(threadOrBot)
	for _, worker := range workers { // each comes after its parent
		if tightenErr := w.tighten(worker); !errors.Is(tightenErr, store.ErrNotFound) {
			err = errors.Join(err, tightenErr)
		}
	}
	return err
}

func (w *Workers) tighten(worker store.Worker) error {
	own, ownErr := w.freedomOf(worker.Thread)
	parents, parentErr := w.freedomOf(worker.ParentThread)
	parent, botErr := w.config.Store.Bot(worker.Parent)
	from, threadErr := w.config.Store.Thread(worker.ParentThread)
	if err := cmp.Or(ownErr, parentErr, botErr, threadErr); err != nil {
		return err
	}
	// Two modes of one rank can differ, as when one of them makes edits without asking.
	if own < parents || own == parents && worker.Agent != parent.Agent {
		return nil
	}
	_, allowed, err := w.selectionFor(parent, from, Spawning{Agent: worker.Agent})
	if err != nil { // its Agent has no mode that is as strict
		notice := i18n.T("Stopped, because it could do more without asking than its parent now can.")
		return w.config.Crew.Stop(crew.Stop{Notice: notice, Hold: true, Subtree: true}, worker.Thread)
	}
	// A running process cannot be told to go back to its default, so that is named.
	agent, _ := w.config.Roster.Agent(worker.Agent) // one that is gone offers nothing
	for _, selector := range agent.Selectors {
		if value := allowed.Field(selector.Kind); *value == "" {
			*value = selector.Current
		}
	}
	if err := w.config.Store.SetApprovals(worker, allowed.Mode, allowed.Trust); err != nil {
		return err
	}
	w.config.Crew.Reselect(worker.Bot)
	w.config.Bus.Announce(bus.Event{Kind: bus.BotChanged, Bot: worker.Bot})
	return nil
}
