// Package workspace knows the folders that Threads work in: the Shared Workspace, the person's own, and the
// Workers' copies of repositories.
package workspace

import (
	"cmp"
	"context"
	"os"
	"time"

	"omacrew/agents"
	"omacrew/agents/access"
	"omacrew/agents/roster"
	"omacrew/agents/workspace/checkout"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
	"omacrew/resources/userpath"
	"omacrew/store"
	"omacrew/store/bus"
)

// Config is what a Service is made from.
type Config struct {
	Store  Store
	Bus    *bus.Bus
	Roster *roster.Roster
	Boxes  *access.Boxes
	// Shared is the Shared Workspace, and Checkouts the folder that holds those of Workers.
	Shared, Checkouts string
	// Env returns the environment for git. It may take seconds the first time.
	Env func() []string
}

// Service is safe for concurrent use. Its methods may wait for the disk or for git.
type Service struct {
	config    Config
	Checkouts *Checkouts
}

// New returns a Service, whose Checkouts the caller starts and closes.
func New(config Config) *Service { return &Service{config: config, Checkouts: newCheckouts(config)} }

// Shared is the Shared Workspace. It never waits.
func (s *Service) Shared() string { return s.config.Shared }

// DefaultFolder is where a Bot's new Threads work. It never waits.
func (s *Service) DefaultFolder(bot store.Bot) string { return cmp.Or(bot.Folder, s.config.Shared) }

// ResolveFolder is [userpath.Folder], but also takes a Shared Workspace that is not there. The next Turn creates it.
func (s *Service) ResolveFolder(typed string) (string, error) {
	if typed == s.config.Shared {
		return typed, nil
	}
	return userpath.Folder(typed)
}

// EnsureFolder creates the Shared Workspace or a Worker's copy of a repository, which are ours. It fails for a
// missing folder of the person's.
func (s *Service) EnsureFolder(folder string) error {
	if folder == s.config.Shared {
		return os.MkdirAll(folder, 0o700)
	}
	if err := s.Checkouts.ensure(folder); err != nil {
		return err
	}
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		summary := i18n.Sprintf("The folder %s is not there. Choose another for this Thread.", folder)
		return &agents.Failure{Summary: summary}
	}
	return nil
}

// Branch is the git branch that is checked out in a folder, or "" if there is none.
func (s *Service) Branch(ctx context.Context, folder string) string {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	top, isRepository := checkout.TopOf(folder)
	if !isRepository {
		return ""
	}
	git := checkout.Git{Env: s.config.Env}
	// No sandboxed Bot writes to a folder that is refused. And where there are no sandboxes, this one question is safe to
	// ask without: it runs nothing that a repository names.
	if s.config.Boxes.CheckFolder(store.Bot{}, top) == nil && sandbox.Check() == nil {
		git.Sandbox = func() (*sandbox.Box, error) { return s.config.Boxes.ForGit("", top) }
	}
	return git.Branch(ctx, folder)
}
