// Package integration puts Omacrew into the person's keys, launcher, bar and login, on request, and takes it out
// again. The files are the only record of what is on.
package integration

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"omacrew/agents/grant"
	"omacrew/computer/host/session"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// The names of the parts.
const (
	Keys    = "keys"
	Walker  = "walker"
	Entries = "entries"
	Bar     = "bar"
	Login   = "login"
)

// Store is what a [Service] needs of the app's data.
type Store interface {
	BotSummaries() ([]store.BotSummary, error)
	Search(query string, limit int) ([]store.Hit, error)
	// Schedules lists those of a Bot, or of all Bots for "".
	Schedules(bot string) ([]store.Schedule, error)
	Settings() (store.Settings, error)
}

// Prefs changes the settings.
type Prefs interface {
	EditSettings(grant.Actor, func(*store.Settings)) (store.Settings, error)
}

// Config is what a [Service] works with.
type Config struct {
	Store   Store
	Prefs   Prefs
	Bus     *bus.Bus
	Session session.Finder
	// App and Control are the full paths of omacrew and omacrewctl.
	App, Control string
	// Home is OMACREW_HOME as an absolute path, if that is set, and Data is the data folder.
	Home, Data string
	// Icon returns a Bot's avatar as a PNG.
	Icon func(store.Bot) ([]byte, error)
}

// State describes a part.
type State struct {
	Name, Summary string
	On            bool
	// Available means that the program that the part is for is installed.
	Available bool
	// Suits means that the part is added when the person names none.
	Suits bool
	// Path is its main file or folder.
	Path string
	// Note tells the person what is left for them to do after a change, such as restarting Walker.
	Note string
}

// part is one addition to the desktop. Adding it twice, or removing it when it is not there, does no harm.
type part interface {
	state() State
	add(context.Context) (note string, err error)
	remove(context.Context) (note string, err error)
}

// Service adds and removes the parts, and keeps the Bots' entries in step.
type Service struct {
	config Config
	// changing is held while files are written.
	changing sync.Mutex
	cancel   context.CancelFunc
	follower sync.WaitGroup
}

// Start returns a Service that follows the Bots until it is closed. It writes only to parts that are on.
func Start(config Config) *Service {
	ctx, cancel := context.WithCancel(context.Background())
	s := &Service{config: config, cancel: cancel}
	botsChanged := config.Bus.Subscribe(bus.BotChanged)
	s.follower.Go(func() {
		defer botsChanged.Close()
		s.yieldKeys(ctx)
		s.followBots(ctx, botsChanged)
	})
	return s
}

// Close stops following the Bots. The parts stay in place.
func (s *Service) Close() {
	s.cancel()
	s.follower.Wait()
}

func (s *Service) desktop() desktop { return desktop{Config: s.config, host: s.config.Session()} }

func (s *Service) parts() []part {
	d := s.desktop()
	return []part{keys{d}, walker{d}, entries{d}, bar{d}, login{d}}
}

// List describes all parts.
func (s *Service) List() (states []State) {
	for _, p := range s.parts() {
		states = append(states, p.state())
	}
	return states
}

// Add adds the named parts, or else those that suit this desktop, and describes them. A part that fails does not
// hold up the others.
func (s *Service) Add(ctx context.Context, actor grant.Actor, names ...string) ([]State, error) {
	if err := actor.MayGrant(); err != nil {
		return nil, err
	}
	return s.change(ctx, names, part.add, func(state State) bool { return state.Suits })
}

// Remove is the reverse of [Service.Add]. With no names it removes all.
func (s *Service) Remove(ctx context.Context, names ...string) ([]State, error) {
	return s.change(ctx, names, part.remove, func(State) bool { return true })
}

// change applies a change to the parts whose names were typed. With no names, byDefault picks the parts.
func (s *Service) change(
	ctx context.Context,
	typed []string,
	apply func(part, context.Context) (string, error),
	byDefault func(State) bool,
) ([]State, error) {
	known := []string{Keys, Walker, Entries, Bar, Login}
	names := make([]string, len(typed))
	for i, name := range typed {
		names[i] = strings.ToLower(strings.TrimSpace(name))
		if !slices.Contains(known, names[i]) {
			return nil, i18n.Errorf("There is no part “%s”. The parts are: %s", name, strings.Join(known, ", "))
		}
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	defer s.config.Bus.Announce(bus.Event{Kind: bus.SettingsChanged})
	var states []State
	var errs []error
	for _, p := range s.parts() {
		before := p.state()
		wanted := slices.Contains(names, before.Name) || len(names) == 0 && byDefault(before)
		if !wanted {
			continue
		}
		note, err := apply(p, ctx)
		errs = append(errs, err)
		after := p.state()
		after.Note = note
		states = append(states, after)
	}
	return states, errors.Join(errs...)
}
