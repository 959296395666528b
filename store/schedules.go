package store

import (
	"database/sql"
	"time"
)

// Timing says when a Schedule runs: by Cron, or Every so often from At, or else once, At that time.
type Timing struct {
	At    Time
	Every time.Duration
	// Zone is the IANA name of the zone that Cron is read in, and empty for the person's own.
	Cron, Zone string
}

// Once reports whether there is only one run.
func (t Timing) Once() bool { return t.Every == 0 && t.Cron == "" }

// Pauser is who has paused a Schedule. It is empty for one that is not paused.
type Pauser string

// The Pausers.
const (
	PausedByPerson Pauser = "person"
	PausedByBot    Pauser = "bot"
)

// Schedule gives a Bot a Message at set times.
type Schedule struct {
	ID           int64
	Bot, BotName string
	Name, Text   string
	Timing
	// Next is zero when no run is left.
	Next     Time
	PausedBy Pauser
	// OneThread keeps all runs in Thread, which the next run opens if it is empty.
	OneThread bool
	Thread    string
	// A run is skipped unless the output of Command, or the content of Folder, no longer has that Digest.
	Command, Folder, Digest string
	// Request is the one that asks to approve Command, or how often it runs. It is zero once the Schedule may run.
	Request int64
	// UnapprovedTurns is the most that it starts in a day, if a Bot has added it and the person was never asked.
	UnapprovedTurns int
	// Chain is the one that its first run stays in, or zero.
	Chain int64
	// Keep is how many of its runs' Threads stay, and zero for all.
	Keep int
	// Silent keeps back the notifications of all that stems from its runs.
	Silent bool
	// Last is the state of the latest run that was not missed.
	Last RunState
}

const selectSchedules = `SELECT schedules.id, bot, bots.name, schedules.name, text, at, every, cron, zone, next, paused_by, one_thread,
	coalesce(thread, ''), command, schedules.folder, digest, coalesce(request, 0), schedules.silent,
	unapproved_turns, chain, keep,
	coalesce((SELECT state FROM runs WHERE schedule = schedules.id AND state != 'missed' ORDER BY id DESC LIMIT 1), '')
	FROM schedules JOIN bots ON bots.id = bot `

func (s *Schedule) columns() []any {
	return []any{
		&s.ID,
		&s.Bot,
		&s.BotName,
		&s.Name,
		&s.Text,
		&s.At,
		&s.Every,
		&s.Cron,
		&s.Zone,
		&s.Next,
		&s.PausedBy,
		&s.OneThread,
		&s.Thread,
		&s.Command,
		&s.Folder,
		&s.Digest,
		&s.Request,
		&s.Silent,
		&s.UnapprovedTurns,
		&s.Chain,
		&s.Keep,
		&s.Last,
	}
}

// Schedule finds a Schedule by its id.
func (r *Reader) Schedule(id int64) (Schedule, error) {
	return first(all(r, (*Schedule).columns, selectSchedules+`WHERE schedules.id = ?`, id))
}

// Schedules lists a Bot's Schedules, or those of all Bots for "", oldest first.
func (r *Reader) Schedules(bot string) ([]Schedule, error) {
	return all(r, (*Schedule).columns, selectSchedules+`WHERE ? IN ('', bot) ORDER BY schedules.id`, bot)
}

// spentKept is how many of a Bot's Schedules stay when they have no run left.
const spentKept = 20

