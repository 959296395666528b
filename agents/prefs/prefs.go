// Package prefs changes the app's settings, and passes them to the parts that follow them.
package prefs

import (
	"errors"
	"slices"
	"sync"

	"omacrew/agents/grant"
	"omacrew/resources/userpath"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/store/setting"
)

// Store is where the settings are kept.
type Store interface {
	Settings() (store.Settings, error)
	SetSettings(store.Settings) error
}

// Service is safe for concurrent use. Its methods wait for the disk.
type Service struct {
	store Store
	bus   *bus.Bus

	// mu makes reading, changing, storing and applying the settings one step.
	mu        sync.Mutex
	followers []func(store.Settings) error
}

// New returns a Service that nothing follows yet.
func New(database Store, events *bus.Bus) *Service { return &Service{store: database, bus: events} }

// Follow calls apply with the settings now, and after each change. Apply must not edit them.
func (s *Service) Follow(apply func(store.Settings) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	settings, err := s.store.Settings()
	if err != nil {
		return err
	}
	s.followers = append(s.followers, apply)
	return apply(settings)
}

// EditSettings applies edit to the settings and stores the result. A project root that it adds must exist.
func (s *Service) EditSettings(actor grant.Actor, edit func(*store.Settings)) (store.Settings, error) {
	return s.change(actor, func(settings *store.Settings) error {
		edit(settings)
		return nil
	})
}

// Apply is [Service.EditSettings] for a change that has come as data.
func (s *Service) Apply(actor grant.Actor, edit setting.Edit) (store.Settings, error) {
	return s.change(actor, func(settings *store.Settings) error { return edit.ApplyTo(&settings.Values) })
}

func (s *Service) change(actor grant.Actor, edit func(*store.Settings) error) (store.Settings, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before, err := s.store.Settings()
	if err != nil {
		return before, err
	}
	after := before
	after.ProjectRoots = slices.Clone(before.ProjectRoots)
	if err := edit(&after); err != nil {
		return before, err
	}
	widens := setting.Grants(before.Values, after.Values) || after.CapLifted != before.CapLifted
	if err := actor.MayGrantIf(widens); err != nil {
		return before, err
	}
	if err := after.Check(); err != nil {
		return before, err
	}
	after.ProjectRoots, err = tidyRoots(after.ProjectRoots, before.ProjectRoots)
	if err != nil {
		return before, err
	}
	if after.DailyCost != before.DailyCost || after.DailyTokens != before.DailyTokens ||
		after.DailyTurns != before.DailyTurns {
		after.CapLifted = "" // a new cap holds at once
	}
	if err := s.store.SetSettings(after); err != nil {
		return before, err
	}
	for _, apply := range s.followers {
		err = errors.Join(err, apply(after))
	}
	s.bus.Announce(bus.Event{Kind: bus.SettingsChanged})
	return after, err
}

// tidyRoots lists each root once. It checks only the new ones, since the disk of an earlier one may be away.
func tidyRoots(roots, earlier []string) ([]string, error) {
	tidy := []string{}
	seen := map[string]bool{}
	for _, root := range roots {
		if !slices.Contains(earlier, root) {
			var err error
			root, err = userpath.Folder(root)
			if err != nil {
				return nil, err
			}
		}
		if path := userpath.ExpandHome(root); !seen[path] {
			seen[path] = true
			tidy = append(tidy, root)
		}
	}
	return tidy, nil
}
