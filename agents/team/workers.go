package team

import (
	"fmt"
	"strings"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
	"omacrew/store/bus"
)

// Workers lets a Bot spawn them, follow them, instruct them and stop them.
type Workers struct {
	config   Config
	projects *Projects
}

// NewWorkers returns a Workers, which follows the modes of the Bots and Threads above them.
func NewWorkers(config Config, projects *Projects) *Workers {
	w := &Workers{config: config, projects: projects}
	config.Bots.OnApprovals(w.tightenBelow)
	config.Threads.OnApprovals(w.tightenBelow)
	return w
}

// Health is how a Worker is doing: one of its [store.WorkerState]s once it has finished, and else one of these.
type Health string

// The kinds of Health of a Worker that has not finished.
const (
	Queued   Health = "queued"
	Running  Health = "running"
	Silent   Health = "silent"
	NeedsYou Health = "needs_person"
	// Leading means that it rests until its own Workers report.
	Leading Health = "waiting"
)

// HealthOf never waits.
func (w *Workers) HealthOf(worker store.Worker) Health {
	running := worker.Activity.State == store.TurnRunning
	switch {
	case worker.Activity.Waiting || worker.Parked:
		return NeedsYou
	case running && !w.config.Crew.Live(worker.Thread).SilentSince.IsZero():
		return Silent
	case running:
		return Running
	case worker.State != store.WorkerWorking:
		return Health(worker.State)
	case worker.Children > 0 && !worker.Queued:
		return Leading
	default:
		return Queued
	}
}

// OwnWorkers lists the Workers at any depth below the Caller. A Turn that asks may be waiting for them, and so gives
// up its place.
func (w *Workers) OwnWorkers(caller agents.Caller) ([]store.Worker, error) {
	if _, err := w.config.allowed(caller, store.DelegationTools); err != nil {
		return nil, err
	}
	w.config.Crew.Post(caller.Thread, func(r *crew.Runner) error {
		r.YieldToWorkers()
		return nil
	})
	return w.config.Store.Descendants(caller.Bot)
}

// OwnWorker finds one of the Caller's descendants by its id or name. Of several with a name it takes the one at work,
// or else the latest.
func (w *Workers) OwnWorker(caller agents.Caller, nameOrID string) (store.Worker, error) {
	workers, err := w.OwnWorkers(caller)
	if err != nil {
		return store.Worker{}, err
	}
	var named, working []store.Worker
	for _, worker := range workers {
		if worker.Bot != strings.TrimSpace(nameOrID) && !strings.EqualFold(worker.Name, plain.OneLine(nameOrID)) {
			continue
		}
		named = append(named, worker)
		if worker.State == store.WorkerWorking {
			working = append(working, worker)
		}
	}
	switch {
	case len(named) == 0:
		return store.Worker{}, fmt.Errorf(
			"Nothing was done: you have no Worker “%s”. list_workers names yours.",
			nameOrID,
		)
	case len(working) > 1:
		return store.Worker{}, fmt.Errorf(
			"Nothing was done: several of your Workers are called “%s”. Give its id.",
			nameOrID,
		)
	case len(working) == 1:
		return working[0], nil
	default:
		return named[len(named)-1], nil
	}
}

// MessageWorker steers one of the Caller's descendants, or gives one that has finished more to do.
func (w *Workers) MessageWorker(caller agents.Caller, nameOrID, typed string) (store.Receipt, error) {
	text, err := mailText(typed)
	if err != nil {
		return store.Receipt{}, err
	}
	worker, err := w.OwnWorker(caller, nameOrID)
	if err != nil {
		return store.Receipt{}, err
	}
	if err := w.mayInstruct(caller, worker); err != nil {
		return store.Receipt{}, err
	}
	defer w.config.Bus.Announce(bus.Event{Kind: bus.BotChanged, Bot: worker.Bot})
	key := callKey("instruct", worker.Bot, text)
	return w.config.act(caller, store.DelegationTools, key, func(act store.Act) (store.Receipt, error) {
		return w.config.Store.Instruct(act, worker.Thread, text)
	})
}

// StopWorker stops one of the Caller's descendants with all below it, and waits for that. Its parent is told, unless
// that is the Caller.
func (w *Workers) StopWorker(caller agents.Caller, nameOrID, reason string) error {
	worker, err := w.OwnWorker(caller, nameOrID)
	if err != nil {
		return err
	}
	bot, err := w.config.Store.Bot(caller.Bot)
	if err != nil {
		return err
	}
	w.projects.logDone(caller, i18n.Sprintf("Stopped %s", worker.Name), reason)
	return w.config.Crew.Stop(crew.Stop{
		Notice:     i18n.Sprintf("Stopped by %s.", bot.Name),
		Hold:       true,
		Subtree:    true,
		Unreported: worker.ParentThread == caller.Thread,
	}, worker.Thread)
}
