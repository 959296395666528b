package browser

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"omacrew/resources/folder"

	"github.com/google/renameio/v2"
)

// firstPreferences turns off the offers that would cover a page and take its keys.
const firstPreferences = `{
	"credentials_enable_service": false,
	"autofill": {"profile_enabled": false, "credit_card_enabled": false},
	"translate": {"enabled": false}
}`

// The values of a content setting that ask nothing.
const (
	allow = 1
	block = 2
)

// continueWhereLeftOff is the one setting under which Chromium keeps session cookies.
const continueWhereLeftOff = 1

// blockSavedTabs puts a file where Chromium would keep the folder of open tabs. Under continueWhereLeftOff it would
// bring those back with the next window, which may be another Bot's.
func blockSavedTabs(profile string) error {
	for _, name := range []string{"Sessions", "Sessions_Encrypted"} {
		path := filepath.Join(profile, "Default", name)
		if err := errors.Join(os.RemoveAll(path), os.WriteFile(path, nil, 0o600)); err != nil {
			return err
		}
	}
	return nil
}

func preferenceGroup(preferences map[string]any, name string) map[string]any {
	group, ok := preferences[name].(map[string]any)
	if !ok {
		group = map[string]any{}
		preferences[name] = group
	}
	return group
}

func prepareProfile(profile, downloads string) error {
	file := filepath.Join(profile, "Default", "Preferences")
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	// Chromium refuses a profile with a lock left by a killed run, if the machine's name has changed since.
	if err := os.Remove(filepath.Join(profile, "SingletonLock")); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := errors.Join(blockSavedTabs(profile), folder.Remove(filepath.Join(profile, uploadsName))); err != nil {
		return err
	}
	text, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	var preferences map[string]any
	if json.Unmarshal(text, &preferences) != nil || preferences == nil { // Chromium too would discard a damaged file
		if err := json.Unmarshal([]byte(firstPreferences), &preferences); err != nil {
			return err
		}
	}
	// These are set at every start, since the data folder may have moved.
	preferenceGroup(preferences, "download")["default_directory"] = downloads
	preferenceGroup(preferences, "savefile")["default_directory"] = downloads
	// Chromium would ask before a page's second download, and cover the page with a list after each.
	settings := preferenceGroup(preferenceGroup(preferences, "profile"), "default_content_setting_values")
	settings["automatic_downloads"] = allow
	preferenceGroup(preferences, "download_bubble")["partial_view_enabled"] = false
	// An editor such as Monaco tries to read the clipboard at each paste, and would wait for the answer. What is on it may
	// be another Bot's.
	settings["clipboard"] = block
	preferenceGroup(preferences, "session")["restore_on_startup"] = continueWhereLeftOff
	text, err = json.Marshal(preferences)
	if err != nil {
		return err
	}
	return renameio.WriteFile(file, text, 0o600)
}
