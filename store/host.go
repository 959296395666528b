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

// HostEventState says what became of a call to a Host tool.
type HostEventState string

// The states. A call is denied by the person or their silence, and blocked by a setting, the pause or the input lock.
// The last three are not those of calls.
const (
	CallWaiting    HostEventState = "waiting"
	CallRunning    HostEventState = "running"
	CallDone       HostEventState = "done"
	CallFailed     HostEventState = "failed"
	CallDenied     HostEventState = "denied"
	CallBlocked    HostEventState = "blocked"
	CallCancelled  HostEventState = "cancelled"
	ClientAttached HostEventState = "attached"
	ClientDetached HostEventState = "detached"
	GateNotice     HostEventState = "notice"
)

// HostEvent is a line of the feed of what clients do on the Host.
type HostEvent struct {
	ID           int64
	Created      Time
	Client, Tool string
	State        HostEventState
	// Summary says what was to be done, and Note why it was not.
	Summary, Note string
}

const selectHostEvents = `SELECT id, created, client, tool, state, summary, note FROM host_activity `

func (a *HostEvent) columns() []any {
	return []any{&a.ID, &a.Created, &a.Client, &a.Tool, &a.State, &a.Summary, &a.Note}
}

// MaxHostEvents is how many lines the feed keeps.
const MaxHostEvents = 10_000

// HostEvents lists the latest lines, newest first.
func (r *Reader) HostEvents(limit int) ([]HostEvent, error) {
	return all(r, (*HostEvent).columns, selectHostEvents+`ORDER BY id DESC LIMIT ?`, limit)
}

// HostCalls is [Reader.HostEvents] for the lines that are calls.
func (r *Reader) HostCalls(limit int) ([]HostEvent, error) {
	return all(r, (*HostEvent).columns, selectHostEvents+`WHERE tool != '' ORDER BY id DESC LIMIT ?`, limit)
}

// RecordHostEvent adds a line and gives it an id, or updates the one that has.
func (s *Store) RecordHostEvent(a *HostEvent) error {
	return s.write(func(tx *sql.Tx) error {
		if a.ID != 0 {
			return exec(tx, `UPDATE host_activity SET state = ?, summary = ?, note = ? WHERE id = ?`, a.State, a.Summary, a.Note, a.ID)
		}
		if err := tx.QueryRow(`INSERT INTO host_activity (created, client, tool, state, summary, note) VALUES (?, ?, ?, ?, ?, ?) RETURNING id`,
			now(), a.Client, a.Tool, a.State, a.Summary, a.Note).Scan(&a.ID); err != nil {
			return err
		}
		_, err := tx.Exec(`DELETE FROM host_activity WHERE id <= ?`, a.ID-MaxHostEvents)
		return err
	})
}

// CancelOpenHostCalls ends the calls that the last run of the app left unfinished.
func (s *Store) CancelOpenHostCalls(note string) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE host_activity SET state = ?, note = ? WHERE state IN (?, ?)`, CallCancelled, note, CallWaiting, CallRunning)
		return err
	})
}
