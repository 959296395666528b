package accounts_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/accounttest"
	"omacrew/build-aux/testbed"
)

func TestDiscoveryAndRegistration(t *testing.T) {
	r := newRig(t)
	for _, wish := range []accounts.SignIn{{Services: []string{"notes"}}, {Server: "wiki"}} {
		account := r.add(wish)
		expect(t, "the scope", r.lastConsent().Get("scope"), "tools offline_access")
		expect(t, "the resource", r.lastConsent().Get("resource"), r.provider.URL+"/mcp")
		expect(t, "the name, which only the REST API has", account.Name, "")
		r.provider.Expire()
		r.works(account)
	}
	again := r.add(accounts.SignIn{Server: "wiki"})
	expect(t, "the server's account", r.OfServer("mcp_1"), "2")
	expect(t, "the account after a second sign-in", again.ID, 2)

	elsewhere, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, accounttest.New(t).URL+"/mcp", nil)
	_, err := r.Authorizing("2", http.DefaultTransport).RoundTrip(elsewhere) //nolint:bodyclose // it is refused
	r.refused(err, "The sign-in was for "+r.provider.URL+", so the account is signed out.")
	expect(t, "signed out", errors.Is(err, accounts.ErrSignedOut), true)
	r.forgetServer()
	expect(t, "the server's account", r.OfServer("mcp_1"), "")
	expect(t, "sign-ins in the vault", r.inVault(`"access"`), 1)
}

func TestServersThatCannotBeSignedInTo(t *testing.T) {
	r := newRig(t)
	wiki := accounts.SignIn{Server: "wiki"}
	r.refused(r.try(accounts.SignIn{Server: "ftp://127.0.0.1/mcp", Token: "t"}), "not a secure address")
	r.refused(r.try(accounts.SignIn{Server: r.provider.URL + "/open"}), "offers no sign-in")
	r.provider.Change(func(s *state) { s.Resource = r.provider.URL + "/mc" })
	r.refused(r.try(wiki), "meant for another server")
	r.provider.Change(func(s *state) { s.Resource, s.Issuer = "", r.provider.URL+"/other" })
	r.refused(r.try(wiki), "came from another server")
	r.provider.Change(func(s *state) { s.Issuer, s.NoRegistration = "", true })
	r.refused(r.try(wiki), "does not register clients")
	expect(t, "accounts", len(r.Accounts()), 0)

	wiki.ClientID, wiki.ClientSecret = accounttest.ClientID, accounttest.ClientSecret
	r.works(r.add(wiki))
	expect(t, "the redirect", r.lastConsent().Get("redirect_uri"), "http://127.0.0.1:28417/callback")
}

func TestOneConsentForTheUnionOfServices(t *testing.T) {
	r := newRig(t)
	r.refused(r.try(accounts.SignIn{Services: []string{"mail"}}), "1. Ask for one.")
	r.refused(r.try(own("mail", "notes")), "a sign-in of their own")
	r.refused(r.try(own("post")), "no service")
	wrong := own("mail")
	wrong.ClientSecret += "-mistyped"
	r.refused(r.try(wrong), "no client has the secret")

	ada := r.add(own("mail"))
	expect(t, "the title", ada.Title(), "Acme (ada@example.org)")
	expect(t, "the scope", r.lastConsent().Get("scope"), "me mail")
	r.add(accounts.SignIn{Account: ada.ID, Services: []string{"files"}})
	expect(t, "the scope", r.lastConsent().Get("scope"), "me mail files")
	r.remove(ada.ID, "mail")
	expect(t, "endpoints", len(r.Endpoints()), 0)

	// It turns out to be the same account only after the first consent.
	expect(t, "the account", r.add(accounts.SignIn{Services: []string{"mail"}}).ID, ada.ID)
	expect(t, "the scope", r.lastConsent().Get("scope"), "me mail files")
	expect(t, "sign-ins in the vault", r.inVault(`"access"`), 1)
	r.provider.Change(func(s *state) { s.User = "bo@example.org" })
	r.refused(r.try(accounts.SignIn{Account: ada.ID}), "That was bo@example.org")
}

