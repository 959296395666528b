package store

import (
	"database/sql"
	"encoding/json"
)

// Permission says whether a Host tool runs, asks first or is not offered.
type Permission string

// The permissions.
const (
	Allow Permission = "allow"
	Ask   Permission = "ask"
	Off   Permission = "off"
)

// HostSettings are those of the gate before the Host tools.
type HostSettings struct {
	// Profile is the one that Tools matched when they were stored. It decides about the tools of later releases.
	Profile string                `json:"profile"`
	Tools   map[string]Permission `json:"tools"`
	// Announce shows a notification for each new client.
	Announce bool `json:"announce"`
}

// HostSettings returns [ErrNotFound] if none have been stored.
func (r *Reader) HostSettings() (settings HostSettings, err error) {
	stored, err := first(all(r, single[[]byte], `SELECT value FROM host_settings`))
	if err == nil {
		err = json.Unmarshal(stored, &settings)
	}
	return settings, err
}

// SetHostSettings stores them.
func (s *Store) SetHostSettings(settings HostSettings) error {
	encoded, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	return s.writeDurably(func(tx *sql.Tx) error {
		return exec(tx, `REPLACE INTO host_settings (id, value) VALUES (1, ?)`, string(encoded))
	})
}
