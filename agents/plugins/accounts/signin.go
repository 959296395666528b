package accounts

import (
	"cmp"
	"context"
	"net/http"
	"slices"

	"omacrew/agents/grant"
	"omacrew/agents/plugins/accounts/oauth"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/agents/plugins/secrets"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// SignIn says what to connect, and how.
type SignIn struct {
	// Account is one to sign in to again, with any further Services. Without it there are either Services of one
	// provider, or the name or id of a Server.
	Account  int64
	Services []string
	Server   string
	// Name takes the place of the one that the provider gives.
	Name string
	// Way follows from a client or a token. Otherwise it defaults to the account's last, or the provider's easiest.
	Way providers.Way
	// ClientID and ClientSecret default to those that an account of the provider has.
	ClientID, ClientSecret, Token string
	// Show, if set, is given the address of each consent page, and then a browser that fails to open is no error.
	Show      func(address string)
	NoBrowser bool
}

// outcome is what a sign-in has yielded.
type outcome struct {
	credentials
	identity, name string
}

// SignIn waits for the person for up to ten minutes, or until ctx ends or another sign-in needs the browser.
func (k Manager) SignIn(ctx context.Context, actor grant.Actor, wish SignIn) (Account, error) {
	if err := actor.MayGrant(); err != nil {
		return Account{}, err
	}
	if err := k.enter(); err != nil {
		return Account{}, err
	}
	defer k.running.Done()
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(k.life, func() { cancel(context.Cause(k.life)) })()
	p, err := k.plan(ctx, wish, k.Servers)
	if err != nil {
		return Account{}, err
	}
	account, err := k.carryOut(ctx, p)
	if err == nil {
		k.Servers.AccountsChanged()
	}
	return account, err
}

func (k *Keeper) carryOut(ctx context.Context, p plan) (Account, error) {
	if p.Way != providers.Token {
		var done func()
		ctx, done = k.takeBrowser(ctx, p)
		defer done()
	}
	for {
		got, err := k.obtain(ctx, p)
		if err != nil {
			return Account{}, cmp.Or(context.Cause(ctx), err)
		}
		if got.identity != "" && p.old.Identity != "" && got.identity != p.old.Identity {
			return Account{}, i18n.Errorf(
				"That was %s, and not %s. Sign in to the same account, or add the other as a new one.",
				cmp.Or(got.name, got.identity),
				p.old.Label(),
			)
		}
		twin, known := k.first(func(h held) bool {
			return got.identity != "" && h.Identity == got.identity && h.Provider == p.provider.ID
		})
		if known && p.old.ID == 0 {
			asked := p.Services
			p.old, p.Services = twin.Account, joined(asked, twin.Services)
			if p.Way != providers.Token && !slices.Equal(asked, p.Services) {
				continue // the new token would not reach the services that it has
			}
		}
		return k.keep(ctx, p, got)
	}
}

func (k *Keeper) obtain(ctx context.Context, p plan) (got outcome, err error) {
	grant := oauth.Grant{Access: p.Token}
	if p.Way != providers.Token {
		got.Client, grant, err = k.consent(ctx, p)
		if err != nil {
			return got, err
		}
	}
	got.Origin = p.origin
	got.credentials = got.with(grant, k.config.Now())
	// A token from discovery is meant for the MCP server alone.
	who, about := p.provider.Who, grant.Reply
	if who.URL != "" && p.Way != providers.Automatic {
		// Without an answer the account only lacks its name.
		reply, _ := oauth.Send(
			ctx,
			k.web,
			who.URL,
			http.Header{"Authorization": {"Bearer " + got.Access}, "Content-Type": {"application/json"}},
			who.Body,
		)
		about = nil
		if reply.Status == http.StatusOK {
			about = reply.Body
		}
		if reply.Status == http.StatusUnauthorized && p.Way == providers.Token {
			return got, i18n.Errorf("%s does not accept that token.", p.provider.Name)
		}
	}
	identity, name := who.Read(about)
	hider := secrets.Hider(got.Access, got.Refresh, got.Client.Secret)
	got.identity, got.name = oauth.Line(hider.Replace(identity)), oauth.Line(hider.Replace(name))
	return got, nil
}

// keep stores the tokens before the row that names them, so that a crash between the two leaves the old sign-in whole.
func (k *Keeper) keep(ctx context.Context, p plan, got outcome) (Account, error) {
	s := newSession(secrets.NewKey("account"))
	s.mask(got.credentials)
	s.stored.Store(&got.credentials)
	if err := secrets.Put(ctx, k.config.Vault, s.key, got.credentials); err != nil {
		return Account{}, err
	}
	h := held{session: s, Account: Account{
		store.Account{
			ID:       p.old.ID,
			Provider: p.provider.ID,
			Services: p.Services,
			Server:   p.server.ID,
			Place:    p.provider.Name,
			Way:      string(p.Way),
			ClientID: p.ClientID,
			Name:     cmp.Or(p.Name, p.old.Name, got.name),
			Identity: cmp.Or(got.identity, p.old.Identity),
			Secrets:  s.key,
		},
	}}
	replaced, err := k.install(ctx, &h)
	if err != nil {
		replaced = s
	}
	if replaced != nil {
		k.retire(ctx, replaced)
	}
	return h.Account, err
}

func (k *Keeper) install(ctx context.Context, h *held) (replaced *session, _ error) {
	k.editing.Lock()
	defer k.editing.Unlock()
	old, exists := k.first(func(old held) bool { return old.ID == h.ID || h.Server != "" && old.Server == h.Server })
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case !exists && h.ID != 0:
		return nil, i18n.Errorf("The account has been removed.")
	}
	h.ID, h.Removals = old.ID, old.Removals
	return old.session, k.put(h, nil)
}
