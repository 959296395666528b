package team

import (
	"cmp"
	"errors"
	"fmt"
	"omacrew/agents/freedom"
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
	rank := freedom.Of(parent.Status, choices.Selection{Mode: parentMode})
	if rank == choices.NeverAsks && parentMode == "" && !freedom.CanAsk(parent.Status) {
		return choices.Selection{}, nil
	}
	if !freedom.CanAsk(info.Status) || rank == choices.OnlyReads {
		return choices.Selection{}, errors.New(
			"Nothing was done: on that Agent, a Worker could do more without asking than you can. Use your own Agent.")
	}
	return freedom.Asking(info.Status), nil
}

// freedomOf goes by the Thread's own Agent and choices, since a stand-in is held to those.
func (w *Workers) freedomOf(threadID string) (choices.Freedom, error) {
	thread, err := w.config.Store.Thread(threadID)
	if err != nil {
		return choices.OnlyReads, err
	}
	bot, err := w.config.Store.Bot(thread.Bot)
	if err != nil {
		return choices.OnlyReads, err
	}
	agent, err := w.config.Roster.Member(bot.Agent)
	if err != nil {
		return choices.OnlyReads, err
	}
	status := agent.Probed().Status
	status.Selectors = w.config.Threads.Selectors(bot, thread)
	return freedom.Of(status, thread.Selection.Or(bot.Selection)), nil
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
