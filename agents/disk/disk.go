// Package disk says what Omacrew's files take, and clears those that the person can do without.
package disk

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/resources/folder"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// Config is what a Service is made from.
type Config struct {
	Store     interface{ ClearReplays() error }
	Snapshots interface{ Clear() error }
	Bus       *bus.Bus
	// Data and State are the app's two folders.
	Data, State string
}

// Service is safe for concurrent use. Its methods wait for the disk, which may take seconds.
type Service struct{ config Config }

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// Use is one kind of file.
type Use struct {
	// Name is for the command line. Hint says what it is, or how to make it smaller.
	Name, Title, Hint string
	// Loss says what clearing it takes away, and is empty if it cannot be cleared here.
	Loss string
	Size int64

	paths []string
}

const (
	replays     = "replays"
	snapshots   = "changes"
	pluginFiles = "plugin-files"
)

func (s *Service) kinds() []Use {
	in := func(dir string, names ...string) (paths []string) {
		for _, name := range names {
			paths = append(paths, filepath.Join(dir, name))
		}
		return paths
	}
	data := func(names ...string) []string { return in(s.config.Data, names...) }
	return []Use{
		{
			Name:  "threads",
			Title: i18n.T("Threads"),
			Hint:  i18n.T("With their attachments. Delete Threads to free this."),
			paths: data(store.DatabaseName, store.DatabaseName+"-wal", store.AttachmentsName),
		},
		{
			Name:  replays,
			Title: i18n.T("Replays"),
			Hint:  i18n.T("With the pictures that tools returned"),
			Loss:  i18n.T("Threads keep their text, but lose their replays and the pictures that tools returned."),
			paths: data(store.ReplaysName),
		},
		{
			Name:  "workspace",
			Title: i18n.T("Shared Workspace"),
			Hint:  i18n.T("The files that Bots have made"),
			paths: data(store.WorkspaceName + "/"),
		},
		{
			Name:  snapshots,
			Title: i18n.T("Changes"),
			Hint:  i18n.T("What files held before and after each Turn, for 14 days and up to 2 GB"),
			Loss: i18n.T(
				"You can no longer review, undo or redo what Turns have changed so far. Your files stay as they are.",
			),
			paths: data(store.ChangesName),
		},
		{
			Name:  "homes",
			Title: i18n.T("Bots’ Homes"),
			Hint:  i18n.T("Their caches, Native Sessions and own logins. Each goes with its Bot."),
			paths: data(store.HomesName, store.SessionsName),
		},
		{
			Name:  "checkouts",
			Title: i18n.T("Workers’ Files"),
			Hint:  i18n.T("Discard them on the Team page"),
			paths: data(store.CheckoutsName),
		},
		{
			Name:  "copies",
			Title: i18n.T("Safety Copies"),
			Hint:  i18n.T("Of the database for seven days, and from before upgrades and restores"),
			Loss: i18n.T(
				"You can no longer go back to the last days, or to what an upgrade or a restore has replaced.",
			),
			paths: data(store.CopiesName),
		},
		{
			Name:  pluginFiles,
			Title: i18n.T("Files from Plugins"),
			Loss:  i18n.T("Bots can no longer open the files that Plugins have returned to them."),
			paths: in(s.config.State, pluginFiles),
		},
		{
			Name:  "programs",
			Title: i18n.T("Agents, Skills and Browser"),
			Hint:  i18n.T("What Omacrew has installed, and the browser’s profile"),
			paths: data("agents", store.SkillsName, store.SignInsName, "computer"),
		},
	}
}

// Uses measures each kind.
func (s *Service) Uses() []Use {
	uses := s.kinds()
	for i := range uses {
		uses[i].Size = folder.Size(uses[i].paths...)
	}
	return uses
}

// Clear deletes the files of the kind with that name.
func (s *Service) Clear(typed string) error {
	uses := slices.DeleteFunc(s.kinds(), func(use Use) bool { return use.Loss == "" })
	var names []string
	for _, use := range uses {
		if strings.EqualFold(use.Name, strings.TrimSpace(typed)) {
			return s.clear(use)
		}
		names = append(names, use.Name)
	}
	return i18n.Errorf("“%s” cannot be cleared. These can: %s", typed, strings.Join(names, ", "))
}

func (s *Service) clear(use Use) error {
	if use.Name == replays {
		defer s.config.Bus.Announce(bus.Event{Kind: bus.Lagged}) // any Entry may have changed
		return s.config.Store.ClearReplays()
	}
	if use.Name == snapshots {
		return s.config.Snapshots.Clear()
	}
	// A running Bot has its folder of files from Plugins mounted, and would not see a new one in its place.
	return empty(use.paths[0], use.Name == pluginFiles)
}

// empty deletes what is in a folder. With keepFolders, those directly in it are only emptied.
func empty(dir string, keepFolders bool) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if keepFolders && entry.IsDir() {
			err = errors.Join(err, empty(path, false))
		} else {
			err = errors.Join(err, folder.Remove(path))
		}
	}
	return err
}
