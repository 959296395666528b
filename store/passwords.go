package store

import (
	"database/sql"
)

// Password is what is known of one that the person has stored for a site. The password itself is elsewhere.
type Password struct {
	ID int64
	// Origin is as a page has it, such as "https://example.org".
	Name, Origin, User string
	// Secrets is the key of the password.
	Secrets string
	// Bots has the ids of those that may have it filled in.
	Bots List[string]
}

const selectPasswords = `SELECT id, name, origin, user, secrets,
	(SELECT json_group_array(bot) FROM password_bots WHERE password = id) FROM passwords `

func (p *Password) columns() []any {
	return []any{&p.ID, &p.Name, &p.Origin, &p.User, &p.Secrets, &p.Bots}
}

// Passwords lists them by name.
func (r *Reader) Passwords() ([]Password, error) {
	return all(r, (*Password).columns, selectPasswords+`ORDER BY name_key`)
}

// Password finds one by its name, give or take case and spacing.
func (r *Reader) Password(name string) (Password, error) {
	return first(all(r, (*Password).columns, selectPasswords+`WHERE name_key = ?`, nameKey(name)))
}

// PutPassword adds one and gives it an id, or replaces the one that has. It returns [ErrNameTaken] if another has the
// name.
func (s *Store) PutPassword(p *Password) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		err := tx.QueryRow(`INSERT INTO passwords VALUES (nullif(?1, 0), ?2, ?3, ?4, ?5, ?6)
			ON CONFLICT (id) DO UPDATE SET name = ?2, name_key = ?3, origin = ?4, user = ?5, secrets = ?6 RETURNING id`,
			p.ID, p.Name, nameKey(p.Name), p.Origin, p.User, p.Secrets).Scan(&p.ID)
		if err != nil {
			return nameConflict(err)
		}
		if _, err := tx.Exec(`DELETE FROM password_bots WHERE password = ?`, p.ID); err != nil {
			return err
		}
		_, err = tx.Exec(
			`INSERT INTO password_bots SELECT ?, id FROM bots WHERE id IN (SELECT value FROM json_each(?))`,
			p.ID,
			p.Bots,
		)
		return err
	})
}

// DeletePassword returns [ErrNotFound] for one that has gone.
func (s *Store) DeletePassword(id int64) error {
	return s.writeDurably(func(tx *sql.Tx) error { return exec(tx, `DELETE FROM passwords WHERE id = ?`, id) })
}
