// Package integration puts Omacrew into the person's launcher, bar and login, on request, and takes it out again.
// The files are the only record of what is on.
package integration

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"omacrew/agents/crew"
	"omacrew/computer/host/session"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// The names of the parts.
const (
	Walker  = "walker"
	Entries = "entries"
	Bar     = "bar"
	Login   = "login"
)

// Config is what a [Service] works with.
type Config struct {
	Crew    *crew.Crew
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
	// Available means that the program it is for is installed, and Suits that it is added when no part is named.
	Available, Suits bool
	// Path is its main file or folder.
	Path string
	// Note says what the change that was just made leaves for the person to do.
	Note string
}

// part can be added twice, and removed when it is not there.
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

// Start writes nothing unless the Bots' entries are on.
func Start(config Config) *Service {
	ctx, cancel := context.WithCancel(context.Background())
	s := &Service{config: config, cancel: cancel}
	changes := config.Crew.Subscribe()
	s.follower.Go(func() { s.followBots(ctx, changes) })
	return s
}

// Close leaves the parts in place.
func (s *Service) Close() {
	s.cancel()
	s.follower.Wait()
}

func (s *Service) desktop() desktop { return desktop{Config: s.config, host: s.config.Session()} }

func (s *Service) parts() []part {
	d := s.desktop()
	return []part{walker{d}, entries{d}, bar{d}, login{d}}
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
func (s *Service) Add(ctx context.Context, names ...string) ([]State, error) {
	return s.change(ctx, names, part.add, func(state State) bool { return state.Suits })
}

// Remove is the reverse of [Service.Add]. With no names it removes all.
func (s *Service) Remove(ctx context.Context, names ...string) ([]State, error) {
	return s.change(ctx, names, part.remove, func(State) bool { return true })
}

func (s *Service) change(ctx context.Context, typed []string, change func(part, context.Context) (string, error), unnamed func(State) bool) (states []State, failures error) {
	known := []string{Walker, Entries, Bar, Login}
	names := make([]string, len(typed))
	for i, name := range typed {
		if names[i] = strings.ToLower(strings.TrimSpace(name)); !slices.Contains(known, names[i]) {
			return nil, i18n.Errorf("There is no part “%s”. The parts are: %s", name, strings.Join(known, ", "))
		}
	}
	s.changing.Lock()
	defer s.changing.Unlock()
	defer s.config.Crew.Announce(crew.Change{Kind: crew.SettingsChanged})
	for _, p := range s.parts() {
		if before := p.state(); slices.Contains(names, before.Name) || len(names) == 0 && unnamed(before) {
			note, err := change(p, ctx)
			after := p.state()
			after.Note = note
			states, failures = append(states, after), errors.Join(failures, err)
		}
	}
	return states, failures
}
