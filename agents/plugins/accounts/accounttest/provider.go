// Package accounttest stands in for a provider on loopback: its authorization server, an MCP server and a REST API.
package accounttest

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The client that the person is taken to have registered. Every secret of a Provider begins with Secret.
const (
	Secret       = "s3cret"
	ClientID     = "own-client"
	ClientSecret = Secret + "-of-client"
)

// Provider rotates refresh tokens, and takes the reuse of one for theft.
type Provider struct {
	URL string

	mu       sync.Mutex
	state    State
	serial   int
	clients  map[string]client
	codes    map[string]url.Values
	access   map[string]string // the user of each
	renewals map[string]string
	// renewalOf has the refresh token that came with each access token.
	renewalOf map[string]string
}

// State is what a test sets and reads.
type State struct {
	// User is who consents, unless Deny is set.
	User string
	Deny bool
	// Plain means that it takes JSON at the token endpoint, and knows no PKCE.
	Plain          bool
	NoRegistration bool
	// NoRevocation leaves that endpoint out of the metadata, and RevokeAt, if set, names another in its place.
	NoRevocation bool
	RevokeAt     string
	// Resource and Issuer, if set, take the place of the true ones in the metadata and in the redirect.
	Resource, Issuer string
	// Outage is the status with which the endpoints for tokens fail. BeforeToken runs as a request for one arrives.
	Outage      int
	BeforeToken func()

	Consents  []url.Values
	Refreshes int
}

// New serves until the test ends. The MCP server is at /mcp, and /api echoes requests.
func New(t testing.TB) *Provider {
	p := &Provider{
		state: State{User: "ada@example.org"}, clients: map[string]client{ClientID: {secret: ClientSecret}},
		codes: map[string]url.Values{}, access: map[string]string{}, renewals: map[string]string{},
		renewalOf: map[string]string{},
	}
	tools := mcp.NewServer(&mcp.Implementation{Name: "stand-in"}, nil)
	tools.AddTool(
		&mcp.Tool{Name: "greet", InputSchema: json.RawMessage(`{"type":"object"}`)},
		func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "Hello"}}}, nil
		},
	)
	mux := http.NewServeMux()
	mux.Handle(
		"/mcp",
		p.guard(
			mcp.NewStreamableHTTPHandler(
				func(*http.Request) *mcp.Server { return tools },
				&mcp.StreamableHTTPOptions{Stateless: true},
			).ServeHTTP,
		),
	)
	mux.Handle("/me", p.guard(func(w http.ResponseWriter, r *http.Request) {
		answer(w, http.StatusOK, `{"user":{"id":%q,"email":%[1]q}}`, p.userOf(r))
	}))
	mux.Handle("/api/", p.guard(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(w, p.userOf(r), r.Method, r.RequestURI, string(body), r.Header.Get("Authorization"))
	}))
	p.handleAuthorization(mux)
	p.handleRevocation(mux)
	server := httptest.NewUnstartedServer(mux)
	p.URL = "http://" + server.Listener.Addr().String()
	server.Start()
	t.Cleanup(server.Close)
	return p
}

// Change alters the State.
func (p *Provider) Change(change func(*State)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.state)
}

// State is a copy.
func (p *Provider) State() State {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.state
}

// Issue makes a token to paste.
func (p *Provider) Issue() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	token := p.secret("pasted")
	p.access[token] = p.state.User
	return token
}

// Expire ends all access tokens.
func (p *Provider) Expire() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.access)
}

// Revoke ends all tokens.
func (p *Provider) Revoke() {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(p.access)
	clear(p.renewals)
}

func (p *Provider) secret(kind string) string {
	p.serial++
	return fmt.Sprintf("%s-%s-%d-", Secret, kind, p.serial)
}

func (p *Provider) userOf(r *http.Request) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.access[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")]
}

func (p *Provider) guard(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if p.userOf(r) != "" {
			next(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", fmt.Sprintf(`Bearer resource_metadata="%s/about", scope="tools"`, p.URL))
		w.WriteHeader(http.StatusUnauthorized)
	}
}

func answer(w http.ResponseWriter, status int, format string, args ...any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprintf(w, format, args...)
}

// Visit is the person's browser: it follows redirects, and fails unless the last page is a good one.
func Visit(address string) error {
	response, err := (&http.Client{Transport: &http.Transport{DisableKeepAlives: true}}).Get(address)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if page, _ := io.ReadAll(response.Body); response.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: %s", response.Status, page)
	}
	return nil
}
