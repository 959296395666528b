package store

import (
	"database/sql"
	"errors"
	"omacrew/resources/i18n"
	"slices"
	"strconv"
)

// A round is the Turn of a Group's Thread. It lasts from a Message until no member has anything left to answer, so whatever
// waits for a Turn or reports on one works for a Group as it is. The queues of the members' Threads are the line of speakers.

// Line is who speaks in a Group's Thread, and who waits to. Its strings are ids of members' Threads.
type Line struct {
	Speaking string
	// Due has those with a Message that may begin a Turn, in their order. Next is the first of them that waits for no
	// Request, or empty.
	Due  []string
	Next string
}

// Admits reports whether it is a member's turn. One that waits for a Request holds up nobody.
func (l Line) Admits(thread string) bool {
	next := slices.Index(l.Due, l.Next)
	return l.Speaking == "" && (next < 0 || slices.Index(l.Due, thread) <= next)
}

// inLineOrder puts the person's Messages before all others.
const inLineOrder = `NOT (cue AND sender = ''), messages.id`

func lineOf(tx *sql.Tx, shared string) (line Line, err error) {
	speaking, err := query(tx, single[string], `SELECT thread FROM turns INDEXED BY turns_running
		WHERE state = 'running' AND thread IN (SELECT id FROM threads WHERE within = ?)`, shared)
	if err != nil {
		return line, err
	}
	if len(speaking) > 0 {
		line.Speaking = speaking[0]
	}
	type waiter struct {
		thread    string
		isBlocked bool
	}
	// All that a sandbox keeps from working waits on one Request, which may be in any Thread of that Bot.
	waiters, err := query(tx, func(w *waiter) []any { return []any{&w.thread, &w.isBlocked} },
		`SELECT own.id, EXISTS (SELECT 1 FROM requests JOIN threads AS asking ON asking.id = requests.thread
			WHERE kind = ?2 AND asking.bot = own.bot OR kind = ?3 AND asking.id = own.id)
		FROM threads AS own JOIN messages ON thread = own.id
		WHERE within = ?1 AND left_name = '' AND turn = 0 AND NOT held AND NOT parked AND permit IS NULL
		ORDER BY `+inLineOrder, shared, Blocked, MailPermit)
	for _, w := range waiters {
		if !slices.Contains(line.Due, w.thread) {
			line.Due = append(line.Due, w.thread)
		}
		if line.Next == "" && !w.isBlocked {
			line.Next = w.thread
		}
	}
	return line, err
}

// Line reads that of a Group's Thread.
func (r *Reader) Line(shared string) (line Line, err error) {
	err = r.read(func(tx *sql.Tx) error {
		line, err = lineOf(tx, shared)
		return err
	})
	return line, err
}

// OpenRounds lists the Threads of Groups whose round has not ended.
func (r *Reader) OpenRounds() ([]string, error) {
	return all(
		r,
		single[string],
		`SELECT thread FROM turns INDEXED BY turns_running WHERE state = 'running' AND `+isRound,
	)
}

// isRound is the condition for a row of turns.
const isRound = `(SELECT bot FROM threads WHERE id = turns.thread) GLOB 'grp_*'`

// runningRound is zero if there is none.
func runningRound(tx *sql.Tx, shared string) (int64, error) {
	return first(query(tx, single[int64], `SELECT coalesce((SELECT iif(state = 'running', id, 0) FROM turns
		WHERE thread = ? ORDER BY id DESC LIMIT 1), 0)`, shared))
}

// joinRound makes a member's new Turn part of the running round. One that nobody has asked for in the Group's Thread, as
// when a Worker reports, begins a round.
func joinRound(tx *sql.Tx, thread string, turn int64) error {
	shared := ShownThread(thread)
	round, err := runningRound(tx, shared)
	if err == nil && round == 0 {
		err = tx.QueryRow(`INSERT INTO turns (thread, state, started, chain)
			SELECT ?, state, started, chain FROM turns WHERE id = ? RETURNING id`, shared, turn).Scan(&round)
	}
	if err != nil {
		return err
	}
	return exec(tx, `UPDATE turns SET round = ? WHERE id = ?`, round, turn)
}

// Advance is what [Store.AdvanceGroup] has done.
type Advance struct {
	Group string
	// Entries are those that it has added.
	Entries []int64
	Line
}

// AdvanceGroup does all that is due in a Group's Thread, in one step, and nothing if it is called again. It passes queued
// Messages on to those who are to answer them, and ends a round in which nobody speaks or waits to.
func (s *Store) AdvanceGroup(shared string) (done Advance, err error) {
	err = s.write(func(tx *sql.Tx) error {
		group, err := groupOf(tx, shared)
		if err != nil {
			return err
		}
		done = Advance{Group: group.ID}
		if err := passOnNotes(tx, shared, group); err != nil {
			return err
		}
		done.Entries, err = noteUnanswered(tx, shared)
		if err != nil {
			return err
		}
		for {
			done.Line, err = lineOf(tx, shared)
			if err != nil {
				return err
			}
			// A round that is over ends first, so that the next Message has one of its own.
			if err := endRoundIfOver(tx, shared, done.Line); err != nil {
				return err
			}
			entry, err := s.passOnMessage(tx, shared, group, done.Speaking)
			if err != nil || entry == 0 {
				return err
			}
			done.Entries = append(done.Entries, entry)
		}
	})
	return done, err
}

