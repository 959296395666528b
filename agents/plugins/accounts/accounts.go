// Package accounts connects the person's accounts at outside services, and keeps their tokens fresh.
package accounts

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"omacrew/agents/crew"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/agents/plugins/secrets"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Config is what a Keeper is made from.
type Config struct {
	Store *store.Store
	Vault *secrets.Vault
	// Announce tells the views of crew.PluginsChanged and crew.RequestsChanged. It never waits.
	Announce func(crew.Change)
	// Changed is called, with no lock held, when an account has come, gone or been signed in to again. It is not
	// called by Open or ForgetServer.
	Changed func()
	// Server finds a remote MCP server that the person has added, by its name or id.
	Server func(ctx context.Context, nameOrID string) (Server, error)
	// Browse opens an address in the person's browser.
	Browse func(address string) error
	// Providers and Now, if set, take the place of [providers.Table] and of the clock by which tokens expire.
	Providers []providers.Provider
	Now       func() time.Time
}

// Server is a remote MCP server that the person has added.
type Server struct{ ID, Name, URL string }

// Keeper is safe for concurrent use.
type Keeper struct {
	config Config
	web    *http.Transport
	// life bounds sign-ins, and afterlife the refreshes, which get a moment more to store their tokens.
	life, afterlife context.Context //nolint:containedctx // they bound work that outlasts its caller
	end             context.CancelCauseFunc
	endAfterlife    context.CancelFunc
	running         sync.WaitGroup
	editing         sync.Mutex // makes a change to the store and to accounts one step. The keyring is not asked under it

	mu       sync.Mutex
	accounts []held
	browsing *browsing
	closed   bool
}

// held is an account with its present sign-in.
type held struct {
	Account
	session *session
}

// ErrSignedOut says that the person has to sign in again. It is for matching, and its own text is never shown.
var ErrSignedOut = errors.New("signed out")

// closingGrace is how long Close waits for a refresh, whose rotated token would be lost.
const closingGrace = 5 * time.Second

// Open reads no secret and waits for no network.
func Open(config Config) (*Keeper, error) {
	rows, err := config.Store.Accounts()
	if err != nil {
		return nil, err
	}
	if config.Providers == nil {
		config.Providers = providers.Table()
	}
	if config.Now == nil {
		config.Now = time.Now
	}
	k := &Keeper{config: config, web: http.DefaultTransport.(*http.Transport).Clone()}
	k.life, k.end = context.WithCancelCause(context.Background())
	k.afterlife, k.endAfterlife = context.WithCancel(context.Background())
	for _, row := range rows {
		k.accounts = append(k.accounts, held{Account{row}, newSession(row.Secrets)})
	}
	return k, nil
}

// Close ends any sign-in in progress.
func (k *Keeper) Close() {
	k.mu.Lock()
	k.closed = true
	k.mu.Unlock()
	k.end(i18n.Errorf("Omacrew was closed before the sign-in had finished."))
	grace := time.AfterFunc(closingGrace, k.endAfterlife)
	k.running.Wait()
	grace.Stop()
	k.endAfterlife()
	k.web.CloseIdleConnections()
}

// enter counts work that Close waits for. Unless it fails, running.Done must follow.
func (k *Keeper) enter() error {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.closed {
		return i18n.Errorf("Omacrew is closing.")
	}
	k.running.Add(1)
	return nil
}

// Providers is the table, which must not be changed.
func (k *Keeper) Providers() []providers.Provider { return k.config.Providers }

// Where tells the person where tokens are kept.
func (k *Keeper) Where(ctx context.Context) string { return k.config.Vault.Where(ctx) }

func (k *Keeper) announce() {
	k.config.Announce(crew.Change{Kind: crew.PluginsChanged})
	k.config.Announce(crew.Change{Kind: crew.RequestsChanged})
}
