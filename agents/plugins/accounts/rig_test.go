package accounts_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"omacrew/agents/grant/granttest"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/accounttest"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/agents/plugins/secrets"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/store/bus"
)

func TestMain(m *testing.M) { testbed.Main(m) }

type state = accounttest.State

type rig struct {
	accounts.Manager
	t        *testing.T
	provider *accounttest.Provider
	config   accounts.Config
	vault    string
	ahead    atomic.Int64 // of the true time
	news     *bus.Subscription
}

// AccountsChanged shows that the Keeper holds no lock when it calls its servers.
func (r *rig) AccountsChanged() { r.Endpoints() }

// Remote takes a name that is an address for a server's own.
func (r *rig) Remote(_ context.Context, name string) (accounts.Server, error) {
	address := r.provider.URL + "/mcp?key=" + accounttest.Secret
	if strings.Contains(name, ":") {
		address = name
	}
	return accounts.Server{ID: "mcp_1", Name: "Wiki", URL: address}, nil
}

func newRig(t *testing.T) *rig {
	dir, events := t.TempDir(), &bus.Bus{}
	database, err := store.Open(dir)
	r := &rig{
		t:        t,
		provider: accounttest.New(t),
		vault:    filepath.Join(t.TempDir(), "vault", "secrets.json"),
		news:     events.Subscribe(),
	}
	r.must(errors.Join(err, os.Mkdir(filepath.Dir(r.vault), 0o700)))
	at := r.provider.URL
	guide := providers.Guide{Steps: []string{"Ask for one."}}
	acme := providers.Provider{
		ID:        "acme",
		Name:      "Acme",
		Client:    guide,
		Token:     guide,
		Authorize: at + "/authorize",
		Exchange:  at + "/token",
		Revoke:    providers.Revoke{URL: at + "/revoke"},
		Scopes:    []string{"me"},
		Who:       providers.Who{URL: at + "/me", ID: []string{"user.id"}, Name: []string{"user.email"}},
		Services: []providers.Service{
			{
				ID:     "mail",
				Name:   "Mail",
				Scopes: []string{"mail"},
				MCP:    at + "/mcp",
				REST:   providers.API{Base: at, Prefixes: []string{"/api/mail"}},
			},
			{
				ID:     "files",
				Name:   "Files",
				Scopes: []string{"files"},
				REST:   providers.API{Base: at, Prefixes: []string{"/api/files"}},
			},
		},
	}
	odd := acme
	odd.ID, odd.Name, odd.Registers, odd.Services = "odd", "Odd", true, []providers.Service{
		{ID: "notes", Name: "Notes", Scopes: []string{"notes"}, MCP: at + "/mcp"},
	}
	odd.CommaScopes, odd.NoPKCE, odd.JSONExchange, odd.Resource, odd.Extra = true, true, true, at, url.Values{
		"access_type": {"offline"},
	}
	odd.Redirect = "http://localhost:28417/back"
	r.config = accounts.Config{
		Store:     database,
		Vault:     secrets.New(r.vault),
		Providers: []providers.Provider{acme, odd},
		Browse:    accounttest.Visit,
		Now:       func() time.Time { return time.Now().Add(time.Duration(r.ahead.Load())) },
		Bus:       events,
	}
	r.open()
	t.Cleanup(func() {
		r.Close()
		files, _ := filepath.Glob(database.Path() + "*")
		for _, file := range files {
			if content, err := os.ReadFile(file); err != nil || strings.Contains(string(content), accounttest.Secret) {
				t.Errorf("%s holds a secret, or cannot be read: %v", file, err)
			}
		}
		database.Close()
	})
	return r
}

func (r *rig) open() {
	var err error
	r.Keeper, err = accounts.Open(r.config)
	r.must(err)
	r.Servers = r
}

func (r *rig) restart() {
	r.Close()
	r.open()
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) refused(err error, part string) {
	r.t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), accounttest.Secret) {
		r.t.Fatalf("got the error %v, want one with %q and no secret", err, part)
	}
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}

func own(services ...string) accounts.SignIn {
	return accounts.SignIn{Services: services, ClientID: accounttest.ClientID, ClientSecret: accounttest.ClientSecret}
}

func (r *rig) try(wish accounts.SignIn) error {
	_, err := r.SignIn(r.t.Context(), granttest.Person, wish)
	return err
}

func (r *rig) add(wish accounts.SignIn) accounts.Account {
	r.t.Helper()
	account, err := r.SignIn(r.t.Context(), granttest.Person, wish)
	r.must(err)
	return account
}

func (r *rig) remove(id int64, services ...string) accounts.Revocation {
	r.t.Helper()
	revocation, err := r.Remove(id, services...)
	r.must(err)
	return revocation
}

func (r *rig) forgetServer() accounts.Revocation {
	r.t.Helper()
	revocation, err := r.ForgetServer("mcp_1")
	r.must(err)
	return revocation
}

// begin signs in with no browser, and returns the address of the consent page.
func (r *rig) begin(ctx context.Context, wish accounts.SignIn) (page *url.URL, done <-chan error) {
	r.t.Helper()
	shown, result := make(chan string, 1), make(chan error, 1)
	wish.NoBrowser, wish.Show = true, func(address string) { shown <- address }
	go func() {
		_, err := r.SignIn(ctx, granttest.Person, wish)
		result <- err
	}()
	page, err := url.Parse(testbed.Receive(r.t, shown, "the consent page"))
	r.must(err)
	return page, result
}

// use posts to the API as an account, and fails unless the body arrives.
func (r *rig) use(ctx context.Context, account accounts.Account) error {
	request, _ := http.NewRequestWithContext(
		ctx, http.MethodPost, r.provider.URL+"/api/x", strings.NewReader("payload"),
	)
	response, err := r.Authorizing(fmt.Sprint(account.ID), &http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if echo, _ := io.ReadAll(response.Body); !strings.Contains(string(echo), "payload") {
		return errors.New(response.Status)
	}
	return nil
}

func (r *rig) works(account accounts.Account) {
	r.t.Helper()
	r.must(r.use(r.t.Context(), account))
}

func (r *rig) pass(time time.Duration) { r.ahead.Add(int64(time)) }

func (r *rig) requests() []store.Request {
	r.t.Helper()
	requests, err := r.config.Store.(*store.Store).Requests()
	r.must(err)
	return requests
}

func (r *rig) await(what string, happened func() bool) {
	r.t.Helper()
	for !happened() {
		testbed.Receive(r.t, r.news.Ready(), what)
	}
}

func (r *rig) inVault(part string) int {
	content, _ := os.ReadFile(r.vault)
	return strings.Count(string(content), part)
}

func (r *rig) lastConsent() url.Values {
	consents := r.provider.State().Consents
	return consents[len(consents)-1]
}
