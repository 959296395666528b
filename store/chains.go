package store

import (
	"cmp"
	"database/sql"
	"slices"
)

// ChainState says whether a Chain's mail is delivered.
type ChainState string

// The states of a Chain.
const (
	ChainOpen ChainState = "open"
	// ChainPaused keeps further mail parked, and ChainStopped refuses it.
	ChainPaused  ChainState = "paused"
	ChainStopped ChainState = "stopped"
)

// Chain is all the mail and Workers that stem from one Message, and has that Message's id.
type Chain struct {
	ID int64
	// Thread is where it began, and Title is that Thread's. Both are empty once it is deleted.
	Thread, BotName, Title string
	State                  ChainState
	// Mails counts those that were sent, with the runs of Schedules that Bots started at once. Delegated counts the
	// Workers and the Messages to them.
	Mails, Workers, Delegated int
	Updated                   Time
	// Busy means that it has a running Turn, a queued Message or a Worker at work.
	Busy bool
	Spent

	// These are how many mails and Workers had passed when the person last let it go on.
	mailsGranted, workersGranted int
}

// ChainLimits says when a Chain pauses, and what the person is then asked.
type ChainLimits struct {
	// Mails and Workers are how many it may have each time that it is let go on.
	Mails, Workers int
	// Delegated is how many Workers and Messages to them it may have in that time, parked or not. More are refused.
	Delegated int
	// Ask words the Request. Next is the Sender of the first Message that waits, or empty if a Worker does.
	Ask func(chain Chain, next Sender) Request
}

const chainColumns = `id, coalesce(thread, ''), bot_name, title, state, mails, workers, delegated, updated,
	granted, workers_granted,
	id IN (SELECT chain FROM turns WHERE state = 'running' UNION SELECT chain FROM messages WHERE turn = 0 AND NOT held
		UNION SELECT chain FROM workers WHERE state = 'working'),
	(SELECT coalesce(sum(tokens), 0) FROM spending WHERE chain = chains.id),
	(SELECT total(cost) FROM spending WHERE chain = chains.id)`

func (c *Chain) columns() []any {
	return []any{
		&c.ID, &c.Thread, &c.BotName, &c.Title, &c.State, &c.Mails, &c.Workers, &c.Delegated, &c.Updated,
		&c.mailsGranted, &c.workersGranted, &c.Busy, &c.Tokens, &c.Cost,
	}
}

// parksWorker reports whether one more Worker must wait for the person.
func (c *Chain) parksWorker(limits ChainLimits) bool {
	return c.State == ChainPaused || c.Workers-c.workersGranted >= limits.Workers
}

func readChain(tx *sql.Tx, id int64) (Chain, error) {
	return first(query(tx, (*Chain).columns, `SELECT `+chainColumns+` FROM chains WHERE id = ?`, id))
}

// Chain finds a Chain by its id.
func (r *Reader) Chain(id int64) (Chain, error) {
	return first(all(r, (*Chain).columns, `SELECT `+chainColumns+` FROM chains WHERE id = ?`, id))
}

// Chains lists those that are paused, and then the most recently active.
func (r *Reader) Chains(limit int) ([]Chain, error) {
	return all(
		r,
		(*Chain).columns,
		`SELECT `+chainColumns+` FROM chains ORDER BY state = 'paused' DESC, updated DESC LIMIT ?`,
		limit,
	)
}

// extendChain returns the Chain of a Turn, which begins there if it has had no mail or Worker yet.
func extendChain(tx *sql.Tx, turn int64) (Chain, error) {
	var id int64
	if err := tx.QueryRow(`INSERT INTO chains (id, thread, bot_name, title, updated)
		SELECT chain, shown.id, name, shown.title, ?2 FROM turns JOIN threads ON threads.id = thread
		JOIN threads AS shown ON shown.id = coalesce(threads.within, thread) JOIN bots ON bots.id = shown.bot WHERE turns.id = ?1
		ON CONFLICT DO UPDATE SET updated = ?2 RETURNING id`, turn, now()).Scan(&id); err != nil {
		return Chain{}, err
	}
	chain, err := readChain(tx, id)
	if chain.State == ChainStopped {
		err = ErrChainStopped
	}
	return chain, err
}

