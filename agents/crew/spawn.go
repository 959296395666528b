package crew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// maxDepth is how many levels of Workers there may be below a Bot.
const maxDepth = 10

// Spawning is a Worker that a Bot wants. All but Task may be empty, for what the Bot has itself.
type Spawning struct {
	Name, Task, Project  string
	Agent, Model, Effort string
	Folder               string
	// SharesFolder leaves the Worker without a worktree of its own.
	SharesFolder bool
}

// Spawn starts a Worker. Its result comes as a Message to the Caller's Thread.
func (c *Crew) Spawn(ctx context.Context, caller Caller, wanted Spawning) (store.Worker, error) {
	task, err := mailText(wanted.Task)
	if err != nil {
		return store.Worker{}, err
	}
	parent, err := c.allowed(caller, store.DelegationTools)
	if err != nil {
		return store.Worker{}, err
	}
	same := []string{"spawn", wanted.Name, task, wanted.Project, wanted.Agent, wanted.Model, wanted.Effort, wanted.Folder}
	if earlier, err := c.Receipt(caller.Thread, keyOf(same)); err == nil {
		return c.workerOf(earlier)
	}
	worker, bot, thread, err := c.planWorker(parent, caller.Thread, wanted)
	if err != nil {
		return worker, err
	}
	thread.Title = titleOf(task)
	if !wanted.SharesFolder {
		if thread.Folder, err = c.addWorktree(ctx, &worker, thread.Folder); err != nil {
			return worker, fmt.Errorf("Nothing was done: its git worktree could not be made. %w", err)
		}
	}
	receipt, err := c.act(caller, store.DelegationTools, same, func(_ *runner, act store.Act) (store.Receipt, error) {
		if above, err := c.Worker(caller.Bot); err == nil && above.State == store.WorkerStopped {
			return store.Receipt{}, errTurnOver
		}
		return c.config.Store.Spawn(act, worker, bot, thread, task)
	})
	if err != nil || receipt.Repeated {
		c.removeWorktree(worker)
	} else {
		c.logAction(caller, i18n.Sprintf("Spawned %s", worker.Name), thread.Title)
		c.Announce(Change{Kind: BotChanged, Bot: bot.ID})
	}
	if err != nil {
		return worker, err
	}
	return c.workerOf(receipt.Thread)
}

func (c *Crew) workerOf(threadID string) (store.Worker, error) {
	thread, err := c.Thread(threadID)
	if err != nil {
		return store.Worker{}, err
	}
	return c.Worker(thread.Bot)
}

func (c *Crew) planWorker(parent store.Bot, threadID string, wanted Spawning) (worker store.Worker, bot store.Bot, thread store.Thread, err error) {
	from, err := c.Thread(threadID)
	if err != nil {
		return worker, bot, thread, err
	}
	above, _ := c.Worker(parent.ID) // the zero value for a lead
	worker = store.Worker{
		Bot: store.NewWorkerID(), Name: cmp.Or(excerpt(wanted.Name, maxNameLength), i18n.T("Worker")),
		Parent: parent.ID, Lead: cmp.Or(above.Lead, parent.ID), Depth: above.Depth + 1, Project: above.Project,
	}
	if worker.Depth > maxDepth {
		return worker, bot, thread, fmt.Errorf("Nothing was done: Workers go at most %d levels deep. Do this part yourself.", maxDepth)
	}
	bot = store.Bot{ID: worker.Bot, Name: worker.Name, ToolsOff: parent.ToolsOff, HideThinking: parent.HideThinking, HideTools: parent.HideTools}
	if bot.Agent, bot.Selection, err = c.workerSelection(parent, from, wanted); err != nil {
		return worker, bot, thread, err
	}
	if thread.Folder = from.Folder; wanted.Folder != "" {
		if thread.Folder, err = c.resolveFolder(relativeTo(from.Folder, wanted.Folder)); err != nil {
			return worker, bot, thread, err
		}
	}
	if strings.TrimSpace(wanted.Project) != "" {
		var project store.Project
		project, err = c.AddProject(Caller{Bot: parent.ID}, wanted.Project)
		worker.Project = project.ID
	}
	return worker, bot, thread, err
}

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
