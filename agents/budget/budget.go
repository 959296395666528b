// Package budget keeps Bots from spending without end. It holds unattended work back at the daily cap, asks the person
// about a Turn that loops or stalls, and lets a Thread go on, or leave its stand-in, when a usage limit is lifted.
package budget

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"omacrew/agents/alarm"
	"omacrew/agents/crew"
	"omacrew/agents/inbox"
	"omacrew/agents/prefs"
	"omacrew/store"
	"omacrew/store/bus"
)

// Config is what the types of this package are made from. Only a Budget needs Prefs and what follows Inbox.
type Config struct {
	Store Store
	Bus   *bus.Bus
	Crew  *crew.Crew
	Prefs *prefs.Service
	// Inbox gets the Handlers for their Requests.
	Inbox *inbox.Inbox
	// Clock is nil for the real one. The Budget closes it.
	Clock alarm.Clock
	// ResetMargin is how long after a usage limit's reset a Bot carries on, since clocks differ. Zero means a minute.
	ResetMargin time.Duration
}

// Budget is a [crew.Observer], and is safe for concurrent use. Its methods wait for the disk.
type Budget struct {
	crew.Indifferent
	config  Config
	store   Store
	end     context.CancelFunc
	running sync.WaitGroup

	// mu makes looking at a limit and acting on it one step.
	mu sync.Mutex
	// capAsked means that the daily cap's Request has been raised, and no response has come.
	capAsked bool
	// capDismissed is the day on which the person last dismissed that Request. They are not asked again on that day.
	capDismissed string
	// The alarm rings at the earlier of these: when the daily cap ends, and when the next usage limit is lifted.
	capEnds, nextReset time.Time
}

// Start sets the alarm for what the last run of the app was waiting for.
func Start(config Config) (*Budget, error) {
	config.ResetMargin = cmp.Or(config.ResetMargin, time.Minute)
	if config.Clock == nil {
		clock, err := alarm.New()
		if err != nil {
			return nil, err
		}
		config.Clock = clock
	}
	life, end := context.WithCancel(context.Background())
	b := &Budget{config: config, store: config.Store, end: end}
	config.Inbox.Handle(store.DailyCap, b.decideCap)
	requestsChanged := config.Bus.Subscribe(bus.RequestsChanged)
	b.running.Go(func() {
		defer requestsChanged.Close()
		for requestsChanged.Await(life) {
			logFailure(b.askAgainIfLost())
		}
	})
	b.running.Go(func() {
		for config.Clock.Wait() {
			logFailure(errors.Join(b.reviewCap(), b.reviewUsageLimits()))
		}
	})
	if err := config.Prefs.Follow(b.settingsChanged); err != nil {
		b.Close()
		return nil, err
	}
	logFailure(b.reviewUsageLimits()) // the app must start even on a full disk
	return b, nil
}

func (b *Budget) settingsChanged(store.Settings) error {
	logFailure(b.reviewCap()) // the settings are stored, whatever becomes of the work that waits
	return nil
}

// Close comes after the Crew has closed.
func (b *Budget) Close() {
	b.end()
	b.config.Clock.Close()
	b.running.Wait()
}

func logFailure(err error) {
	if err != nil {
		slog.Error("could not look at the limits on spending", "error", err)
	}
}

// setAlarm needs the lock.
func (b *Budget) setAlarm() {
	at := b.capEnds
	if at.IsZero() || !b.nextReset.IsZero() && b.nextReset.Before(at) {
		at = b.nextReset
	}
	_ = b.config.Clock.Set(at) // it fails only once the Budget is closed
}
