package store

import (
	"database/sql"
	"errors"
	"strings"
)

// Permit lets a sandboxed Bot, and its Workers, mail a Bot with full access.
type Permit struct {
	Sender, Recipient string
	// Request asks for it. Its Command gets the text of all the mail that waits.
	Request Request
}

// awaitPermit makes mail wait on the one Request of its pair, unless that has its Permit. The mail is deleted with the
// Request, unless [Store.GivePermit] has let it go.
func awaitPermit(tx *sql.Tx, mail Message, permit Permit) (waits bool, err error) {
	given, err := query(tx, single[bool], `SELECT 1 FROM mail_permits WHERE sender = ? AND recipient = ?`,
		permit.Sender, permit.Recipient)
	if err != nil || len(given) > 0 {
		return false, err
	}
	request, err := permitRequest(tx, permit)
	if err != nil {
		return false, err
	}
	if err := exec(tx, `UPDATE messages SET permit = ? WHERE id = ?`, request, mail.ID); err != nil {
		return false, err
	}
	return true, exec(
		tx,
		`UPDATE requests SET command = command || iif(command = '', '', char(10, 10)) || ? WHERE id = ?`,
		mail.Text,
		request,
	)
}

// permitRequest returns the id of the Request for a Permit, which it opens if need be. One in a member's Thread is that
// Thread's alone, since it goes when the Thread does.
func permitRequest(tx *sql.Tx, permit Permit) (int64, error) {
	request := permit.Request
	request.Kind = MailPermit
	request.Subject = strings.TrimSpace(permit.Sender + " " + permit.Recipient + " " + request.Thread)
	id, err := first(query(tx, single[int64],
		`SELECT id FROM requests WHERE kind = ? AND subject = ?`, request.Kind, request.Subject))
	if errors.Is(err, ErrNotFound) {
		return openRequest(tx, request)
	}
	return id, err
}

// GivePermit closes a [MailPermit] Request, and lets its mail go. A pair of which one is gone gets no Permit.
func (s *Store) GivePermit(request Request) error {
	sender, rest, _ := strings.Cut(request.Subject, " ")
	recipient, _, _ := strings.Cut(rest, " ")
	return s.writeDurably(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE messages SET permit = NULL WHERE permit = ?`, request.ID)
		if err != nil {
			return err
		}
		_, err = tx.Exec(`INSERT OR IGNORE INTO mail_permits SELECT sender.id, recipient.id
			FROM bots AS sender, bots AS recipient WHERE sender.id = ? AND recipient.id = ?`, sender, recipient)
		if err != nil {
			return err
		}
		return exec(tx, `DELETE FROM requests WHERE id = ?`, request.ID)
	})
}

// RefusePermit closes a [MailPermit] Request and drops its mail. It returns the Threads from which that
// came, and those that were opened for nothing else.
func (s *Store) RefusePermit(request Request) (senders, unused []string, err error) {
	sender, _, _ := strings.Cut(request.Subject, " ")
	err = s.writeDurably(func(tx *sql.Tx) error {
		senders, err = query(tx, single[string], `SELECT DISTINCT peer FROM correspondents JOIN threads ON id = peer
			WHERE thread IN (SELECT thread FROM messages WHERE permit = ?1)
			AND (bot = ?2 OR bot IN (SELECT bot FROM workers WHERE lead = ?2))
			UNION SELECT sender_thread FROM messages JOIN threads ON threads.id = sender_thread
			WHERE permit = ?1 AND left_name = ''`, request.ID, sender)
		if err != nil {
			return err
		}
		unused, err = query(
			tx,
			single[string],
			`SELECT DISTINCT thread FROM messages AS mail WHERE permit = ?1 AND sender != 'member'
			AND NOT EXISTS (SELECT 1 FROM messages WHERE thread = mail.thread AND permit IS NOT ?1)
			AND NOT EXISTS (SELECT 1 FROM entries WHERE thread = mail.thread)`,
			request.ID,
		)
		if err != nil {
			return err
		}
		return exec(tx, `DELETE FROM requests WHERE id = ?`, request.ID)
	})
	return senders, unused, err
}