// JoinChain returns the id of the Chain of a Thread's latest Turn, for a run of a Schedule that is to stay in it. It
// fails with [ErrChainStopped] if the person has stopped that.
func (s *Store) JoinChain(thread string) (id int64, err error) {
	err = s.write(func(tx *sql.Tx) error {
		turns, err := query(tx, single[int64], `SELECT id FROM turns WHERE thread = ? ORDER BY id DESC LIMIT 1`, thread)
		if len(turns) == 0 {
			return err
		}
		chain, err := extendChain(tx, turns[0])
		id = chain.ID
		return err
	})
	return id, err
}

// What waits for the Chain ?1 to go on. A Message to a parked Worker goes when that does.
const (
	parkedWorkers = `FROM workers WHERE parked AND state = 'working' AND chain = ?1`
	parkedMails   = `FROM messages INDEXED BY messages_queued WHERE turn = 0 AND parked AND chain = ?1
		AND thread NOT IN (SELECT thread FROM workers WHERE parked AND state = 'working')`
)

// ResumeChain lets a paused Chain have as many mails and Workers again, those that are parked first. It returns the
// Threads of those.
func (s *Store) ResumeChain(id int64, limits ChainLimits) (threads []string, err error) {
	err = s.writeDurably(func(tx *sql.Tx) error {
		err := exec(tx, `UPDATE chains SET state = 'open', granted = mails - (SELECT count(*) `+parkedMails+`),
			workers_granted = workers - (SELECT count(*) `+parkedWorkers+`) WHERE id = ?1 AND state = 'paused'`, id)
		if err != nil {
			return err
		}
		if err := closeRequestsAbout(tx, ChainLimit, id); err != nil {
			return err
		}
		mailed, err := query(tx, single[string], `UPDATE messages SET parked = 0
			WHERE id IN (SELECT id `+parkedMails+` ORDER BY id LIMIT ?2) RETURNING thread`, id, limits.Mails)
		if err != nil {
			return err
		}
		hired, err := query(tx, single[string], `UPDATE workers SET parked = 0
			WHERE rowid IN (SELECT rowid `+parkedWorkers+` ORDER BY rowid LIMIT ?2) RETURNING thread`,
			id, limits.Workers)
		if err != nil {
			return err
		}
		threads = slices.Concat(mailed, hired)
		return pauseIfParked(tx, id, limits)
	})
	return threads, err
}

// pauseIfParked pauses an open Chain of which anything is parked. It raises the Request where the Chain began, or else
// in the Thread that waits.
func pauseIfParked(tx *sql.Tx, id int64, limits ChainLimits) error {
	chain, err := readChain(tx, id)
	if err != nil || chain.State != ChainOpen {
		return err
	}
	waiting, err := query(tx, func(m *Message) []any { return []any{&m.Thread, &m.Sender} },
		`SELECT thread, '' `+parkedWorkers+` UNION ALL SELECT thread, sender `+parkedMails+` LIMIT 1`, id)
	if len(waiting) == 0 {
		return err
	}
	if err := exec(tx, `UPDATE chains SET state = 'paused' WHERE id = ?`, id); err != nil {
		return err
	}
	request := limits.Ask(chain, waiting[0].Sender)
	request.Kind, request.About, request.Thread = ChainLimit, id, cmp.Or(chain.Thread, waiting[0].Thread)
	_, err = openRequest(tx, request)
	return err
}

// StopChain refuses a Chain any further mail and Workers, holds what it has queued and marks its Workers as stopped.
// It returns the Threads in which it was at work, and those whose queue it changed.
func (s *Store) StopChain(id int64) (working, queued []string, err error) {
	err = s.writeDurably(func(tx *sql.Tx) error {
		if err := exec(tx, `UPDATE chains SET state = 'stopped' WHERE id = ?`, id); err != nil {
			return err
		}
		if err := closeRequestsAbout(tx, ChainLimit, id); err != nil {
			return err
		}
		working, err = query(tx, single[string], `SELECT thread FROM turns WHERE state = 'running' AND chain = ?1
			UNION SELECT thread FROM workers WHERE state = 'working' AND chain = ?1`, id)
		if err != nil {
			return err
		}
		queued, err = query(
			tx,
			single[string],
			`UPDATE messages SET held = 1, parked = parked AND chain != ?1 WHERE turn = 0
			AND (chain = ?1 OR thread IN (SELECT thread FROM workers WHERE state = 'working' AND chain = ?1)) RETURNING thread`,
			id,
		)
		if err != nil {
			return err
		}
		_, err = tx.Exec(`UPDATE workers SET state = 'stopped' WHERE state = 'working' AND chain = ?`, id)
		return err
	})
	return working, queued, err
}
