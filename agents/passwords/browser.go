package passwords

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"omacrew/agents/plugins/secrets"
	"omacrew/computer/browser"
	"omacrew/store"
)

// ForBrowser is how the Bots' browser reads the passwords. Its errors are in words for the model.
type ForBrowser struct {
	Store *store.Reader
	Vault *secrets.Vault
}

func described(password store.Password) browser.StoredPassword {
	return browser.StoredPassword{Name: password.Name, Origin: password.Origin, User: password.User}
}

// For lists those that a Bot has.
func (f ForBrowser) For(bot string) (own []browser.StoredPassword, err error) {
	stored, err := f.Store.Passwords()
	for _, password := range stored {
		if slices.Contains(password.Bots, bot) {
			own = append(own, described(password))
		}
	}
	return own, err
}

// Get answers the same for a password that is another Bot's as for one that does not exist.
func (f ForBrowser) Get(ctx context.Context, bot, name string) (browser.Password, error) {
	password, err := f.Store.Password(name)
	if errors.Is(err, store.ErrNotFound) || err == nil && !slices.Contains(password.Bots, bot) {
		return browser.Password{}, f.lacking(bot, name)
	}
	if err != nil {
		return browser.Password{}, err
	}
	secret, err := secrets.Get[sealed](ctx, f.Vault, password.Secrets)
	if err != nil {
		return browser.Password{}, fmt.Errorf("that password cannot be read, so ask the person for help: %w", err)
	}
	password.Origin = secret.Origin
	return browser.Password{
		StoredPassword: described(password),
		Value:          secret.Password,
		Hider:          secrets.Hider(secret.Password),
	}, nil
}

func (f ForBrowser) lacking(bot, name string) error {
	own, err := f.For(bot)
	if err != nil {
		return err
	}
	if len(own) == 0 {
		return errors.New("the person has stored no password for you. Ask them for help with signing in")
	}
	var names []string
	for _, password := range own {
		names = append(names, strconv.Quote(password.Name)+" for "+password.Origin)
	}
	return fmt.Errorf("you have no password named %q, only %s", name, strings.Join(names, ", "))
}
