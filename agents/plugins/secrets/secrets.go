// Package secrets keeps keys and tokens out of the database: in the Secret Service, or in a private file where there
// is none.
package secrets

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/godbus/dbus/v5"
	"github.com/google/renameio/v2"
	"github.com/zalando/go-keyring"

	"omacrew/resources/i18n"
)

const (
	label         = "Omacrew"
	secretService = "org.freedesktop.secrets"
	busTimeout    = 3 * time.Second
)

// Vault is safe for concurrent use. A call may wait for the person to unlock their keyring, until its ctx ends.
type Vault struct {
	file string
	mu   sync.Mutex // guards the file
}

// New returns a Vault that falls back on that file.
func New(file string) *Vault { return &Vault{file: file} }

// NewKey names a secret. It is random, since all data folders share one keyring.
func NewKey(kind string) string { return kind + "-" + strings.ToLower(rand.Text()[:16]) }

// InKeyring reports whether new secrets go to the Secret Service. It starts none.
func (v *Vault) InKeyring(ctx context.Context) bool {
	address := os.Getenv("DBUS_SESSION_BUS_ADDRESS")
	if address == "" {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, busTimeout)
	defer cancel()
	conn, err := dbus.Connect(address, dbus.WithContext(ctx))
	if err != nil {
		return false
	}
	defer conn.Close()
	return slices.ContainsFunc([]string{"ListNames", "ListActivatableNames"}, func(method string) bool {
		var names []string
		return conn.BusObject().CallWithContext(ctx, "org.freedesktop.DBus."+method, 0).Store(&names) == nil &&
			slices.Contains(names, secretService)
	})
}

// Where tells the person where new secrets go.
func (v *Vault) Where(ctx context.Context) string {
	if v.InKeyring(ctx) {
		return i18n.T("Keys and tokens are kept in your keyring, and are never shown again.")
	}
	return i18n.Sprintf(
		"There is no keyring, so keys and tokens are kept in %s, which only you can read. They are never shown again.",
		v.file,
	)
}

// Put stores a value, in place of any under that key. A keyring that refuses is an error, and no reason for the file.
func Put[T any](ctx context.Context, v *Vault, key string, value T) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if !v.InKeyring(ctx) {
		if ctx.Err() != nil { // which is then why none was found
			return context.Cause(ctx)
		}
		return v.changeFile(func(kept map[string]json.RawMessage) { kept[key] = encoded })
	}
	if _, err := ask(ctx, func() (string, error) { return "", keyring.Set(label, key, string(encoded)) }); err != nil {
		return err
	}
	return v.dropFromFile(key)
}

// Get returns what [Put] stored.
func Get[T any](ctx context.Context, v *Vault, key string) (value T, err error) {
	v.mu.Lock()
	kept, err := v.readFile()
	v.mu.Unlock()
	encoded, inFile := kept[key]
	if err == nil && !inFile {
		if !v.InKeyring(ctx) {
			return value, i18n.Errorf("Its secrets are not in %s, and no keyring is running.", v.file)
		}
		var text string
		text, err = ask(ctx, func() (string, error) { return keyring.Get(label, key) })
		encoded = json.RawMessage(text)
	}
	if err == nil && json.Unmarshal(encoded, &value) != nil { // whose error could quote it
		err = i18n.Errorf("Its secrets are damaged. Enter them again.")
	}
	return value, err
}

// Lacks reports whether it is certain that there is nothing under a key. A keyring that does not answer may have it.
func (v *Vault) Lacks(ctx context.Context, key string) bool {
	_, err := Get[json.RawMessage](ctx, v, key)
	return err != nil && ctx.Err() == nil && (errors.Is(err, keyring.ErrNotFound) || !v.InKeyring(ctx))
}

// Delete does not mind a key that is not there.
func (v *Vault) Delete(ctx context.Context, key string) error {
	if err := v.dropFromFile(key); err != nil || !v.InKeyring(ctx) {
		return err
	}
	_, err := ask(ctx, func() (string, error) { return "", keyring.Delete(label, key) })
	if errors.Is(err, keyring.ErrNotFound) {
		return nil
	}
	return err
}

// ask leaves a call behind if ctx ends first. That one ends when the person closes the keyring's prompt.
func ask(ctx context.Context, call func() (string, error)) (string, error) {
	type outcome struct {
		text string
		err  error
	}
	done := make(chan outcome, 1)
	go func() {
		text, err := call()
		done <- outcome{text, err}
	}()
	select {
	case <-ctx.Done():
		return "", i18n.Errorf("The keyring did not answer: %w", context.Cause(ctx))
	case o := <-done:
		if o.err != nil {
			return "", i18n.Errorf("The keyring failed: %w", o.err)
		}
		return o.text, nil
	}
}

func (v *Vault) readFile() (map[string]json.RawMessage, error) {
	kept := map[string]json.RawMessage{}
	content, err := os.ReadFile(v.file)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return kept, nil
	case err == nil && (json.Unmarshal(content, &kept) != nil || kept == nil):
		err = i18n.Errorf("%s is damaged. Repair or remove it.", v.file)
	}
	return kept, err
}

func (v *Vault) dropFromFile(key string) error {
	if _, err := os.Stat(v.file); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return v.changeFile(func(kept map[string]json.RawMessage) { delete(kept, key) })
}

func (v *Vault) changeFile(change func(map[string]json.RawMessage)) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	kept, err := v.readFile()
	if err != nil {
		return err
	}
	change(kept)
	content, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	return renameio.WriteFile(v.file, content, 0o600, renameio.WithStaticPermissions(0o600))
}
