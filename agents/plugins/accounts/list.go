package accounts

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strconv"
	"strings"

	"omacrew/agents/plugins/accounts/providers"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Account holds no secret.
type Account struct{ store.Account }

// Label tells it from the others of its provider.
func (a Account) Label() string {
	if a.Name == "" {
		return i18n.Sprintf("Account %d", a.ID)
	}
	return a.Name
}

// Title tells it from all others.
func (a Account) Title() string {
	if a.Server != "" && a.Name == "" {
		return a.Place
	}
	return fmt.Sprintf("%s (%s)", a.Place, a.Label())
}

func (a Account) key() string { return strconv.FormatInt(a.ID, 10) }

// Accounts lists them, oldest first. It never waits.
func (k *Keeper) Accounts() (accounts []Account) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, h := range k.accounts {
		accounts = append(accounts, h.Account)
	}
	return accounts
}

func (k *Keeper) first(matches func(held) bool) (held, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if at := slices.IndexFunc(k.accounts, matches); at >= 0 {
		return k.accounts[at], true
	}
	return held{}, false
}

func (k *Keeper) byID(id int64) (held, error) {
	h, ok := k.first(func(h held) bool { return h.ID == id })
	if !ok {
		return h, i18n.Errorf("The account has been removed.")
	}
	return h, nil
}

// Find takes an account's number, or else its name or that of its provider, server or service if only one fits.
func (k *Keeper) Find(name string) (Account, error) {
	if h, ok := k.first(func(h held) bool { return h.key() == name }); ok {
		return h.Account, nil
	}
	fitting := slices.DeleteFunc(k.Accounts(), func(a Account) bool {
		return !slices.ContainsFunc(append([]string{a.Label(), a.Place}, a.Services...), func(known string) bool {
			return strings.EqualFold(known, name)
		})
	})
	switch len(fitting) {
	case 0:
		return Account{}, i18n.Errorf("There is no account “%s”.", name)
	case 1:
		return fitting[0], nil
	}
	return Account{}, i18n.Errorf("Several accounts fit “%s”. Give the number of one.", name)
}

// providerOf also describes the MCP server of an account that has one. It never waits.
func (k *Keeper) providerOf(account Account) providers.Provider {
	at := slices.IndexFunc(k.config.Providers, func(p providers.Provider) bool { return p.ID == account.Provider })
	if at >= 0 {
		return k.config.Providers[at]
	}
	return providers.ForServer(account.Place)
}

// OfServer is the id of the account that the person has signed in to for a [Server], or "". It never waits.
func (k *Keeper) OfServer(id string) string {
	if h, ok := k.first(func(h held) bool { return id != "" && h.Server == id }); ok {
		return h.key()
	}
	return ""
}

// put stores an account, and perhaps a Request about it. The editing lock must be held.
func (k *Keeper) put(h *held, request *store.Request) error {
	if err := k.config.Store.PutAccount(&h.Account.Account, request); err != nil {
		return err
	}
	k.mu.Lock()
	if at := slices.IndexFunc(k.accounts, func(old held) bool { return old.ID == h.ID }); at >= 0 {
		k.accounts[at] = *h
	} else {
		k.accounts = append(k.accounts, *h)
	}
	k.mu.Unlock()
	k.announce()
	return nil
}

// Remove takes services from an account. If it is given none or leaves none, the account goes and its sign-in is
// revoked, which may take some seconds. A sign-in that cannot be revoked is no error.
func (k Manager) Remove(id int64, services ...string) (Revocation, error) {
	gone, err := k.dropServices(id, services)
	if err != nil {
		return Revocation{}, err
	}
	k.Servers.AccountsChanged()
	return k.finishRemoval(gone), nil
}

// ForgetServer removes that account, if there is one.
func (k *Keeper) ForgetServer(id string) (Revocation, error) {
	if id == "" {
		return Revocation{}, nil
	}
	k.editing.Lock() // a sign-in is either stored by now, or will find itself stopped
	k.stopBrowsing(func(b *browsing) bool { return b.server == id })
	h, ok := k.first(func(h held) bool { return h.Server == id })
	k.editing.Unlock()
	if !ok {
		return Revocation{}, nil
	}
	gone, err := k.dropServices(h.ID, nil)
	return k.finishRemoval(gone), err
}

// finishRemoval ends the sign-in of an account that has gone, if one has.
func (k *Keeper) finishRemoval(gone *held) Revocation {
	if gone == nil {
		return Revocation{}
	}
	k.stopBrowsing(func(b *browsing) bool { return b.account == gone.ID })
	return k.revoke(*gone)
}

// dropServices returns the account if all of it has gone.
func (k *Keeper) dropServices(id int64, services []string) (gone *held, _ error) {
	k.editing.Lock()
	defer k.editing.Unlock()
	h, err := k.byID(id)
	if err != nil {
		return nil, err
	}
	for _, service := range services {
		if !slices.Contains(h.Services, service) {
			return nil, i18n.Errorf("%s has no service “%s”.", h.Title(), service)
		}
	}
	h.Services = slices.DeleteFunc(slices.Clone(h.Services), func(s string) bool {
		return slices.Contains(services, s)
	})
	if len(services) > 0 && len(h.Services) > 0 {
		removals := map[string]int{}
		maps.Copy(removals, h.Removals)
		for _, service := range services {
			removals[service]++
		}
		h.Removals = removals
		return nil, k.put(&h, nil)
	}
	if err := k.config.Store.DeleteAccount(id); err != nil {
		return nil, err
	}
	k.mu.Lock()
	k.accounts = slices.DeleteFunc(k.accounts, func(other held) bool { return other.ID == id })
	k.mu.Unlock()
	k.announce()
	return &h, nil
}

// retire deletes the tokens of a sign-in that no account has any more, even if the caller has stopped waiting.
func (k *Keeper) retire(ctx context.Context, s *session) {
	s.retired.Store(true)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), closingGrace)
	defer cancel()
	if err := k.config.Vault.Delete(ctx, s.key); err != nil {
		slog.Warn("could not delete the tokens of an account", "error", err)
	}
}
