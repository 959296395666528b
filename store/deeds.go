package store

import "database/sql"

// DeedKind says what a [Deed] is.
type DeedKind string

// The kinds of Deed. The first two are the person's.
const (
	Accepted DeedKind = "approved"
	Refused  DeedKind = "rejected"
	Visited  DeedKind = "visited"
)

// Deed is something for a Chain's receipt that no Entry tells.
type Deed struct {
	Turn    int64
	Created Time
	Kind    DeedKind
	Text    string
}

// AddDeed adds one to a Thread's latest Turn, if it has any. A site counts once a Turn.
func (s *Store) AddDeed(thread string, deed Deed) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`WITH latest AS (SELECT id FROM turns WHERE thread = ?1 ORDER BY id DESC LIMIT 1)
			INSERT INTO deeds (turn, created, kind, text) SELECT id, ?2, ?3, ?4 FROM latest
			WHERE ?3 != 'visited' OR NOT EXISTS (SELECT 1 FROM deeds WHERE turn = latest.id AND kind = ?3 AND text = ?4)`,
			thread, deed.Created, deed.Kind, deed.Text)
		return err
	})
}

// ChainTurn is a Turn with who took it and what it used.
type ChainTurn struct {
	Turn
	Bot, BotName string
	Spent
}

// ChainEntry is a Message or a tool call.
type ChainEntry struct {
	Turn    int64
	Created Time
	Kind    EntryKind
	State   EntryState
	Sender  Sender
	// Text is the start of a Message, or the name of a tool. Addresses are the values of its arguments called "url".
	SenderName, Text, Server, Subject, File string
	Addresses                               List[string]
}

// ChainHistory is what is on record of a Chain, even of one that is a single Turn. Each list is oldest first.
type ChainHistory struct {
	Turns   []ChainTurn
	Entries []ChainEntry
	Deeds   []Deed
	// Spent includes that of Threads which have been deleted.
	Spent
}

// ChainHistory reads one.
func (r *Reader) ChainHistory(chain int64) (h ChainHistory, err error) {
	const ofChain = ` WHERE turn IN (SELECT id FROM turns WHERE chain = ?1)`
	turnColumns := func(t *ChainTurn) []any { return append(t.columns(), &t.Bot, &t.BotName, &t.Tokens, &t.Cost) }
	entryColumns := func(e *ChainEntry) []any {
		return []any{
			&e.Turn, &e.Created, &e.Kind, &e.State, &e.Sender, &e.SenderName, &e.Text, &e.Server, &e.Subject, &e.File,
			&e.Addresses,
		}
	}
	err = r.read(func(tx *sql.Tx) error {
		h.Turns, err = query(tx, turnColumns, `SELECT turns.id, thread, state, started, ended, gave_way, chain,
			bot, iif(left_name = '', name, left_name), turns.tokens, turns.cost
			FROM turns JOIN threads ON threads.id = thread JOIN bots ON bots.id = bot WHERE chain = ? ORDER BY turns.id`, chain)
		if err != nil {
			return err
		}
		h.Entries, err = query(tx, entryColumns, `SELECT turn, created, kind, state, sender, sender_name,
			substr(text, 1, 400), server, subject, file,
			(SELECT json_group_array(atom) FROM json_tree(iif(json_valid(arguments), arguments, '{}'))
				WHERE key = 'url' AND type = 'text')
			FROM entries`+ofChain+` AND kind IN ('user', 'tool') AND NOT hidden ORDER BY id`, chain)
		if err != nil {
			return err
		}
		h.Deeds, err = query(tx, func(d *Deed) []any { return []any{&d.Turn, &d.Created, &d.Kind, &d.Text} },
			`SELECT turn, created, kind, text FROM deeds`+ofChain+` ORDER BY id`, chain)
		if err != nil {
			return err
		}
		return tx.QueryRow(`SELECT coalesce(sum(tokens), 0), total(cost) FROM spending WHERE chain = ?`, chain).
			Scan(&h.Tokens, &h.Cost)
	})
	return h, err
}
