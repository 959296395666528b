package store

import (
	"database/sql"
	"encoding/json"

	"omacrew/store/setting"
)

// Settings is what the person has set for the whole app, and what the app remembers about them.
type Settings struct {
	setting.Values
	// ToldKeepsRunning means that the person knows that closing the window does not end the app, and OfferedLogin that
	// they have been offered to start it at login.
	ToldKeepsRunning bool `json:"told_keeps_running"`
	OfferedLogin     bool `json:"offered_login"`
	// OwesParts means that they have made their first Bot, and are yet to be offered the parts for their desktop.
	OwesParts bool `json:"owes_parts,omitempty"`
	// TextZoom is how many steps the text of Threads is larger than usual, or smaller if it is negative.
	TextZoom int `json:"text_zoom,omitempty"`
}

// Settings returns the settings, with defaults for any that have not been stored.
func (r *Reader) Settings() (Settings, error) {
	settings := Settings{Values: setting.Defaults()}
	stored, err := all(r, single[[]byte], `SELECT value FROM settings`)
	if len(stored) > 0 {
		err = json.Unmarshal(stored[0], &settings)
	}
	return settings, err
}

// SetSettings stores the settings.
func (s *Store) SetSettings(settings Settings) error {
	encoded, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	return s.writeDurably(func(tx *sql.Tx) error {
		return exec(tx, `REPLACE INTO settings (id, value) VALUES (1, ?)`, string(encoded))
	})
}
