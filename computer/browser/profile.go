package browser

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
)

// firstPreferences turns off the offers that would cover a page and take its keys.
const firstPreferences = `{
	"credentials_enable_service": false,
	"autofill": {"profile_enabled": false, "credit_card_enabled": false},
	"translate": {"enabled": false}
}`

func prepareProfile(profile string) error {
	preferences := filepath.Join(profile, "Default", "Preferences")
	if err := os.MkdirAll(filepath.Dir(preferences), 0o700); err != nil {
		return err
	}
	// Chromium refuses a profile with a lock left by a killed run, if the machine's name has changed since.
	if err := os.Remove(filepath.Join(profile, "SingletonLock")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	_, err := os.Stat(preferences)
	if errors.Is(err, fs.ErrNotExist) {
		return renameio.WriteFile(preferences, []byte(firstPreferences), 0o600)
	}
	return err
}
