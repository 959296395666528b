package terminal

import (
	"context"
	"errors"
	"log/slog"
	"sync"

	"omacrew/agents/crew"
	"omacrew/store"
)

// Returns is the [crew.Observer] that takes back a Thread whose time in a terminal was cut short, as by the end of the
// app. No Turn begins in it before it has what was said there.
type Returns struct {
	crew.Indifferent
	config  Config
	life    context.Context //nolint:containedctx // it bounds work that outlasts a call of the Runner
	end     context.CancelFunc
	working sync.WaitGroup
	// reading has the Threads that are being taken back.
	reading sync.Map
}

func newReturns(config Config) *Returns {
	r := &Returns{config: config}
	r.life, r.end = context.WithCancel(context.Background())
	return r
}

// Start takes back what the last run of the app left. It comes after the Crew has started.
func (t *Returns) Start() error {
	loans, err := t.config.Store.Loans()
	for _, loan := range loans {
		t.config.Crew.Post(loan.Thread, t.Resting)
	}
	return err
}

// Close waits until nothing is being read. What is unread then is left to the next run of the app.
func (t *Returns) Close() {
	t.end()
	t.working.Wait()
}

// MayRun implements [crew.Observer].
func (t *Returns) MayRun(r *crew.Runner) (bool, error) {
	loan, err := t.config.Store.Loan(r.Thread().ID)
	if errors.Is(err, store.ErrNotFound) {
		return true, nil
	}
	if err == nil {
		t.begin(r, loan)
	}
	return false, err
}

// Resting implements [crew.Observer].
func (t *Returns) Resting(r *crew.Runner) error {
	_, err := t.MayRun(r)
	return err
}

func (t *Returns) begin(r *crew.Runner, loan store.Loan) {
	if _, isReading := t.reading.LoadOrStore(loan.Thread, true); isReading {
		return
	}
	r.CloseIfResting() // which waits for a visit that is still ending
	aside, err := t.config.Launcher.Aside(loan.Thread)
	t.working.Go(func() {
		if err == nil {
			_, err = t.config.readBack(t.life, aside, loan)
		} else {
			err = t.config.giveUp(loan, err)
		}
		t.reading.Delete(loan.Thread)
		if err == nil {
			t.config.Crew.Queued(loan.Thread)
		} else if t.life.Err() == nil {
			slog.Error("could not take a Thread back from its terminal", "thread", loan.Thread, "error", err)
		}
	})
}
