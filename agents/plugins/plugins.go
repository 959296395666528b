// Package plugins gives each Bot those of the person's MCP servers, Skills and accounts that were chosen for it.
//
// Agents see one server of ours on stdio, and we reach the real ones. So any transport works with any Agent, no secret
// enters an Agent's process, and a Turn starts on what each server offered last time without waiting for it.
package plugins

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"omacrew/agents/launch"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/secrets"
	"omacrew/agents/plugins/skills"
)

// Config is what a Service is made from.
type Config struct {
	Store Store
	Vault *secrets.Vault
	// Skills and Accounts are closed by their maker, after the Service.
	Skills   *skills.Library
	Accounts *accounts.Keeper
	// Env returns the environment that servers start from, and Workspace is the folder of one that is only checked.
	Env       func() []string
	Workspace string
	// Files has a folder for each Bot, named by its id, in which the files that tools return are kept for a while.
	Files string
	// Changed says that the list of servers, or the state of one, has. It must not wait.
	Changed func()
	Version string
	// StartTimeout is how long a server has to answer its first request. Zero means two minutes, as npx may download
	// it.
	StartTimeout time.Duration
	// StartFolder is where local servers start that name no folder. No Bot may write there. Empty means the root.
	StartFolder string
}

// Service is safe for concurrent use. Its methods may wait for the disk or the keyring, unless they say otherwise.
type Service struct {
	config   Config
	life     context.Context //nolint:containedctx // it bounds the checks that the Service starts by itself
	end      context.CancelFunc
	checks   sync.WaitGroup
	checking chan struct{} // a token for each check that runs
	editing  sync.Mutex    // makes a change to the servers one step
	saving   sync.Mutex    // keeps the stored catalogs in the order of those in memory
	files    fileFolder

	mu      sync.Mutex
	sources []*source
	closed  bool
}

// maxChecks keeps a long import from starting all its servers at once.
const maxChecks = 4

// Start reaches only the servers that have never been tried.
func Start(config Config) (*Service, error) {
	config.StartTimeout = cmp.Or(config.StartTimeout, 2*time.Minute)
	s := &Service{config: config, checking: make(chan struct{}, maxChecks), files: fileFolder{dir: config.Files}}
	for _, bot := range s.files.bots() {
		s.DropFiles(bot) // a restore or a crash may have left those of a Bot that is gone
	}
	s.files.prune()
	s.life, s.end = context.WithCancel(context.Background())
	return s, s.reload()
}

// Close ends the checks in progress. The Kits must have stopped serving.
func (s *Service) Close() {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	s.end()
	s.checks.Wait()
}

// AccountsChanged takes in the services that have come or gone, and tries again the servers that a sign-in may have
// mended.
func (s *Service) AccountsChanged() {
	s.editing.Lock()
	defer s.editing.Unlock()
	if err := s.reload(); err != nil {
		slog.Error("could not read the plugins", "error", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, source := range s.sources {
		if source.catalog.SignIn || source.catalog.Problem != "" && s.accountOf(source) != "" {
			s.check(source)
		}
	}
}

// Where tells the person where secrets are kept.
func (s *Service) Where(ctx context.Context) string { return s.config.Vault.Where(ctx) }

var _ launch.Kit = (*kit)(nil)
