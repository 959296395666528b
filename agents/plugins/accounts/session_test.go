package accounts_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"omacrew/agents/grant/granttest"
	"omacrew/agents/inbox"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/accounts/accounttest"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

// together uses an account from many goroutines.
func (r *rig) together(account accounts.Account, check func(error)) {
	results := make(chan error, 16)
	for range cap(results) {
		go func() { results <- r.use(r.t.Context(), account) }()
	}
	for range cap(results) {
		check(testbed.Receive(r.t, results, "a call"))
	}
}

// holdRefresh returns once a call, which it then gives up, has a refresh waiting at the provider.
func (r *rig) holdRefresh(account accounts.Account) (release func()) {
	arrived, held, result := make(chan struct{}), make(chan struct{}), make(chan error, 1)
	r.provider.Change(func(s *state) {
		s.BeforeToken = func() {
			close(arrived)
			<-held
		}
	})
	r.pass(time.Hour)
	ctx, cancel := context.WithCancel(r.t.Context())
	go func() { result <- r.use(ctx, account) }()
	testbed.Receive(r.t, arrived, "the refresh")
	r.provider.Change(func(s *state) { s.BeforeToken = nil })
	cancel()
	r.refused(testbed.Receive(r.t, result, "the call"), "canceled")
	return func() { close(held) }
}

func TestRotationUnderConcurrentCallsAndRestarts(t *testing.T) {
	r := newRig(t)
	account := r.add(own("mail"))
	r.pass(50 * time.Minute)
	r.works(account)
	expect(t, "early refreshes", r.provider.State().Refreshes, 0)
	for i, age := range []func(){
		func() { r.pass(9 * time.Minute) }, // the provider would still take it
		r.provider.Expire,
		func() { r.restart(); r.pass(2 * time.Hour) },
		func() { r.restart(); r.provider.Expire() },
	} {
		age()
		r.together(account, r.must)
		expect(t, "refreshes", r.provider.State().Refreshes, i+1)
	}
}

func TestRefreshOutlastsItsCaller(t *testing.T) {
	r := newRig(t)
	account := r.add(own("mail"))
	r.holdRefresh(account)()
	r.restart()
	r.provider.Expire()
	r.works(account)

	release := r.holdRefresh(account)
	removed := make(chan accounts.Revocation, 1)
	go func() {
		revocation, _ := r.Remove(account.ID) // an error leaves it zero
		removed <- revocation
	}()
	r.await("the account to go", func() bool { return len(r.Accounts()) == 0 })
	release()
	expect(t, "revoked", testbed.Receive(t, removed, "the removal").Revoked, true)
	expect(t, "refresh tokens that still work", r.provider.Renewals(), 0)
	r.Close()
	expect(t, "secrets after a removal", r.inVault(accounttest.Secret), 0)
}

func TestRotatedTokenIsStoredBeforeUse(t *testing.T) {
	r := newRig(t)
	account, folder := r.add(own("mail")), filepath.Dir(r.vault)
	r.must(os.Rename(folder, folder+".away"))
	r.provider.Expire()
	r.refused(r.use(t.Context(), account), "could not be stored")
	r.must(os.Rename(folder+".away", folder))
	r.works(account)
	expect(t, "refreshes", r.provider.State().Refreshes, 1)
	r.restart()
	r.provider.Expire()
	r.works(account)
}

func TestOutageIsNoRevocation(t *testing.T) {
	r := newRig(t)
	account := r.add(own("mail"))
	r.provider.Change(func(s *state) { s.Outage = http.StatusServiceUnavailable })
	r.pass(59 * time.Minute)
	r.works(account)
	r.pass(time.Hour)
	r.refused(r.use(t.Context(), account), "503")
	r.provider.Change(func(s *state) { s.Outage = http.StatusTooManyRequests })
	r.refused(r.use(t.Context(), account), "429")
	r.provider.Change(func(s *state) { s.Outage, s.BeforeToken = 0, func() { panic(http.ErrAbortHandler) } })
	r.refused(r.use(t.Context(), account), "cannot be reached")
	expect(t, "Requests", len(r.requests()), 0)
	r.provider.Change(func(s *state) { s.BeforeToken = nil })
	r.works(account)
}

// revoke returns the one Request that follows.
func (r *rig) revoke(account accounts.Account) store.Request {
	r.t.Helper()
	r.provider.Revoke()
	r.together(account, func(err error) { expect(r.t, "signed out", errors.Is(err, accounts.ErrSignedOut), true) })
	expect(r.t, "Requests", len(r.requests()), 1)
	return r.requests()[0]
}

func TestRevocationRaisesOneRequest(t *testing.T) {
	r := newRig(t)
	account := r.add(own("mail"))
	request := r.revoke(account)
	if request.Kind != store.SignedOut || request.About != account.ID || request.BotName != "Acme (ada@example.org)" ||
		request.Thread != "" {
		t.Fatalf("got %+v", request)
	}
	r.restart()
	r.refused(r.use(t.Context(), account), "signed out")
	expect(t, "refreshes", r.provider.State().Refreshes, 1)

	r.provider.Change(func(s *state) { s.Deny = true })
	r.must(r.Decide(request, inbox.Response{Accepted: true, Actor: granttest.Person}))
	r.await("the Request to return", func() bool {
		return len(r.requests()) == 1 && strings.Contains(r.requests()[0].Details, "denied")
	})
	r.provider.Change(func(s *state) { s.Deny = false })
	r.must(r.Decide(r.requests()[0], inbox.Response{Accepted: true, Actor: granttest.Person}))
	r.await("the sign-in", func() bool { return !r.Accounts()[0].SignedOut })
	r.works(account)

	r.must(r.Decide(r.revoke(account), inbox.Response{}))
	r.refused(r.use(t.Context(), account), "signed out")
	expect(t, "Requests after a dismissal", len(r.requests()), 0)
	r.add(accounts.SignIn{Account: account.ID})
	r.revoke(account)
	r.remove(account.ID)
	expect(t, "Requests after a removal", len(r.requests()), 0)
}

func TestPastedToken(t *testing.T) {
	r := newRig(t)
	wish := accounts.SignIn{Services: []string{"mail"}, Token: accounttest.Secret}
	r.refused(r.try(wish), "does not accept")
	wish.Token += "\nmore"
	r.refused(r.try(wish), "not a token")
	wish.Token, wish.Name = " Bearer "+r.provider.Issue()+"\n", "Work"
	account := r.add(wish)
	expect(t, "the title", account.Title(), "Acme (Work)")
	r.works(account)

	r.refused(r.Decide(r.revoke(account), inbox.Response{Accepted: true, Actor: granttest.Person}), "Paste a new token")
	r.refused(r.try(accounts.SignIn{Account: account.ID}), "needs a new token")
	r.works(r.add(accounts.SignIn{Account: account.ID, Token: r.provider.Issue()}))
	expect(t, "Requests and consents", len(r.requests())+len(r.provider.State().Consents), 0)
}
