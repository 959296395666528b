package store

import (
	"database/sql"
	"encoding/json"
)

// Account is a sign-in at a provider or at an MCP server of the person's. Its tokens are elsewhere.
type Account struct {
	ID int64 `json:"-"`
	// It has either a Provider with Services, or the id of a Server. Place is the name of either.
	Provider string   `json:"provider,omitempty"`
	Services []string `json:"services,omitempty"`
	Server   string   `json:"server,omitempty"`
	Place    string   `json:"place"`
	// Removals counts how often each service has been taken from it, so that one which comes back has a new key.
	Removals map[string]int `json:"removals,omitempty"`
	// Name is for people and Identity for telling accounts apart. Not every provider gives them.
	Name     string `json:"name,omitempty"`
	Identity string `json:"identity,omitempty"`
	// Way is how the person signed in, and ClientID is that of their own client.
	Way      string `json:"way"`
	ClientID string `json:"client_id,omitempty"`
	// Secrets is the key of the tokens.
	Secrets   string `json:"secrets"`
	SignedOut bool   `json:"signed_out,omitempty"`
}

// Accounts lists them, oldest first.
func (r *Reader) Accounts() ([]Account, error) {
	type row struct {
		id    int64
		value []byte
	}
	rows, err := all(
		r, func(r *row) []any { return []any{&r.id, &r.value} }, `SELECT id, value FROM accounts ORDER BY id`,
	)
	accounts := make([]Account, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		accounts[i].ID = rows[i].id
		err = json.Unmarshal(rows[i].value, &accounts[i])
	}
	return accounts, err
}

// PutAccount adds an account and gives it an id, or replaces the one that has. In the same step it opens a Request
// about it, if given one, in place of any other. An account that is signed in has none.
func (s *Store) PutAccount(account *Account, request *Request) error {
	encoded, err := json.Marshal(account)
	if err != nil {
		return err
	}
	return s.writeDurably(func(tx *sql.Tx) error {
		err := tx.QueryRow(
			`REPLACE INTO accounts VALUES (nullif(?, 0), ?) RETURNING id`, account.ID, string(encoded),
		).Scan(&account.ID)
		if err == nil && (request != nil || !account.SignedOut) {
			err = closeRequestsAbout(tx, SignedOut, account.ID)
		}
		if err == nil && request != nil {
			_, err = openRequest(tx, *request)
		}
		return err
	})
}

// DeleteAccount withdraws its Request too.
func (s *Store) DeleteAccount(id int64) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		if err := closeRequestsAbout(tx, SignedOut, id); err != nil {
			return err
		}
		return exec(tx, `DELETE FROM accounts WHERE id = ?`, id)
	})
}