func TestEachAccountHasItsOwnTools(t *testing.T) {
	r := newRig(t)
	users := []string{"ada@example.org", "bo@example.org"}
	for _, user := range users {
		r.provider.Change(func(s *state) { s.User = user })
		r.add(own("mail"))
	}
	r.restart()
	for i, user := range users {
		tool, endpoint := r.Tools()[i], r.Endpoints()[i]
		expect(t, "the tool", tool.Name, fmt.Sprintf("mail_%d_request", i+1))
		expect(t, "the endpoint", endpoint.Name, fmt.Sprint("Mail ", i+1))
		expect(
			t,
			"both naming the account",
			strings.Contains(tool.Description, user) && strings.Contains(endpoint.Description, user),
			true,
		)
		result, err := tool.Call(
			t.Context(),
			&mcp.CallToolRequest{
				Params: &mcp.CallToolParamsRaw{Arguments: json.RawMessage(`{"method":"GET","path":"/api/mail"}`)},
			},
		)
		r.must(err)
		expect(
			t,
			"the reply",
			result.Content[0].(*mcp.TextContent).Text,
			"HTTP 200\n\n"+user+" GET /api/mail  Bearer ••••\n",
		)
	}
	_, err := r.Find("mail")
	r.refused(err, "Several accounts")
	r.remove(2)
	expect(t, "the number after a removal", r.add(own("mail")).ID, 3)
}

func TestQuirksOfAProvider(t *testing.T) {
	r := newRig(t)
	r.provider.Change(func(s *state) { s.Plain = true })
	r.works(r.add(own("notes")))
	for name, want := range map[string]string{
		"scope": "me,notes", "code_challenge": "", "resource": r.provider.URL, "access_type": "offline",
		"redirect_uri": "http://localhost:28417/back",
	} {
		expect(t, name, r.lastConsent().Get(name), want)
	}
}

func TestWrongStateDoesNotEndTheWait(t *testing.T) {
	r := newRig(t)
	page, done := r.begin(t.Context(), own("mail"))
	redirect := page.Query().Get("redirect_uri")
	for _, query := range []string{"?code=x&state=wrong", "?error=access_denied",
		"?state=" + page.Query().Get("state")} {
		r.refused(accounttest.Visit(redirect+query), "400")
	}
	r.must(accounttest.Visit(page.String()))
	r.must(testbed.Receive(t, done, "the sign-in"))
	r.refused(accounttest.Visit(redirect), "connection refused")
}

func TestCodeForAnotherChallengeIsWorthless(t *testing.T) {
	r := newRig(t)
	page, done := r.begin(t.Context(), own("mail"))
	r.must(accounttest.Visit(strings.Replace(page.String(), "code_challenge=", "code_challenge=x", 1)))
	r.refused(testbed.Receive(t, done, "the sign-in"), "is not valid")
}

func TestSignInsThatEndEarly(t *testing.T) {
	r := newRig(t)
	r.provider.Change(func(s *state) { s.Deny = true })
	r.refused(r.try(own("mail")), "denied")

	ctx, cancel := context.WithCancel(t.Context())
	page, done := r.begin(ctx, own("mail"))
	cancel()
	expect(t, "cancelled", errors.Is(testbed.Receive(t, done, "the cancelled one"), context.Canceled), true)
	r.refused(accounttest.Visit(page.Query().Get("redirect_uri")), "connection refused")

	_, done = r.begin(t.Context(), accounts.SignIn{Server: "wiki"})
	r.forgetServer()
	r.refused(testbed.Receive(t, done, "the one whose server has gone"), "changed or removed")

	_, first := r.begin(t.Context(), own("notes"))
	_, second := r.begin(t.Context(), own("notes")) // on the same fixed port
	r.refused(testbed.Receive(t, first, "the first"), "Another sign-in")
	r.Close()
	r.refused(testbed.Receive(t, second, "the second"), "was closed")
	expect(t, "accounts and tokens", len(r.Accounts())+r.inVault(`"access"`), 0)
}
