package accounts

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"omacrew/agents/plugins/accounts/oauth"
	"omacrew/agents/plugins/accounts/providers"
	"omacrew/agents/plugins/secrets"
	"omacrew/resources/i18n"
)

// Revocation is what became, at its provider, of the sign-in of an account that was removed. It is zero if the account
// remains, or if there was none.
type Revocation struct {
	Revoked bool
	// Notice tells the person why it was not revoked, and what to do.
	Notice string
}

// revokeTimeout bounds all that a removal waits for: a refresh in progress, the keyring and the provider.
const revokeTimeout = 15 * time.Second

// revoke deletes the tokens of an account that has been removed, and asks its provider to end them. It goes on even if
// the caller has stopped waiting.
func (k *Keeper) revoke(h held) Revocation {
	ctx, cancel := context.WithTimeout(k.refreshLife, revokeTimeout)
	defer cancel()
	if providers.Way(h.Way) == providers.Token {
		k.retire(ctx, h.session)
		return Revocation{Notice: i18n.Sprintf(
			"The token of %s was not revoked, because you pasted it and other programs may use it. "+
				"Revoke it where you got it.", h.Title())}
	}
	c, err := k.lastCredentials(ctx, h.session)
	k.retire(ctx, h.session)
	if err == nil {
		err = k.askToRevoke(ctx, h.Account, c)
	}
	switch {
	case err == nil:
		return Revocation{Revoked: true}
	case errors.Is(err, oauth.ErrNoRevocation):
		return Revocation{Notice: i18n.Sprintf(
			"%s does not let Omacrew revoke a sign-in. Withdraw your consent in its settings.", h.Place)}
	}
	slog.Warn("could not revoke a sign-in", "account", h.ID, "error", err)
	return Revocation{Notice: i18n.Sprintf(
		"The sign-in to %s was removed here, but could not be revoked. Withdraw your consent in its settings. %s",
		h.Title(), err)}
}

// lastCredentials waits for a refresh in progress, whose tokens take the place of those before.
func (k *Keeper) lastCredentials(ctx context.Context, s *session) (credentials, error) {
	select {
	case s.lock <- struct{}{}:
		defer func() { <-s.lock }()
	case <-ctx.Done():
		return credentials{}, i18n.Errorf("It did not answer within %s.", revokeTimeout)
	}
	if s.unstored != nil {
		return *s.unstored, nil
	}
	if stored := s.stored.Load(); stored != nil {
		return *stored, nil
	}
	return secrets.Get[credentials](ctx, k.config.Vault, s.key)
}

func (k *Keeper) askToRevoke(ctx context.Context, account Account, c credentials) error {
	if err := k.enter(); err != nil {
		return err
	}
	defer k.running.Done()
	provider := k.providerOf(account)
	tokens := oauth.Grant{Access: c.Access, Refresh: c.Refresh}
	if discovers(provider, providers.Way(account.Way)) {
		return c.Client.RevokeAsDiscovered(ctx, k.web, tokens)
	}
	address := provider.Revoke.URL
	if address == "" {
		return oauth.ErrNoRevocation
	}
	if provider.Revoke.Form != providers.StandardForm && c.due(k.config.Now()) { // the others take a live access token
		var err error
		tokens, err = c.Client.Refresh(ctx, k.web, c.Refresh)
		if err != nil {
			return err
		}
	}
	switch provider.Revoke.Form {
	case providers.BearerForm:
		return c.Client.RevokeAsBearer(ctx, k.web, address, tokens.Access)
	case providers.GitHubForm:
		return c.Client.RevokeAtGitHub(ctx, k.web, address, tokens.Access)
	case providers.MiroForm:
		return c.Client.RevokeAtMiro(ctx, k.web, address, tokens.Access)
	case providers.StandardForm:
	}
	return c.Client.Revoke(ctx, k.web, address, tokens)
}