// AddSchedule stores a Schedule, along with the Request that it waits for if one is given. A Request with an id is one
// that other Schedules wait for already, and gets the new wording.
func (s *Store) AddSchedule(n Schedule, ask *Request) (id int64, err error) {
	err = s.writeDurably(func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM schedules WHERE id IN (SELECT id FROM schedules WHERE bot = ? AND next = 0
			AND id NOT IN (SELECT schedule FROM runs WHERE `+runIsOpen+`) ORDER BY id DESC LIMIT -1 OFFSET ?)`,
			n.Bot, spentKept)
		if err != nil {
			return err
		}
		row := tx.QueryRow(`INSERT INTO schedules (bot, name, text, at, every, cron, zone, next, one_thread, thread,
			command, folder, unapproved_turns, chain, keep)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ''), ?, ?, ?, ?, ?) RETURNING id`,
			n.Bot, n.Name, n.Text, n.At, n.Every, n.Cron, n.Zone, n.Next, n.OneThread, n.Thread,
			n.Command, n.Folder, n.UnapprovedTurns, n.Chain, n.Keep)
		if err := row.Scan(&id); err != nil || ask == nil {
			return err
		}
		request := *ask
		request.About = id
		if request.ID == 0 {
			request.ID, err = openRequest(tx, request)
		} else {
			err = rewordRequest(tx, request)
		}
		if err != nil {
			return err
		}
		return exec(tx, `UPDATE schedules SET request = ? WHERE id = ?`, request.ID, id)
	})
	return id, err
}

// SaveSchedule replaces all but a Schedule's Bot, Digest and Chain. A Request of zero approves it, and the one that
// asked is closed once no Schedule waits for it.
func (s *Store) SaveSchedule(n Schedule) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		err := exec(tx, `UPDATE schedules SET name = ?, text = ?, at = ?, every = ?, cron = ?, zone = ?, next = ?,
			paused_by = ?, one_thread = ?, thread = nullif(?, ''), command = ?, folder = ?, request = nullif(?, 0),
			silent = ?, unapproved_turns = ?, keep = ? WHERE id = ?`,
			n.Name, n.Text, n.At, n.Every, n.Cron, n.Zone, n.Next,
			n.PausedBy, n.OneThread, n.Thread, n.Command, n.Folder, n.Request,
			n.Silent, n.UnapprovedTurns, n.Keep, n.ID)
		if err != nil {
			return err
		}
		return closeSettledRequests(tx)
	})
}

// RemoveSchedule removes a Schedule with its history and its Request. The Threads of its runs stay.
func (s *Store) RemoveSchedule(id int64) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		if err := exec(tx, `DELETE FROM schedules WHERE id = ?`, id); err != nil {
			return err
		}
		return closeSettledRequests(tx)
	})
}

func closeSettledRequests(tx *sql.Tx) error {
	_, err := tx.Exec(`DELETE FROM requests WHERE kind IN (?, ?)
		AND id NOT IN (SELECT request FROM schedules WHERE request IS NOT NULL)`, Check, Pace)
	return err
}

// SpareThread finds the oldest Thread of a Schedule's runs, apart from the latest keep, that can go without loss. The
// person has read it and has not pinned it or written in it or to its Workers, and nothing works or waits there.
func (r *Reader) SpareThread(schedule int64, keep int) (string, error) {
	family := withMembers(`threads.id`)
	return first(all(r, single[string], `SELECT id FROM threads
		WHERE rowid IN (SELECT rowid FROM threads WHERE schedule = ?1 ORDER BY rowid DESC LIMIT -1 OFFSET ?2)
		AND NOT unread AND NOT pinned
		AND NOT EXISTS (SELECT 1 FROM threads AS own WHERE own.id IN `+family+` AND own.carry_on)
		AND NOT EXISTS (SELECT 1 FROM workers JOIN threads AS own ON own.id = workers.thread
			WHERE parent_thread IN `+family+` AND own.unread)
		AND NOT EXISTS (SELECT 1 FROM messages WHERE (sender = '' OR turn = 0)
			AND (thread IN `+family+` OR thread IN (SELECT thread FROM workers WHERE parent_thread IN `+family+`)))
		AND NOT EXISTS (SELECT 1 FROM drafts WHERE key = threads.id
			AND (text != '' OR EXISTS (SELECT 1 FROM attachments WHERE draft = drafts.id)))
		AND NOT EXISTS (SELECT 1 FROM turns WHERE thread = threads.id AND state = 'running')
		AND NOT EXISTS (SELECT 1 FROM workers WHERE parent_thread IN `+family+` AND state = 'working')
		AND NOT `+isWaiting+`
		AND NOT EXISTS (SELECT 1 FROM runs WHERE thread = threads.id AND `+runIsOpen+`)
		AND NOT EXISTS (SELECT 1 FROM schedules WHERE thread IN `+family+`)
		ORDER BY rowid LIMIT 1`, schedule, keep))
}

// SingleRuns is how many a Bot has scheduled on a day without asking.
func (r *Reader) SingleRuns(bot, day string) (int, error) {
	return first(
		all(r, single[int], `SELECT coalesce(sum(count), 0) FROM single_runs WHERE bot = ? AND day = ?`, bot, day),
	)
}

// SetSingleRuns stores that, in place of the count of any other day.
func (s *Store) SetSingleRuns(bot, day string, count int) error {
	return s.write(
		func(tx *sql.Tx) error { return exec(tx, `REPLACE INTO single_runs VALUES (?, ?, ?)`, bot, day, count) },
	)
}
