// Package accounts connects the person's accounts at outside services, and keeps their tokens fresh.
package accounts

import (
	"context"
	"errors"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents/crew"
	"omacrew/agents/plugins/secrets"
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
}

// Server is a remote MCP server that the person has added.
type Server struct{ ID, Name, URL string }

// Keeper is safe for concurrent use.
type Keeper struct{}

// Open reads no secret and waits for no network.
func Open(Config) (*Keeper, error) { return &Keeper{}, nil }

// Close ends any sign-in in progress.
func (k *Keeper) Close() {}

// Endpoint is the MCP server of a service, for one account.
type Endpoint struct {
	// ID stays the same for as long as the account has the service. Name begins the names of its tools.
	ID, Name, URL string
	// Description tells the model which account it is.
	Description string
	Account     string
}

// Endpoints never waits.
func (k *Keeper) Endpoints() []Endpoint { return nil }

// Tool is the request tool of a REST service.
type Tool struct {
	*mcp.Tool
	Call mcp.ToolHandler
}

// Tools never waits.
func (k *Keeper) Tools() []Tool { return nil }

// OfServer is the id of the account that the person has signed in to for a [Server], or "". It never waits.
func (k *Keeper) OfServer(id string) string { return "" }

// ForgetServer removes that account, if there is one.
func (k *Keeper) ForgetServer(ctx context.Context, id string) error { return nil }

// Authorizing adds an account's token to requests, and refreshes it when it has expired or is refused. If that fails
// for good, it raises a Request and returns an error that matches [ErrSignedOut].
func (k *Keeper) Authorizing(account string, next http.RoundTripper) http.RoundTripper { return next }

// Hide masks the tokens of an account that are in memory. It never waits.
func (k *Keeper) Hide(account, text string) string { return text }

// ErrSignedOut says that the person has to sign in again.
var ErrSignedOut = errors.New("the account is signed out")

// Decide takes the person's decision on a Request of the kind [store.SignedOut], and closes it.
func (k *Keeper) Decide(request store.Request, approved bool) error { return nil }
