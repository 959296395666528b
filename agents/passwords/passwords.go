// Package passwords keeps those that the person has stored for sites, and says which Bots may have them filled in.
// No method returns a password, except to the browser.
package passwords

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"omacrew/agents/grant"
	"omacrew/agents/plugins/secrets"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// The limits, in characters.
const (
	maxLabel  = 300
	maxSecret = 1000
)

// Service is safe for concurrent use. A method that takes a ctx may wait for the person to unlock their keyring.
type Service struct {
	Store *store.Store
	Vault *secrets.Vault
	Bus   *bus.Bus

	changing sync.Mutex
}

// sealed is what the keyring has. The origin is kept with the password, so that no database, such as a restored one,
// can send it to another site.
type sealed struct {
	Origin   string `json:"origin"`
	Password string `json:"password"`
}

// Entry is a stored password, without the password.
type Entry struct {
	Name, Origin, User string
	Bots               []store.Bot
}

// Change is what the person has entered. What is nil stays as it is.
type Change struct {
	Name, User, Secret *string
	// Bots has names or ids.
	Bots *[]string
}

// List returns them by name.
func (s *Service) List() ([]Entry, error) {
	stored, err := s.Store.Passwords()
	entries := make([]Entry, len(stored))
	for i := 0; i < len(stored) && err == nil; i++ {
		entries[i], err = s.entry(stored[i])
	}
	return entries, err
}

func (s *Service) entry(password store.Password) (Entry, error) {
	entry := Entry{Name: password.Name, Origin: password.Origin, User: password.User}
	for _, id := range password.Bots {
		bot, err := s.Store.Bot(id)
		if errors.Is(err, store.ErrNotFound) {
			continue // it has just been deleted
		}
		if err != nil {
			return entry, err
		}
		entry.Bots = append(entry.Bots, bot)
	}
	slices.SortFunc(entry.Bots, func(a, b store.Bot) int { return strings.Compare(a.Name, b.Name) })
	return entry, nil
}

// Add stores one. Without a name, it goes by its site's.
func (s *Service) Add(ctx context.Context, actor grant.Actor, site string, change Change) (Entry, error) {
	origin, err := originOf(site)
	if err != nil {
		return Entry{}, err
	}
	change.Secret = cmp.Or(change.Secret, new(""))
	s.changing.Lock()
	defer s.changing.Unlock()
	return s.apply(ctx, actor, store.Password{Origin: origin}, change)
}

// Edit changes one. Its site cannot change, since the password was given for that site alone.
func (s *Service) Edit(ctx context.Context, actor grant.Actor, name string, change Change) (Entry, error) {
	s.changing.Lock()
	defer s.changing.Unlock()
	before, err := s.find(name)
	if err != nil {
		return Entry{}, err
	}
	return s.apply(ctx, actor, before, change)
}

// Remove deletes one from the keyring first, so that a failure leaves it listed.
func (s *Service) Remove(ctx context.Context, name string) error {
	s.changing.Lock()
	defer s.changing.Unlock()
	password, err := s.find(name)
	if err != nil {
		return err
	}
	if err := s.Vault.Delete(ctx, password.Secrets); err != nil {
		return err
	}
	defer s.Bus.Announce(bus.Event{Kind: bus.PasswordsChanged})
	return s.Store.DeletePassword(password.ID)
}

// Where tells the person where a new one goes.
func (s *Service) Where(ctx context.Context) string {
	if s.Vault.InKeyring(ctx) {
		return i18n.T("It is kept in your keyring, and is never shown again.")
	}
	return i18n.T("There is no keyring, so it is kept in a file that only you can read. It is never shown again.")
}

func (s *Service) find(name string) (store.Password, error) {
	password, err := s.Store.Password(name)
	if errors.Is(err, store.ErrNotFound) {
		return password, i18n.Errorf("There is no password named “%s”.", name)
	}
	return password, err
}

// apply gives a new secret a new key, so that the old one holds until the database has the change.
func (s *Service) apply(ctx context.Context, actor grant.Actor, before store.Password, change Change) (Entry, error) {
	after, err := s.changed(before, change)
	if err != nil {
		return Entry{}, err
	}
	hasNewBot := slices.ContainsFunc(after.Bots, func(bot string) bool { return !slices.Contains(before.Bots, bot) })
	if err := actor.MayGrantIf(hasNewBot || change.Secret != nil); err != nil {
		return Entry{}, err
	}
	if change.Secret != nil {
		after.Secrets = secrets.NewKey("password")
		if err := secrets.Put(ctx, s.Vault, after.Secrets, sealed{after.Origin, *change.Secret}); err != nil {
			return Entry{}, err
		}
	}
	err = s.Store.PutPassword(&after)
	if change.Secret != nil && err != nil {
		s.discard(ctx, after.Secrets)
	}
	if errors.Is(err, store.ErrNameTaken) {
		return Entry{}, i18n.Errorf("There is a password named “%s” already. Give this one another name.", after.Name)
	}
	if err != nil {
		return Entry{}, err
	}
	if change.Secret != nil && before.Secrets != "" {
		s.discard(ctx, before.Secrets)
	}
	s.Bus.Announce(bus.Event{Kind: bus.PasswordsChanged})
	return s.entry(after)
}

func (s *Service) discard(ctx context.Context, key string) {
	if err := s.Vault.Delete(ctx, key); err != nil {
		slog.Warn("could not delete a password that is no longer used", "error", err)
	}
}

// changed checks a Change, and returns what it makes of a password.
func (s *Service) changed(password store.Password, change Change) (store.Password, error) {
	if change.Name != nil {
		password.Name = strings.Join(strings.Fields(*change.Name), " ")
	}
	if password.Name == "" {
		_, password.Name, _ = strings.Cut(password.Origin, "://")
	}
	if change.User != nil {
		password.User = strings.TrimSpace(*change.User)
	}
	if !isLine(password.Name, maxLabel) || !isLine(password.User, maxLabel) {
		return password, i18n.Errorf("The name and the user are each one line of at most %d characters.", maxLabel)
	}
	if change.Secret != nil && *change.Secret == "" {
		return password, i18n.Errorf("The password is empty.")
	}
	if change.Secret != nil && !isLine(*change.Secret, maxSecret) {
		return password, i18n.Errorf("A password is one line of at most %d characters.", maxSecret)
	}
	if change.Bots == nil {
		return password, nil
	}
	password.Bots = nil
	for _, name := range *change.Bots {
		bot, err := s.Store.FindBot(name)
		if err != nil {
			return password, err
		}
		if bot.Worker {
			return password, i18n.Errorf("%s is a Worker, and Workers get no passwords.", bot.Name)
		}
		if !slices.Contains(password.Bots, bot.ID) {
			password.Bots = append(password.Bots, bot.ID)
		}
	}
	return password, nil
}

func isLine(text string, limit int) bool {
	return utf8.ValidString(text) && utf8.RuneCountInString(text) <= limit &&
		!strings.ContainsFunc(text, unicode.IsControl)
}
