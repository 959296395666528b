// Package schedule gives Bots Messages at set times. All that it knows is in the store: it looks there when its one
// alarm rings or a change is announced, does what is due, and sets the alarm again.
package schedule

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"omacrew/agents/access"
	"omacrew/agents/alarm"
	"omacrew/agents/crew"
	"omacrew/agents/inbox"
	"omacrew/agents/launch"
	"omacrew/agents/workspace"
	"omacrew/store"
	"omacrew/store/bus"
)

// Config is what a Service is made from.
type Config struct {
	Store     Store
	Bus       *bus.Bus
	Crew      *crew.Crew
	Workspace *workspace.Service
	// Threads removes those of old runs.
	Threads interface{ DropThread(id string) error }
	// Inbox gets the Handlers for the approval of what Bots have scheduled.
	Inbox *inbox.Inbox
	// Launcher says how a Bot's check commands run, and Boxes which folders it may have watched.
	Launcher *launch.Launcher
	Boxes    *access.Boxes
	// Clock is nil for the real one. The Service closes it.
	Clock alarm.Clock
	// CheckTimeout is how long a check may take. Zero means 30 s.
	CheckTimeout time.Duration
}

// Service is safe for concurrent use. Its methods may wait for the disk, so the GTK thread calls only Now.
type Service struct {
	config  Config
	store   Store
	crew    *crew.Crew
	nudges  chan struct{}
	folders folderMemory
	history *history
	end     context.CancelFunc
	running sync.WaitGroup

	// mu makes reading and changing Schedules and Runs one step.
	mu sync.Mutex
	// launches has the means to cancel each due Run whose start is under way.
	launches map[int64]context.CancelFunc
	// nextCatchUp is the earliest that another late Run may start.
	nextCatchUp time.Time
}

// Start begins to run Schedules, first catching up on those that came due meanwhile.
func Start(config Config) (*Service, error) {
	if config.Clock == nil {
		ringing, err := alarm.New()
		if err != nil {
			return nil, err
		}
		config.Clock = ringing
	}
	s := &Service{
		config:   config,
		store:    config.Store,
		crew:     config.Crew,
		nudges:   make(chan struct{}, 1),
		launches: map[int64]context.CancelFunc{},
	}
	life, end := context.WithCancel(context.Background())
	s.end = end
	config.Inbox.Handle(store.Check, s.decide)
	config.Inbox.Handle(store.Pace, s.decidePace)
	s.history = newHistory(config)
	s.running.Go(func() { s.history.follow(life) })
	s.running.Go(func() { s.follow(life) })
	s.running.Go(func() {
		for config.Clock.Wait() {
			s.nudge()
		}
	})
	return s, nil
}

// Close ends the checks in progress, whose Runs stay due. It comes before the Crew closes.
func (s *Service) Close() {
	s.end()
	s.config.Clock.Close()
	s.running.Wait()
}

// Now is the time that Schedules go by.
func (s *Service) Now() time.Time { return s.config.Clock.Now() }

func (s *Service) nudge() {
	select {
	case s.nudges <- struct{}{}:
	default:
	}
}

func (s *Service) announce() { s.config.Bus.Announce(bus.Event{Kind: bus.SchedulesChanged}) }

func (s *Service) follow(life context.Context) {
	changes := s.config.Bus.Subscribe(
		bus.PauseChanged, bus.BotChanged, bus.ThreadChanged, bus.RequestsChanged, bus.TeamChanged,
	)
	defer changes.Close()
	var threads map[string]bool
	for look := true; ; {
		if look {
			threads = s.look(life)
		}
		select {
		case <-life.Done():
			return
		case <-s.nudges:
			look = true
		case <-changes.Ready():
			look = false
		}
		for _, change := range changes.Take() {
			switch change.Kind {
			case bus.Lagged, bus.PauseChanged, bus.BotChanged:
				look = true
			case bus.ThreadChanged, bus.RequestsChanged:
				look = look || threads[change.Thread]
			case bus.TeamChanged:
				look = look || len(threads) > 0
			default:
			}
		}
	}
}

// trouble logs an error, unless it only says that something has been deleted or has moved on meanwhile.
func trouble(err error, schedule int64) bool {
	if err == nil || errors.Is(err, store.ErrNotFound) {
		return false
	}
	slog.Error("could not run a Schedule", "schedule", schedule, "error", err)
	return true
}
