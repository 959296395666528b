package team

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"omacrew/agents"
	"omacrew/agents/bots"
	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/resources/userpath"
	"omacrew/store"
	"omacrew/store/bus"
)

// maxDepth is how many levels of Workers there may be below a Bot.
const maxDepth = 10

// Spawning is a Worker that a Bot wants. All but Task may be empty, for what the Bot has itself.
type Spawning struct {
	Name, Task, Project  string
	Agent, Model, Effort string
	Folder               string
	// SharesFolder leaves the Worker without a copy of the repository.
	SharesFolder bool
}

// Spawn starts a Worker. Its result comes as a Message to the Caller's Thread.
func (w *Workers) Spawn(ctx context.Context, caller agents.Caller, wanted Spawning) (store.Worker, error) {
	task, err := mailText(wanted.Task)
	if err != nil {
		return store.Worker{}, err
	}
	parent, err := w.config.allowed(caller, store.DelegationTools)
	if err != nil {
		return store.Worker{}, err
	}
	key := callKey("spawn", wanted.Name, task, wanted.Project, wanted.Agent, wanted.Model, wanted.Effort, wanted.Folder)
	earlierThread, err := w.config.Store.Receipt(caller.Thread, key)
	if err == nil { // the call is a retry
		return w.workerOf(earlierThread)
	}
	if !errors.Is(err, store.ErrNotFound) {
		return store.Worker{}, err
	}

	planned, err := w.plan(caller, parent, wanted)
	if err != nil {
		return store.Worker{}, err
	}
	planned.Task, planned.Thread.Title = task, bots.TitleOf(task)
	if !wanted.SharesFolder {
		if err := w.planCheckout(ctx, caller, &planned); err != nil {
			return store.Worker{}, err
		}
	}
	receipt, err := w.config.act(caller, store.DelegationTools, key, func(act store.Act) (store.Receipt, error) {
		above, _, err := w.config.Store.AsWorker(caller.Bot)
		if err != nil {
			return store.Receipt{}, err
		}
		if above.State == store.WorkerStopped { // by a Stop further up, which has yet to reach its Turn
			return store.Receipt{}, crew.ErrTurnOver
		}
		return w.config.Store.Spawn(act, planned)
	})
	if err != nil {
		return store.Worker{}, err
	}
	if !receipt.Repeated {
		w.projects.logDone(caller, i18n.Sprintf("Spawned %s", planned.Worker.Name), planned.Thread.Title)
		w.config.Bus.Announce(bus.Event{Kind: bus.BotChanged, Bot: planned.Bot.ID})
	}
	return w.workerOf(receipt.Thread)
}

func (w *Workers) planCheckout(ctx context.Context, caller agents.Caller, planned *store.NewWorker) error {
	lead, err := w.config.Store.Bot(planned.Worker.Lead)
	if err != nil {
		return err
	}
	parents, err := w.config.Launcher.Files(caller.Bot, caller.Thread)
	if err != nil {
		return err
	}
	checkout, folder, err := w.config.Workspace.Checkouts.Plan(
		ctx, planned.Worker.Name, planned.Worker.Bot, planned.Thread.Folder, parents,
	)
	planned.Checkout, planned.Thread.Folder = checkout, folder
	planned.Checkout.LeadName = lead.Name
	return err
}

func (w *Workers) workerOf(threadID string) (store.Worker, error) {
	thread, err := w.config.Store.Thread(threadID)
	if err != nil {
		return store.Worker{}, err
	}
	return w.config.Store.Worker(thread.Bot)
}

func (w *Workers) plan(caller agents.Caller, parent store.Bot, wanted Spawning) (store.NewWorker, error) {
	from, err := w.config.Store.Thread(caller.Thread)
	if err != nil {
		return store.NewWorker{}, err
	}
	above, _, err := w.config.Store.AsWorker(parent.ID)
	if err != nil {
		return store.NewWorker{}, err
	}
	if above.Depth >= maxDepth {
		return store.NewWorker{}, fmt.Errorf(
			"Nothing was done: Workers go at most %d levels deep. Do this part yourself.",
			maxDepth,
		)
	}
	worker := store.Worker{
		Bot:     store.NewWorkerID(),
		Name:    cmp.Or(plain.Excerpt(wanted.Name, bots.MaxNameLength), i18n.T("Worker")),
		Parent:  parent.ID,
		Lead:    cmp.Or(above.Lead, parent.ID),
		Depth:   above.Depth + 1,
		Project: above.Project,
	}
	bot := store.Bot{
		ID: worker.Bot, Name: worker.Name,
		ToolsOff: parent.ToolsOff, HideThinking: parent.HideThinking, HideTools: parent.HideTools,
	}
	bot.Agent, bot.Selection, err = w.selectionFor(parent, from, wanted)
	if err != nil {
		return store.NewWorker{}, err
	}
	thread := store.Thread{Folder: from.Folder}
	if wanted.Folder != "" {
		thread.Folder, err = w.folderFor(caller, relativeTo(from.Folder, wanted.Folder))
		if err != nil {
			return store.NewWorker{}, err
		}
	}
	if strings.TrimSpace(wanted.Project) != "" {
		project, err := w.projects.AddProject(caller, wanted.Project)
		if err != nil {
			return store.NewWorker{}, err
		}
		worker.Project = project.ID
	}
	return store.NewWorker{Worker: worker, Bot: bot, Thread: thread}, nil
}

// folderFor refuses a folder that the Caller lacks, before anything is said of whether that exists.
func (w *Workers) folderFor(caller agents.Caller, wanted string) (string, error) {
	files, err := w.config.Launcher.Files(caller.Bot, caller.Thread)
	if err != nil {
		return "", err
	}
	if !files.Writes(userpath.Read(wanted)) {
		return "", fmt.Errorf(
			"Nothing was done: a Worker can have only your own folders, and %s is not in one.",
			wanted,
		)
	}
	folder, err := w.config.Workspace.ResolveFolder(wanted)
	if err != nil || files == nil {
		return folder, err
	}
	return files.Target(folder), nil // its sandbox would not follow a link that a Bot may have made
}

func relativeTo(folder, typed string) string {
	path := userpath.ExpandHome(strings.TrimSpace(typed))
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}
