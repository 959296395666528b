package crew

import (
	"cmp"
	"context"
	"fmt"
	"strings"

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
