package store

import (
	"cmp"
	"database/sql"
	"math"
	"slices"
)

var entryColumns = `id, thread, turn, kind, state, created, ended, server, subject, offer,
	file, added, removed, plan, octet_length(details) > 0, sender, sender_name, sender_thread,
	kind = 'tool' AND EXISTS (SELECT 1 FROM frames WHERE entry = entries.id AND replayed), cue, hidden,
	` + memberName(`entries.thread`) + `, ` + wholeText

func (e *Entry) columns() []any {
	return []any{
		&e.ID,
		&e.Thread,
		&e.Turn,
		&e.Kind,
		&e.State,
		&e.Created,
		&e.Ended,
		&e.Server,
		&e.Subject,
		&e.Offer,
		&e.File,
		&e.Added,
		&e.Removed,
		&e.Plan,
		&e.HasDetails,
		&e.Sender,
		&e.SenderName,
		&e.SenderThread,
		&e.HasFrames,
		&e.Cue,
		&e.Hidden,
		&e.Member,
		&e.Text,
	}
}

// Latest stands for the end of a Thread in [Reader.EntriesBefore].
const Latest = math.MaxInt64

func (r *Reader) entries(tx *sql.Tx, condition string, args ...any) ([]Entry, error) {
	entries, err := query(tx, (*Entry).columns, `SELECT `+entryColumns+` FROM entries WHERE `+condition, args...)
	for i := 0; err == nil && i < len(entries); i++ {
		if kind := entries[i].Kind; kind == UserEntry || kind == ToolEntry {
			entries[i].Attachments, err = r.attachments(tx, ownedByEntry, cmp.Or(entries[i].Cue, entries[i].ID))
		}
		if err == nil && entries[i].Kind == ToolEntry && len(entries[i].Attachments) == 0 {
			entries[i].Attachments, err = r.toolPictures(tx, entries[i].ID)
		}
	}
	return entries, err
}

func (r *Reader) findEntries(condition string, args ...any) (entries []Entry, err error) {
	err = r.read(func(tx *sql.Tx) error {
		entries, err = r.entries(tx, condition, args...)
		return err
	})
	return entries, err
}

// Entry finds an Entry by its id.
func (r *Reader) Entry(id int64) (Entry, error) { return first(r.findEntries(`id = ?`, id)) }

// EntriesBefore returns up to limit of the Entries that come just before the one with that id, oldest first.
func (r *Reader) EntriesBefore(thread string, before int64, limit int) ([]Entry, error) {
	return r.findEntries(`id IN (SELECT id FROM entries WHERE `+shownEntries+` AND id < ?2 ORDER BY id DESC LIMIT ?3)
		ORDER BY id`, thread, before, limit)
}

// EntriesAfter returns up to limit of the Entries that follow the one with that id, oldest first.
func (r *Reader) EntriesAfter(thread string, after int64, limit int) ([]Entry, error) {
	return r.findEntries(`id IN (SELECT id FROM entries WHERE `+shownEntries+` AND id > ?2 ORDER BY id LIMIT ?3)
		ORDER BY id`, thread, after, limit)
}

// TurnEntries returns the Entries of one Turn or round, oldest first.
func (r *Reader) TurnEntries(turn int64) ([]Entry, error) {
	return r.findEntries(
		`turn IN `+withRound(`?1`)+` AND (turn = ?1 OR NOT hidden) AND kind != 'changes' ORDER BY id`,
		turn,
	)
}

// WrittenFiles lists the files that a Thread's tool calls have written, the latest first.
func (r *Reader) WrittenFiles(thread string, limit int) ([]string, error) {
	return all(
		r,
		single[string],
		`SELECT file FROM entries WHERE thread IN `+withMembers(`?1`)+` AND file != ''
		GROUP BY file ORDER BY max(id) DESC LIMIT ?2`,
		thread,
		limit,
	)
}

// ArgumentsWith lists the arguments of those tool calls of a Turn that had a text among them.
func (r *Reader) ArgumentsWith(turn int64, text string) ([]string, error) {
	return all(r, single[string],
		`SELECT arguments FROM entries WHERE turn IN `+withRound(`?1`)+` AND instr(arguments, ?2)`, turn, text)
}

// Body reads the large parts of an Entry.
func (r *Reader) Body(entry int64) (Body, error) {
	return first(all(r, func(b *Body) []any { return []any{&b.Arguments, &b.Details, &b.Diff} },
		`SELECT arguments, details, diff FROM entries WHERE id = ?`, entry))
}

// Snapshot is a Thread with all its Entries and its queue as they stood at one moment. So each Message is in exactly one
// of the two, and one that has left the queue shows in the Thread's state.
type Snapshot struct {
	Thread  Thread
	Entries []Entry
	Queue   []Message
}

// Snapshot reads one.
func (r *Reader) Snapshot(thread string) (s Snapshot, err error) {
	err = r.read(func(tx *sql.Tx) error {
		s.Thread, err = first(
			query(tx, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE id = ?`, thread),
		)
		if err != nil {
			return err
		}
		s.Entries, err = r.entries(tx, shownEntries+` AND kind != 'changes' ORDER BY id`, thread)
		if err != nil {
			return err
		}
		s.Queue, err = r.queue(tx, thread)
		return err
	})
	return s, err
}

// Transcript returns the Entries and the queue of a [Snapshot].
func (r *Reader) Transcript(thread string) (entries []Entry, queue []Message, err error) {
	s, err := r.Snapshot(thread)
	return s.Entries, s.Queue, err
}

// SentTexts lists up to limit of the person's own Messages to a Bot, the latest first. Those of one Thread, if it is given,
// come before those of the Bot's other recent ones.
func (r *Reader) SentTexts(bot, thread string, limit int) ([]string, error) {
	const threadsLooked = 20
	threads, err := all(r, single[string], `SELECT id FROM threads WHERE bot = ? AND within IS NULL
		ORDER BY id = ? DESC, updated DESC LIMIT ?`, bot, thread, threadsLooked)
	var texts []string
	for i := 0; err == nil && i < len(threads) && len(texts) < limit; i++ {
		var sent []string
		sent, err = all(r, single[string], `SELECT text FROM entries
			WHERE thread = ? AND kind = 'user' AND sender = '' AND text != '' ORDER BY id DESC LIMIT ?`,
			threads[i], limit-len(texts))
		texts = append(texts, sent...)
	}
	return slices.Compact(texts), err
}