// noteUnanswered turns what waited for a member that has left into notices, and returns their ids.
func noteUnanswered(tx *sql.Tx, shared string) (notices []int64, err error) {
	orphans, err := query(tx, (*Message).columns, `SELECT `+messageColumns+` FROM messages
		WHERE turn = 0 AND thread IN (SELECT id FROM threads WHERE within = ? AND left_name != '') ORDER BY id`, shared)
	if err != nil || len(orphans) == 0 {
		return nil, err
	}
	round, err := runningRound(tx, shared)
	if err != nil {
		return nil, err
	}
	for _, orphan := range orphans {
		text := i18n.Sprintf("%s left the Group before it could answer a Message.", orphan.Member)
		notice := Notice{Text: text, Fault: true}.entry(shared, round)
		if err := insertEntry(tx, &notice, orphan.Text); err != nil {
			return nil, err
		}
		if err := exec(tx, `DELETE FROM messages WHERE id = ?`, orphan.ID); err != nil {
			return nil, err
		}
		notices = append(notices, notice.ID)
	}
	return notices, nil
}

// passOnNotes gives each member what the Group is to be told.
func passOnNotes(tx *sql.Tx, shared string, group Bot) error {
	waiting, err := query(tx, single[int64], `SELECT id FROM notes WHERE thread = ? LIMIT 1`, shared)
	if err != nil || len(waiting) == 0 {
		return err
	}
	for _, member := range group.Members {
		own, err := memberThread(tx, shared, member.ID)
		if err != nil {
			return err
		}
		err = exec(
			tx,
			`INSERT INTO notes (thread, text) SELECT ?, text FROM notes WHERE thread = ? ORDER BY id`,
			own,
			shared,
		)
		if err != nil {
			return err
		}
	}
	return exec(tx, `DELETE FROM notes WHERE thread = ?`, shared)
}

// passOnMessage makes the next Message an Entry, and gives each member that is to answer it a cue. While one speaks, that
// happens only for a Message which goes to that one first. It returns zero if none is ready.
func (s *Store) passOnMessage(tx *sql.Tx, shared string, group Bot, speaking string) (entryID int64, err error) {
	round, err := runningRound(tx, shared)
	if err != nil {
		return 0, err
	}
	queue, err := query(tx, (*Message).columns,
		`SELECT `+messageColumns+` FROM messages WHERE thread = ? AND turn = 0 ORDER BY id`, shared)
	if err != nil || len(group.Members) == 0 {
		return 0, err
	}
	for _, message := range queue {
		if message.Held || message.Parked || round != 0 && !message.Sender.Steers() {
			continue
		}
		answering, err := answeringThreads(tx, message, group)
		if err != nil {
			return 0, err
		}
		if speaking == "" || speaking == answering[0] {
			return s.cue(tx, message, round, answering)
		}
	}
	return 0, nil
}

func (s *Store) cue(tx *sql.Tx, message Message, round int64, answering []string) (entryID int64, err error) {
	entry, err := s.deliver(tx, message.ID, round)
	if err != nil {
		return 0, err
	}
	for _, thread := range answering {
		cue := message
		cue.Thread, cue.Cue = thread, entry.ID
		if err := enqueue(tx, &cue); err != nil {
			return 0, err
		}
	}
	return entry.ID, nil
}

// answeringThreads returns those of the members that a Message mentions, or the lead's if none of those is left.
func answeringThreads(tx *sql.Tx, message Message, group Bot) (threads []string, err error) {
	bots := slices.DeleteFunc(slices.Clone(message.Mentions), func(id string) bool {
		return !slices.ContainsFunc(group.Members, func(member Bot) bool { return member.ID == id })
	})
	if len(bots) == 0 {
		bots = append(bots, group.Members[0].ID)
	}
	for _, bot := range bots {
		thread, err := memberThread(tx, message.Thread, bot)
		if err != nil {
			return nil, err
		}
		threads = append(threads, thread)
	}
	return threads, nil
}

