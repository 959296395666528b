package store

import (
	"database/sql"
	"errors"
	"strings"
)

// A Group's Thread runs no Agent. Each member has a hidden Thread within it, which the engine runs as any other, and the
// person sees the Entries of all of them as one transcript. A hidden Thread's id is that of the Group's, a dot, and more.

// ShownThread returns the id of the Thread in which the person sees one: its own, unless it is a member's.
func ShownThread(id string) string {
	shown, _, _ := strings.Cut(id, ".")
	return shown
}

// IsMemberThread reports whether a Thread is hidden within a Group's.
func IsMemberThread(id string) bool { return strings.Contains(id, ".") }

// withMembers is the set of a Thread and those within it, given an expression for its id.
func withMembers(thread string) string {
	return `(SELECT ` + thread + ` UNION ALL SELECT inner_thread.id FROM threads AS inner_thread
		WHERE inner_thread.within = ` + thread + `)`
}

// withRound is the set of a Turn and, if that is a round, those that it is made up of.
func withRound(turn string) string {
	return `(SELECT ` + turn + ` UNION ALL SELECT inner_turn.id FROM turns AS inner_turn
		WHERE inner_turn.round = ` + turn + `)`
}

// shownEntries is the condition for the transcript of the Thread ?1.
var shownEntries = `thread IN ` + withMembers(`?1`) + ` AND (thread = ?1 OR NOT hidden)`

// memberName is the name of the member whose hidden Thread has that id, and empty for any other Thread.
func memberName(thread string) string {
	return `iif(instr(` + thread + `, '.'), coalesce((SELECT iif(left_name = '', name, left_name) FROM threads AS own
		JOIN bots AS member ON member.id = own.bot WHERE own.id = ` + thread + `), ''), '')`
}

// MemberThreads lists those within a Group's Thread, the one that has worked last first. That of a member which has left
// has the Group as its Bot.
func (r *Reader) MemberThreads(thread string) ([]Thread, error) {
	return all(r, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE within = ?
		ORDER BY (SELECT max(id) FROM turns WHERE thread = threads.id) DESC, rowid`, thread)
}

// ThreadsAsMember lists the hidden Threads that a Bot has in a Group.
func (r *Reader) ThreadsAsMember(group, bot string) ([]string, error) {
	return all(r, single[string],
		`SELECT id FROM threads WHERE bot = ? AND within IN (SELECT id FROM threads WHERE bot = ?)`, bot, group)
}

// memberThread returns a member's Thread within a Group's, which it creates if need be.
func memberThread(tx *sql.Tx, shared, bot string) (string, error) {
	id, err := first(query(tx, single[string], `SELECT id FROM threads WHERE within = ? AND bot = ?`, shared, bot))
	if !errors.Is(err, ErrNotFound) {
		return id, err
	}
	id = newID(shared + ".")
	return id, exec(tx, `INSERT INTO threads (id, bot, within, title, folder, created, updated)
		SELECT ?1, ?2, id, title, folder, ?3, ?3 FROM threads WHERE id = ?4`, id, bot, now(), shared)
}

// groupOf reads the id and the Members of the Group that a Thread belongs to. For a Bot's Thread it has no Members.
func groupOf(tx *sql.Tx, thread string) (group Bot, err error) {
	group.ID, err = first(query(tx, single[string], `SELECT bot FROM threads WHERE id = ?`, thread))
	if err == nil && group.IsGroup() {
		group.Members, err = membersOf(tx, group.ID)
	}
	return group, err
}

// storeMentions keeps whom a queued Message mentions by their ids, so that a new name changes nothing.
func storeMentions(tx *sql.Tx, message Message) error {
	group, err := groupOf(tx, message.Thread)
	if err != nil || !group.IsGroup() {
		return err
	}
	var ids List[string]
	mentioned, _ := group.Mentioned(message.Text)
	for _, member := range mentioned {
		ids = append(ids, member.ID)
	}
	return exec(tx, `UPDATE messages SET mentions = ? WHERE id = ?`, ids, message.ID)
}

// PassWord is the whole answer of a member that has nothing to add. Nobody else sees it.
const PassWord = "PASS"

func isPass(entry Entry) bool {
	said := strings.Trim(entry.Text, " \t\r\n.*`\"")
	return entry.Kind == TextEntry && IsMemberThread(entry.Thread) && said == PassWord
}

// HandOver queues a member's words for another member of the same Thread, as a mail of its Chain.
func (s *Store) HandOver(act Act, to, text string, permit *Permit) (Receipt, error) {
	return s.act(act, func(tx *sql.Tx, chain Chain) (Receipt, error) {
		thread, err := memberThread(tx, ShownThread(act.Thread), to)
		if err != nil {
			return Receipt{}, err
		}
		message := Message{
			Thread:       thread,
			Sender:       Member,
			SenderName:   act.BotName,
			SenderThread: act.Thread,
			Text:         text,
		}
		receipt, err := post(tx, chain, act.Limits, &message)
		if err == nil && permit != nil {
			permit.Request.Thread = thread
			receipt.AwaitsPermit, err = awaitPermit(tx, message, *permit)
		}
		return receipt, err
	})
}

// Seed begins a Group's Thread with the Messages and texts of a Turn from elsewhere, as if that member had taken it there.
func (s *Store) Seed(thread Thread, member string, turn int64) (id string, err error) {
	err = s.writeDurably(func(tx *sql.Tx) error {
		id, err = createThread(tx, thread)
		if err != nil {
			return err
		}
		own, err := memberThread(tx, id, member)
		if err != nil {
			return err
		}
		past, err := s.entries(tx, `turn = ? AND kind IN ('user', 'text') ORDER BY id`, turn)
		if err != nil {
			return err
		}
		for _, entry := range past {
			entry.Thread, entry.Turn, entry.Cue, entry.Hidden = own, 0, 0, false
			if entry.Kind == UserEntry && entry.Sender == "" {
				entry.Thread = id
			}
			if err := insertEntry(tx, &entry, ""); err != nil {
				return err
			}
			if err := publish(tx, entry); err != nil {
				return err
			}
		}
		return nil
	})
	return id, err
}
