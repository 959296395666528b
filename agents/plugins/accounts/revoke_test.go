package accounts_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/accounttest"
	"omacrew/agents/plugins/accounts/providers"
)

// expectRevoked checks a removal of the only account.
func (r *rig) expectRevoked(got accounts.Revocation) {
	r.t.Helper()
	expect(r.t, "the outcome", got, accounts.Revocation{Revoked: true})
	expect(r.t, "tokens that still work", r.provider.Tokens(), 0)
	expect(r.t, "accounts and secrets", len(r.Accounts())+r.inVault(accounttest.Secret), 0)
}

// expectNotice checks a removal of the only account that has left its tokens at the provider.
func (r *rig) expectNotice(got accounts.Revocation, part string) {
	r.t.Helper()
	if got.Revoked || !strings.Contains(got.Notice, part) || strings.Contains(got.Notice, accounttest.Secret) {
		r.t.Fatalf("got %+v, want a notice with %q and no secret", got, part)
	}
	expect(r.t, "accounts and secrets", len(r.Accounts())+r.inVault(accounttest.Secret), 0)
}

func TestTheLastServiceTakesTheSignInWithIt(t *testing.T) {
	r := newRig(t)
	account := r.add(own("mail", "files"))
	expect(t, "the outcome while a service is left", r.remove(account.ID, "mail"), accounts.Revocation{})
	r.works(account)
	r.restart()
	r.expectRevoked(r.remove(account.ID, "files"))
}

func TestEachFormOfRevocation(t *testing.T) {
	for path, form := range map[string]providers.RevokeForm{
		"/revoke":        providers.StandardForm,
		"/revoke/bearer": providers.BearerForm,
		"/revoke/github": providers.GitHubForm,
		"/revoke/miro":   providers.MiroForm,
	} {
		t.Run(path, func(t *testing.T) {
			r := newRig(t)
			r.config.Providers[0].Revoke = providers.Revoke{URL: r.provider.URL + path, Form: form}
			r.restart()
			r.expectRevoked(r.remove(r.add(own("mail")).ID))

			expired := r.add(own("mail"))
			r.pass(2 * time.Hour)
			r.provider.Expire()
			r.expectRevoked(r.remove(expired.ID))
		})
	}
}

func TestRevocationAtADiscoveredAddress(t *testing.T) {
	r := newRig(t)
	r.expectRevoked(r.remove(r.add(accounts.SignIn{Services: []string{"notes"}}).ID))

	r.provider.Change(func(s *state) { s.NoRevocation = true })
	r.add(accounts.SignIn{Server: "wiki"})
	r.provider.Change(func(s *state) { s.NoRevocation = false })
	r.expectRevoked(r.forgetServer())

	r.provider.Change(func(s *state) { s.NoRevocation = true })
	r.add(accounts.SignIn{Server: "wiki"})
	r.expectNotice(r.forgetServer(), "Wiki does not let Omacrew revoke")
}

func TestTokensGoToNoServerThatWasNamedAfterTheSignIn(t *testing.T) {
	r := newRig(t)
	r.provider.Change(func(s *state) { s.NoRevocation = true })
	r.add(accounts.SignIn{Server: "wiki"})
	other := accounttest.New(t)
	r.provider.Change(func(s *state) { s.NoRevocation, s.RevokeAt = false, other.URL+"/revoke" })
	r.expectNotice(r.forgetServer(), "does not let Omacrew revoke")
}

func TestAnAccountGoesEvenIfItsSignInStays(t *testing.T) {
	r := newRig(t)
	pasted := r.add(accounts.SignIn{Services: []string{"mail"}, Token: r.provider.Issue()})
	r.expectNotice(r.remove(pasted.ID), "because you pasted it")
	expect(t, "tokens that still work", r.provider.Tokens(), 1)

	account := r.add(own("mail"))
	r.provider.Change(func(s *state) { s.Outage = http.StatusServiceUnavailable })
	r.expectNotice(r.remove(account.ID), "(503: •••• is stuck)")

	r.provider.Change(func(s *state) { s.Outage = 0 })
	r.config.Providers[0].Revoke = providers.Revoke{}
	r.restart()
	r.expectNotice(r.remove(r.add(own("mail")).ID), "Acme does not let Omacrew revoke")
}
