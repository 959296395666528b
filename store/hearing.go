package store

import (
	"database/sql"
	"errors"
	"unicode/utf8"
)

// Said is a Message to a Group, a member's text or a handover, as another member is told of it.
type Said struct {
	Entry
	// Withheld means that it is from a sandbox, and that the listener has full access and no [Permit] for that.
	Withheld bool
	// IsCue means that it is a Message which the listener is about to answer.
	IsCue bool
}

// Unheard is what was said in a Group's Thread since a member last spoke.
type Unheard struct {
	// Group has its Members.
	Group Bot
	// Listener is the id of the member, and IsFirst means that its Agent has been told nothing yet.
	Listener string
	IsFirst  bool
	// Said is the latest part, oldest first, and LeftOut counts the rest.
	Said    []Said
	LeftOut int
	// Until is for [Store.MarkHeard].
	Until int64
}

// unheard has the Entries that the member's Thread ?1, which is "own", has yet to hear. "author" is the Thread that each is from.
const unheard = `FROM threads AS own JOIN entries ON entries.id > own.heard AND entries.thread IN
		(SELECT id FROM threads WHERE id = own.within OR within = own.within AND id != own.id)
	JOIN threads AS author ON author.id = iif(sender = 'member', sender_thread, entries.thread)
	JOIN bots AS speaker ON speaker.id = author.bot JOIN bots AS listener ON listener.id = own.bot
	WHERE own.id = ?1 AND NOT hidden AND author.id != own.id
	AND (kind = 'text' OR kind = 'user' AND (sender = 'member' OR entries.thread = own.within))`

// isWithheld is the rule on mail out of a sandbox, for a row of [unheard].
const isWithheld = `(listener.full_access AND author.within IS NOT NULL AND NOT speaker.full_access
	AND NOT author.left_full_access
	AND NOT EXISTS (SELECT 1 FROM mail_permits WHERE mail_permits.sender = speaker.id AND recipient = listener.id))`

// Unheard reads up to that many characters of it, for a member's running Turn. The oldest Entry may go past them.
func (r *Reader) Unheard(thread string, characters int) (u Unheard, err error) {
	err = r.read(func(tx *sql.Tx) error {
		err := tx.QueryRow(
			`SELECT own.bot, own.heard = 0, (SELECT max(id) FROM entries), bots.id, name FROM threads AS own
			JOIN threads AS shared ON shared.id = own.within JOIN bots ON bots.id = shared.bot WHERE own.id = ?`,
			thread,
		).
			Scan(
				&u.Listener,
				&u.IsFirst,
				&u.Until,
				&u.Group.ID,
				&u.Group.Name,
			)
		if err != nil {
			return err
		}
		u.Group.Members, err = membersOf(tx, u.Group.ID)
		if err != nil {
			return err
		}
		// A Message that it has had as a cue before is in its own record.
		const cues = `(SELECT cue FROM entries AS copy WHERE copy.thread = ?1 AND copy.cue AND copy.id > own.heard`
		const running = ` (SELECT max(id) FROM turns WHERE thread = ?1))`
		latest, err := query(tx, func(s *Said) []any { return []any{&s.ID, &s.Withheld, &s.IsCue} },
			`SELECT entries.id, `+isWithheld+`, entries.id IN `+cues+` AND copy.turn =`+running+` `+unheard+`
			AND entries.id NOT IN `+cues+` AND copy.turn !=`+running+`
			AND entries.id NOT IN (SELECT cue FROM messages WHERE thread = ?1 AND turn = 0 AND NOT held)
			ORDER BY entries.id DESC`, thread)
		for len(latest) > 0 && characters > 0 && err == nil {
			said := latest[0]
			said.Entry, err = first(r.entries(tx, `id = ?`, said.ID))
			if said.Withheld || said.IsCue {
				said.Text, said.Attachments = "", nil
			}
			const forItsAuthor = 40
			characters -= utf8.RuneCountInString(said.Text) + forItsAuthor
			u.Said, latest = append([]Said{said}, u.Said...), latest[1:]
		}
		u.LeftOut = len(latest)
		return err
	})
	return u, err
}

// MarkHeard records that a member's Agent has taken what was [Unheard].
func (s *Store) MarkHeard(thread string, until int64) error {
	return s.write(
		func(tx *sql.Tx) error { return exec(tx, `UPDATE threads SET heard = ? WHERE id = ?`, until, thread) },
	)
}

// deriveHeard sets how far a member has heard from how far its Native Session knows its Thread. Nobody else speaks during a
// member's Turn, so it has heard all before the last Message that it knows.
func deriveHeard(tx *sql.Tx, thread string) error {
	return exec(
		tx,
		`UPDATE threads SET heard = iif(native_session = '' OR within IS NULL, 0, coalesce((SELECT max(id) FROM entries
		WHERE thread = ?1 AND kind = 'user' AND (untold = 0 OR id < untold)), 0)) WHERE id = ?1`,
		thread,
	)
}

// AskToHear raises a [MailPermit] Request in a member's Thread for each member whose words would be withheld from it. The person
// is asked once in a Thread about each. Ask words the Request. It reports whether it has raised any.
func (s *Store) AskToHear(thread string, ask func(speaker, listener Bot) Permit) (raised bool, err error) {
	type pair struct{ speaker, listener Bot }
	pairs, err := all(&s.Reader,
		func(p *pair) []any { return []any{&p.speaker.ID, &p.speaker.Name, &p.listener.ID, &p.listener.Name} },
		`SELECT DISTINCT speaker.id, speaker.name, listener.id, listener.name `+unheard+` AND `+isWithheld+`
		AND author.left_name = '' AND speaker.id NOT IN (SELECT value FROM json_each(own.asked_to_hear))`, thread)
	if len(pairs) == 0 {
		return false, err
	}
	return true, s.writeDurably(func(tx *sql.Tx) error {
		for _, pair := range pairs {
			permit := ask(pair.speaker, pair.listener)
			permit.Request.Thread = thread
			_, openErr := permitRequest(tx, permit)
			markErr := exec(tx, `UPDATE threads SET asked_to_hear = json_insert(asked_to_hear, '$[#]', ?) WHERE id = ?`,
				pair.speaker.ID, thread)
			if err := errors.Join(openErr, markErr); err != nil {
				return err
			}
		}
		return nil
	})
}