// endRoundIfOver also ends one in which only members are left that wait for the person, once another has spoken or another
// Message is due. The round then counts as having given way, and goes on in a later one.
func endRoundIfOver(tx *sql.Tx, shared string, line Line) error {
	round, err := runningRound(tx, shared)
	if err != nil || round == 0 || line.Speaking != "" || line.Next != "" {
		return err
	}
	parts, err := query(tx, (*Turn).columns, `SELECT `+turnColumns+` FROM turns
		WHERE id IN (SELECT max(id) FROM turns WHERE round = ? GROUP BY thread) ORDER BY id`, round)
	if err != nil {
		return err
	}
	var isAnotherDue, isBlocked, hasHeld, hasUnanswered bool
	members := `thread IN (SELECT id FROM threads WHERE within = ?2)`
	err = tx.QueryRow(
		`SELECT EXISTS (SELECT 1 FROM messages WHERE thread = ?2 AND turn = 0 AND NOT held AND NOT parked),
		EXISTS (SELECT 1 FROM messages WHERE `+members+` AND turn = 0 AND cue AND NOT held
			AND chain = (SELECT chain FROM turns WHERE id = ?1)),
		EXISTS (SELECT 1 FROM messages WHERE `+members+` AND turn = 0 AND held
			AND id > (SELECT min(id) FROM messages WHERE thread IN `+withMembers(`?2`)+` AND turn IN `+withRound(`?1`)+`)),
		EXISTS (SELECT 1 FROM entries WHERE turn = ?1 AND state = 'failed')`,
		round,
		shared,
	).
		Scan(
			&isAnotherDue,
			&isBlocked,
			&hasHeld,
			&hasUnanswered,
		)
	if err != nil || len(line.Due) > 0 && len(parts) == 0 && !isAnotherDue {
		return err
	}
	state := worstState(parts)
	if hasUnanswered {
		state = TurnFailed
	} else if hasHeld && state == TurnDone {
		state = TurnStopped
	}
	if _, err := endTurn(tx, round, state, nil); err != nil {
		return err
	}
	if isBlocked || slices.ContainsFunc(parts, func(part Turn) bool { return part.GaveWay }) {
		err = exec(tx, `UPDATE turns SET gave_way = 1 WHERE id = ?`, round)
	}
	// The person knows of a Turn that they have stopped, but not of what another member has said since.
	if err == nil && len(parts) > 0 && parts[len(parts)-1].State != TurnStopped {
		err = exec(tx, `UPDATE threads SET unread = 1 WHERE id = ?`, shared)
	}
	return err
}

// worstState keeps one member's answer from hiding another's failure. If nobody has spoken, the round was stopped.
func worstState(turns []Turn) TurnState {
	state := TurnStopped
	for _, worse := range []TurnState{TurnDone, TurnStopped, TurnInterrupted, TurnFailed} {
		if slices.ContainsFunc(turns, func(turn Turn) bool { return turn.State == worse }) {
			state = worse
		}
	}
	return state
}

// CutShortMembers lists the Threads of the members whose last Turn did not finish, in the latest round that has any.
func (r *Reader) CutShortMembers(shared string) ([]string, error) {
	return all(r, single[string], `WITH cut AS (SELECT turns.id, thread, round FROM threads
			JOIN turns ON turns.id = (SELECT max(id) FROM turns WHERE thread = threads.id)
			WHERE within = ? AND left_name = '' AND state NOT IN ('done', 'running'))
		SELECT thread FROM cut WHERE round = (SELECT max(round) FROM cut) ORDER BY id`, shared)
}

// followUpRound is [Reader.FollowUp] for a round. A cue or a handover that waits for the person counts as work to come.
func followUpRound(tx *sql.Tx, round Turn) (last Turn, pending bool, err error) {
	const (
		members = `(SELECT id FROM threads WHERE within = ?1)`
		sequels = `FROM messages WHERE thread IN ` + members + ` AND chain = ?2 
			AND (cue OR sender IN ('omacrew', 'worker', 'member'))`
	)
	last, err = first(query(tx, (*Turn).columns, `SELECT `+turnColumns+` FROM turns
		WHERE id = max(?3, (SELECT coalesce(max(round), 0) FROM turns WHERE id IN (SELECT turn `+sequels+`)))`,
		round.Thread, round.Chain, round.ID))
	if err != nil {
		return last, false, err
	}
	err = tx.QueryRow(`SELECT EXISTS (SELECT 1 `+sequels+` AND turn = 0 AND NOT held)
		OR EXISTS (SELECT 1 FROM requests WHERE thread IN `+members+` AND kind = ?3)
		OR ?4 AND EXISTS (SELECT 1 FROM workers WHERE parent_thread IN `+members+` AND state = 'working')`,
		round.Thread, round.Chain, Loop, last.State == TurnDone).Scan(&pending)
	return last, pending, err
}

// gistOfRound has the name and the gist of the last member to speak, or of an earlier one that has told of trouble. It is
// empty for a Turn that is no round.
func gistOfRound(tx *sql.Tx, round int64) (string, error) {
	type speech struct {
		turn int64
		name string
	}
	const looked = 12
	speeches, err := query(
		tx,
		func(s *speech) []any { return []any{&s.turn, &s.name} },
		`SELECT id, `+memberName(
			`thread`,
		)+` FROM turns WHERE round = ? ORDER BY id DESC LIMIT `+strconv.Itoa(
			looked,
		),
		round,
	)
	chosen := ""
	var heardFrom []string
	for _, speech := range speeches {
		said, gistErr := gistOfTexts(tx, speech.turn)
		err = errors.Join(err, gistErr)
		if said == "" || slices.Contains(heardFrom, speech.name) { // whose later words count
			continue
		}
		heardFrom = append(heardFrom, speech.name)
		if TellsOfTrouble(said) {
			return speech.name + ": " + said, err
		}
		if chosen == "" {
			chosen = speech.name + ": " + said
		}
	}
	return chosen, err
}
