package team

import (
	"cmp"
	"errors"
	"strings"
	"sync"

	"omacrew/agents/crew"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Results is the [crew.Observer] that tells a Worker's parent how its work has ended.
type Results struct {
	crew.Indifferent
	config    Config
	releasing sync.WaitGroup
}

// NewResults returns a Results.
func NewResults(config Config) *Results { return &Results{config: config} }

// Close waits until the Screens of finished Workers are released. It comes after the Crew has closed.
func (o *Results) Close() { o.releasing.Wait() }

// Resting reports to the parent once a Worker has nothing left to do or to wait for.
func (o *Results) Resting(r *crew.Runner) error {
	worker, isWorker, err := o.config.Store.AsWorker(r.Thread().Bot)
	if !isWorker {
		return err
	}
	if worker.Queued || worker.Children > 0 {
		return nil
	}
	if worker.State != store.WorkerWorking {
		return o.settleFiles(r)
	}
	asking, err := o.config.Inbox.Asks(worker.Thread, store.Help, store.Loop, store.Outside)
	if err != nil || asking || o.config.Errands.IsRunning(worker.Thread) {
		return err
	}
	if err := o.settleFiles(r); err != nil {
		return err
	}
	turn, err := o.config.Store.LastTurn(worker.Thread)
	if errors.Is(err, store.ErrNotFound) {
		return o.report(worker, store.WorkerStopped, i18n.T("Its task was removed before it began."))
	}
	if err != nil {
		return err
	}
	outcome, err := o.config.Messages.OutcomeOf(turn)
	if err != nil {
		return err
	}
	switch turn.State {
	case store.TurnDone:
		return o.report(worker, store.WorkerDone, outcome.Text)
	case store.TurnFailed:
		return o.report(worker, store.WorkerFailed, outcome.Fault+"\n\n"+outcome.Text)
	case store.TurnInterrupted:
		why := i18n.T("Omacrew closed before it had finished. A Message makes it go on.")
		return o.report(worker, store.WorkerFailed, why+"\n\n"+outcome.Text)
	case store.TurnStopped:
		return o.report(worker, store.WorkerStopped, outcome.Text)
	case store.TurnRunning: // the store has refused its end so far, and this is called again once it has taken it
	}
	return nil
}

// Stopping reports a Worker that is stopped before it has finished. One that is stopped with its parent has been marked
// already, and reports nothing.
func (o *Results) Stopping(r *crew.Runner, how crew.Stop) error {
	worker, isWorker, err := o.config.Store.AsWorker(r.Thread().Bot)
	if !isWorker {
		return err
	}
	if worker.State == store.WorkerWorking && how.Subtree {
		return o.report(worker, store.WorkerStopped, how.Notice)
	}
	o.release(worker)
	return nil
}

// Stopped settles the files of a Worker, which a Pause would otherwise leave in use.
func (o *Results) Stopped(thread store.Thread) {
	o.config.Crew.Post(thread.ID, func(r *crew.Runner) error {
		worker, isWorker, err := o.config.Store.AsWorker(thread.Bot)
		if !isWorker || worker.State == store.WorkerWorking {
			return err
		}
		return o.settleFiles(r)
	})
}

// settleFiles delivers, keeps or removes the Checkout that a Worker at rest has worked in.
func (o *Results) settleFiles(r *crew.Runner) error {
	thread, err := o.config.Store.Thread(r.Thread().ID)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	}
	checkouts := o.config.Workspace.Checkouts
	if err != nil || !checkouts.Holds(thread.Folder) || !r.CloseIfResting() {
		return err
	}
	_, err = checkouts.Settle(thread.Folder, thread.ID)
	return err
}

func (o *Results) report(worker store.Worker, state store.WorkerState, words string) error {
	checkout, err := o.config.Store.Checkout(worker.Worktree)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return err
	}
	err = o.config.Store.Report(worker, state, resultText(worker, state, checkout, words))
	if errors.Is(err, store.ErrNotFound) { // it has reported already, or has been deleted
		return nil
	}
	if err != nil {
		return err
	}
	o.release(worker)
	o.config.Crew.Queued(worker.ParentThread)
	return nil
}

func resultText(worker store.Worker, state store.WorkerState, checkout store.Checkout, words string) string {
	var text string
	switch state {
	case store.WorkerDone:
		text = i18n.Sprintf("Finished: %s", worker.Task)
	case store.WorkerFailed:
		text = i18n.Sprintf("Failed: %s", worker.Task)
	case store.WorkerStopped, store.WorkerWorking:
		text = i18n.Sprintf("Stopped: %s", worker.Task)
	}
	switch {
	case checkout.Path == "" || checkout.State == store.CheckoutAbsent:
	case checkout.BranchWithWork() != "":
		text += "\n" + i18n.Sprintf(
			"Its work is on the branch %s, checked out in %s.",
			checkout.BranchWithWork(),
			checkout.Path,
		)
	default:
		text += "\n" + i18n.Sprintf("Whatever it has changed is kept in %s.", checkout.Path)
	}
	if len(checkout.Unfilled) > 0 {
		text += "\n" + i18n.Sprintf("It lacked these submodules, which the repository has not fetched: %s",
			strings.Join(checkout.Unfilled, ", "))
	}
	words = strings.TrimSpace(words)
	if len(words) > MaxMailLength {
		words = "…" + strings.ToValidUTF8(words[len(words)-MaxMailLength:], "")
	}
	return text + "\n\n" + cmp.Or(words, i18n.T("It said nothing."))
}

// release frees a Worker's Screen in the background, since that may take a moment.
func (o *Results) release(worker store.Worker) {
	o.releasing.Go(func() { o.config.Bots.Release(worker.Bot) })
	o.config.Bus.Announce(bus.Event{Kind: bus.BotChanged, Bot: worker.Bot})
	o.config.announceTeam()
}
