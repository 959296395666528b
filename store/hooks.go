package store

import (
	"database/sql"
	"encoding/json"
	"errors"
)

// FirstTrust records the digests of what git would run in a folder, before a Bot first works there. It does nothing if a
// Bot has worked in that folder or in one around it, and so may have written them.
func (s *Store) FirstTrust(folder string, digests map[string]string) error {
	return s.trust(`INSERT INTO trusted_hooks (folder, digests) SELECT ?1, ?2
		WHERE NOT EXISTS (SELECT 1 FROM trusted_hooks WHERE instr(?1 || '/', rtrim(folder, '/') || '/') = 1)`, folder, digests)
}

// Trust records those that the person has accepted.
func (s *Store) Trust(folder string, digests map[string]string) error {
	return s.trust(`REPLACE INTO trusted_hooks (folder, digests) VALUES (?1, ?2)`, folder, digests)
}

func (s *Store) trust(statement, folder string, digests map[string]string) error {
	encoded, err := json.Marshal(digests)
	if err != nil {
		return err
	}
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(statement, folder, string(encoded))
		return err
	})
}

// Trusted returns the digests for a folder, by path. There are none unless they were recorded.
func (r *Reader) Trusted(folder string) (digests map[string]string, err error) {
	encoded, err := first(all(r, single[string], `SELECT digests FROM trusted_hooks WHERE folder = ?`, folder))
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal([]byte(encoded), &digests)
	return digests, err
}
