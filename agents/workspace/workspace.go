// Package workspace knows the folders that Threads work in: the Shared Workspace, the person's own, and the
// Workers' copies of repositories.
package workspace

import (
	"cmp"
	"context"
	"omacrew/agents/workspace/paths"
	"os"
	"path/filepath"
	"strings"
	"sync"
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

// Origin is the person's own folder that one in a Checkout is a copy of. Any other folder is its own origin.
func (s *Service) Origin(folder string) string {
	copied, isCopy := s.Checkouts.Of(folder)
	if !isCopy {
		return folder
	}
	return filepath.Join(copied.Repository, strings.TrimPrefix(folder, copied.Path))
}

// ProjectName is the name of the repository that a folder belongs to, or else its own. The Shared Workspace has none.
func (s *Service) ProjectName(folder string) string {
	if folder == s.config.Shared {
		return ""
	}
	folder = s.Origin(folder)
	top, isRepository := checkout.TopOf(folder)
	if !isRepository || top == userpath.ExpandHome("~") { // a home that is a repository of dotfiles says nothing
		return filepath.Base(folder)
	}
	return filepath.Base(top)
}

// Paths lists those of some folders, as [paths.Read] does.
func (*Service) Paths(ctx context.Context, folders ...string) paths.Index {
	return paths.Read(ctx, folders...)
}

// Repository is one that git can be asked about without running anything that a Bot has put there.
type Repository struct {
	checkout.Git
	Top string
}

// RepositoryOf finds the one that a folder lies in. One around the person's whole home counts only for the home itself.
func (s *Service) RepositoryOf(folder string) (Repository, bool) {
	top, isRepository := checkout.TopOf(folder)
	if !isRepository {
		return Repository{}, false
	}
	found := Repository{Git: checkout.Git{Env: s.config.Env}, Top: top}
	if s.config.Boxes.IsPlanted(top) {
		return Repository{}, false
	}
	if s.config.Boxes.CheckFolder(store.Bot{}, top) != nil { // so no sandboxed Bot writes to it
		return found, top == folder
	}
	if copied, isCopy := s.Checkouts.Of(folder); isCopy {
		found.Git = s.Checkouts.gitFor(&copied)
	} else if sandbox.Check() == nil {
		found.Sandbox = sync.OnceValues(func() (*sandbox.Box, error) { return s.config.Boxes.ForGit("", top) })
	}
	return found, true
}

// Branch is the state of a folder's repository. It is the zero value if there is none.
type Branch struct {
	// Name is empty if no branch is checked out.
	Name string
	// Uncommitted counts files.
	Uncommitted int
	// CopyOf is the person's repository, if the folder lies in a Checkout.
	CopyOf string
}

// Branch reads that of a folder.
func (s *Service) Branch(ctx context.Context, folder string) Branch {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	repository, found := s.RepositoryOf(folder)
	if !found {
		return Branch{}
	}
	copied, _ := s.Checkouts.Of(folder)
	return Branch{
		CopyOf:      copied.Repository,
		Name:        repository.Branch(ctx, folder),
		Uncommitted: repository.Uncommitted(ctx, repository.Top),
	}
}
