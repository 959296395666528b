package accounts

import (
	"cmp"
	"context"
	"time"

	"omacrew/agents/plugins/accounts/oauth"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/resources/i18n"
)

const consentTimeout = 10 * time.Minute

// browsing is the sign-in that waits for the browser. There is one at a time, as they share a port.
type browsing struct {
	account int64
	server  string
	stop    context.CancelCauseFunc
	over    chan struct{}
}

// takeBrowser ends the sign-in before, which the person has most likely abandoned.
func (k *Keeper) takeBrowser(ctx context.Context, p plan) (_ context.Context, done func()) {
	ctx, stop := context.WithCancelCause(ctx)
	late := time.AfterFunc(consentTimeout, func() { stop(i18n.Errorf("The sign-in was not finished in time.")) })
	b := &browsing{account: p.old.ID, server: p.server.ID, stop: stop, over: make(chan struct{})}
	k.mu.Lock()
	before := k.browsing
	k.browsing = b
	k.mu.Unlock()
	if before != nil {
		before.stop(i18n.Errorf("Another sign-in has begun."))
		<-before.over
	}
	return ctx, func() {
		late.Stop()
		stop(nil)
		close(b.over)
	}
}

func (k *Keeper) stopBrowsing(matches func(*browsing) bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.browsing != nil && matches(k.browsing) {
		k.browsing.stop(i18n.Errorf("What you were signing in to has been changed or removed."))
	}
}

// discovers reports whether the addresses of a sign-in come from an MCP server, and not from the table.
func discovers(provider providers.Provider, way providers.Way) bool {
	return way == providers.Automatic || provider.Authorize == ""
}

func (k *Keeper) consent(ctx context.Context, p plan) (_ oauth.Client, _ oauth.Grant, err error) {
	provider := p.provider
	flow := oauth.Flow{
		Client:    oauth.Client{TokenURL: provider.Exchange, Resource: provider.Resource, JSON: provider.JSONExchange},
		Authorize: provider.Authorize,
		Scope:     provider.Scope(p.Services),
		Extra:     provider.Extra,
		NoPKCE:    provider.NoPKCE,
	}
	if discovers(provider, p.Way) {
		address := p.server.URL
		for _, service := range provider.Services {
			address = cmp.Or(address, service.MCP)
		}
		flow, err = oauth.Discover(ctx, k.web, address)
		if err != nil {
			return oauth.Client{}, oauth.Grant{}, err
		}
	}
	if p.Way == providers.OwnClient {
		flow.ID, flow.Secret, flow.Redirect = p.ClientID, p.ClientSecret, provider.Redirect
	}
	grant, err := flow.Run(ctx, k.web, func(address string) error {
		if p.Show != nil {
			p.Show(address)
		}
		if p.NoBrowser {
			return nil
		}
		if err := k.config.Browse(address); err != nil && p.Show == nil {
			return err
		}
		return nil
	})
	return flow.Client, grant, err
}
