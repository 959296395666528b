package crew

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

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

// HealthOf does not wait.
func (c *Crew) HealthOf(worker store.Worker) Health {
	switch running := worker.Activity.State == store.TurnRunning; {
	case worker.Activity.Waiting:
		return NeedsYou
	case running && !c.Live(worker.Thread).SilentSince.IsZero():
		return Silent
	case running:
		return Running
	case worker.State != store.WorkerWorking:
		return Health(worker.State)
	case worker.Children > 0 && !worker.Queued:
		return Leading
	}
	return Queued
}

// OwnWorkers lists the Workers at any depth below the Caller. A Turn that asks may be waiting for them, and so gives
// up its place.
func (c *Crew) OwnWorkers(caller Caller) ([]store.Worker, error) {
	if _, err := c.allowed(caller, store.DelegationTools); err != nil {
		return nil, err
	}
	c.post(caller.thread(), (*runner).yieldToWorkers)
	return c.Descendants(caller.Bot)
}

// OwnWorker finds one of the Caller's descendants by its id or name. Of several with a name it takes the one at work,
// or else the latest.
func (c *Crew) OwnWorker(caller Caller, nameOrID string) (store.Worker, error) {
	workers, err := c.OwnWorkers(caller)
	named := slices.DeleteFunc(workers, func(worker store.Worker) bool {
		return worker.Bot != strings.TrimSpace(nameOrID) && !strings.EqualFold(worker.Name, oneLine(nameOrID))
	})
	working := slices.DeleteFunc(slices.Clone(named), func(worker store.Worker) bool { return worker.State != store.WorkerWorking })
	switch {
	case err != nil:
		return store.Worker{}, err
	case len(named) == 0:
		return store.Worker{}, fmt.Errorf("Nothing was done: you have no Worker “%s”. list_workers names yours.", nameOrID)
	case len(working) > 1:
		return store.Worker{}, fmt.Errorf("Nothing was done: several of your Workers are called “%s”. Give its id.", nameOrID)
	case len(working) == 1:
		return working[0], nil
	}
	return named[len(named)-1], nil
}

// MessageWorker steers one of the Caller's descendants, or gives one that has finished more to do.
func (c *Crew) MessageWorker(caller Caller, nameOrID, typed string) (store.Receipt, error) {
	text, err := mailText(typed)
	if err != nil {
		return store.Receipt{}, err
	}
	worker, err := c.OwnWorker(caller, nameOrID)
	if err == nil {
		err = c.mayInstruct(caller, worker)
	}
	if err != nil {
		return store.Receipt{}, err
	}
	defer c.Announce(Change{Kind: BotChanged, Bot: worker.Bot})
	return c.act(caller, store.DelegationTools, []string{"instruct", worker.Bot, text}, func(_ *runner, act store.Act) (store.Receipt, error) {
		return c.config.Store.Instruct(act, worker.Thread, text)
	})
}

// StopWorker stops one of the Caller's descendants with all below it, and waits for that. Its parent is told, unless
// that is the Caller.
func (c *Crew) StopWorker(caller Caller, nameOrID, reason string) error {
	worker, err := c.OwnWorker(caller, nameOrID)
	if err != nil {
		return err
	}
	bot, err := c.Bot(caller.Bot)
	if err != nil {
		return err
	}
	c.logAction(caller, i18n.Sprintf("Stopped %s", worker.Name), reason)
	return c.stop([]store.Thread{{ID: worker.Thread, Bot: worker.Bot}}, stopping{
		hold: true, subtree: true, unreported: worker.ParentThread == caller.Thread, notice: store.Notice{Text: i18n.Sprintf("Stopped by %s.", bot.Name)},
	})
}

// settle reports to the parent once a Worker has nothing left to do or to wait for. It may be called at any time.
func (r *runner) settle() {
	if !r.isWorker || r.turn != nil || !r.mayWork() {
		return
	}
	worker, err := r.crew.Worker(r.thread.Bot)
	if err != nil || worker.State != store.WorkerWorking || worker.Queued || worker.Children > 0 || len(r.callsForHelp()) > 0 {
		return
	}
	turn, err := r.crew.LastTurn(r.thread.ID)
	if err != nil {
		r.report(worker, store.WorkerStopped, i18n.T("Its task was removed before it began."))
		return
	}
	switch outcome, err := r.crew.outcomeOf(turn); {
	case !r.transcript.check(err):
	case turn.State == store.TurnDone:
		r.report(worker, store.WorkerDone, outcome.Text)
	case turn.State == store.TurnFailed:
		r.report(worker, store.WorkerFailed, outcome.Fault+"\n\n"+outcome.Text)
	case turn.State == store.TurnInterrupted:
		r.report(worker, store.WorkerFailed, i18n.T("Omacrew closed before it had finished. A Message makes it go on.")+"\n\n"+outcome.Text)
	default:
		r.report(worker, store.WorkerStopped, outcome.Text)
	}
}

func (r *runner) report(worker store.Worker, state store.WorkerState, words string) {
	heading := map[store.WorkerState]string{
		store.WorkerDone: i18n.T("Finished: %s"), store.WorkerFailed: i18n.T("Failed: %s"), store.WorkerStopped: i18n.T("Stopped: %s"),
	}[state]
	result := fmt.Sprintf(heading, worker.Task) + "\n"
	if worker.Worktree != "" {
		result += i18n.Sprintf("Its work is on the branch %s, checked out in %s.", worker.Branch, worker.Worktree) + "\n"
	}
	if words = strings.TrimSpace(words); len(words) > MaxMailLength {
		words = "…" + strings.ToValidUTF8(words[len(words)-MaxMailLength:], "")
	}
	err := r.crew.config.Store.Report(worker, state, result+"\n"+cmp.Or(words, i18n.T("It said nothing.")))
	if !errors.Is(err, store.ErrNotFound) && r.transcript.check(err) {
		r.crew.workerEnded(worker.Bot)
		r.crew.Queued(worker.ParentThread)
	}
}

// workerEnded frees its Screen, which may take a moment.
func (c *Crew) workerEnded(bot string) {
	c.running.Go(func() { c.config.BotDeleted(bot) })
	c.Announce(Change{Kind: BotChanged, Bot: bot})
	c.Announce(Change{Kind: TeamChanged})
}

// settleWorkers looks at each that owes a result, as one may have ended its Turn while the crew could not tell.
func (c *Crew) settleWorkers() error {
	workers, err := c.Workers(0)
	for _, worker := range workers {
		c.wake(store.Thread{ID: worker.Thread, Bot: worker.Bot})
	}
	return err
}
