package budget

import (
	"sync"

	"omacrew/agents/crew"
	"omacrew/agents/inbox"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Stalls is the [crew.Observer] that tells the person of a Turn that makes no progress. The Turn runs on meanwhile,
// since a long build looks the same, and the Request goes when it gets further.
type Stalls struct {
	crew.Indifferent
	config Config
	// told has the Threads whose present stall the person has been told of.
	told sync.Map
}

// NewStalls returns a Stalls, which handles the Requests that it raises.
func NewStalls(config Config) *Stalls {
	config.Inbox.Handle(store.Stall, func(request store.Request, response inbox.Response) error {
		if response.Accepted {
			return config.Inbox.Withdraw(request)
		}
		return config.Crew.StopThread(request.Thread)
	})
	return &Stalls{config: config}
}

// Stalled reports an unattended Turn once at the limit, and any Turn at once when other work waits for it.
func (s *Stalls) Stalled(r *crew.Runner, stall crew.Stall) error {
	thread := r.Thread()
	consequence := i18n.T("No place is left for another Agent, so other work waits until this Turn ends.")
	if !stall.BlocksOthers {
		due, err := s.isDue(r, stall)
		if !due {
			return err
		}
		consequence = i18n.T("It keeps running until you stop it.")
	}
	spent, err := s.config.spentIn(r)
	if err != nil {
		return err
	}
	if err := s.config.Inbox.WithdrawAll(thread.ID, store.Stall); err != nil {
		return err
	}
	what := i18n.Plural(
		"This Turn has been silent for %d minute.",
		"This Turn has been silent for %d minutes.",
		stall.Minutes,
	)
	if stall.Call.Name != "" {
		what = i18n.Plural("This Turn has been in one tool call for %d minute.",
			"This Turn has been in one tool call for %d minutes.", stall.Minutes)
	}
	s.told.Store(thread.ID, true)
	_, err = s.config.Inbox.Raise(store.Request{
		Thread:  thread.ID,
		Bot:     thread.Bot,
		Kind:    store.Stall,
		Summary: sentences(what, i18n.T("Let it go on?")),
		Details: sentences(spent.Sentence(), consequence),
		Command: stall.Call.String(),
	})
	return err
}

func (s *Stalls) isDue(r *crew.Runner, stall crew.Stall) (bool, error) {
	if _, told := s.told.Load(r.Thread().ID); told || r.Attended() {
		return false, nil
	}
	settings, err := s.config.Store.Settings()
	if err != nil || settings.SilentMinutes == 0 || stall.Minutes < settings.SilentMinutes {
		return false, err
	}
	waitsForPerson, err := s.config.Inbox.Asks(r.Thread().ID, store.HostCall, store.Reminder)
	return err == nil && !waitsForPerson, err
}

// Recovered withdraws the Thread's Request.
func (s *Stalls) Recovered(r *crew.Runner) error {
	if _, told := s.told.LoadAndDelete(r.Thread().ID); !told {
		return nil
	}
	return s.config.Inbox.WithdrawAll(r.Thread().ID, store.Stall)
}
