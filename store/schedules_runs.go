package store

import "database/sql"

// RunState says how a Run is going, or how it ended.
type RunState string

// The states of a Run. The first three are open.
const (
	// RunDue has no Message yet: it waits for its check, for its place among the catch-ups, or to be tried again.
	RunDue     RunState = "due"
	RunQueued  RunState = "queued"
	RunRunning RunState = "running"

	RunDone        RunState = "done"
	RunFailed      RunState = "failed"
	RunStopped     RunState = "stopped"
	RunInterrupted RunState = "interrupted"
	RunSuperseded  RunState = "superseded"
	// RunUnchanged was skipped because its check found nothing new.
	RunUnchanged RunState = "unchanged"
	RunMissed    RunState = "missed"
)

// Open reports whether a Run has yet to end.
func (s RunState) Open() bool { return s == RunDue || s == RunQueued || s == RunRunning }

const runIsOpen = `state IN ('due', 'queued', 'running')`

// RunsKept is the length of a Schedule's history.
const RunsKept = 100

// Run is one time that a Schedule came due, or Count of them in a row that it missed.
type Run struct {
	ID, Schedule int64
	State        RunState
	Count        int
	// Manual means that it was asked for, outside the Timing.
	Manual bool
	// Chain is that of the Bot which asked for it at once, or zero if it begins one of its own.
	Chain                  int64
	Due, Started, Finished Time
	// Wake is the earliest that a due Run may start.
	Wake     Time
	Attempts int
	// Thread, Message and Turn are those of the latest attempt.
	Thread        string
	Message, Turn int64
	// Unseen lists it among the [Reader.MissedRuns].
	Unseen bool
	// Note says why it was missed or has failed.
	Note string
	// Text is that of its Message, and Digest what its check found.
	Text, Digest string
	// Waiting means that it cannot go on until the person responds to a Request.
	Waiting bool
}

// Retrying reports whether it has failed and will be tried again.
func (r Run) Retrying() bool { return r.State == RunDue && r.Attempts > 0 }

const selectRuns = `SELECT id, schedule, state, count, manual, due, started, finished, wake, attempts, coalesce(thread, ''), message, turn,
	unseen, note, text, digest, chain,
	state = 'running' AND EXISTS (SELECT 1 FROM requests WHERE requests.thread = runs.thread
		OR requests.thread IN (SELECT id FROM threads WHERE within = runs.thread)
		OR requests.thread IN (SELECT thread FROM workers WHERE parent_thread = runs.thread)) FROM runs `

func (r *Run) columns() []any {
	return []any{
		&r.ID,
		&r.Schedule,
		&r.State,
		&r.Count,
		&r.Manual,
		&r.Due,
		&r.Started,
		&r.Finished,
		&r.Wake,
		&r.Attempts,
		&r.Thread,
		&r.Message,
		&r.Turn,
		&r.Unseen,
		&r.Note,
		&r.Text,
		&r.Digest,
		&r.Chain,
		&r.Waiting,
	}
}

// Runs is a Schedule's history, the latest first.
func (r *Reader) Runs(schedule int64) ([]Run, error) {
	return all(r, (*Run).columns, selectRuns+`WHERE schedule = ? ORDER BY id DESC`, schedule)
}

// LastRun is a Schedule's latest Run that was not missed, with the gist of what the Bot said in it if it is done.
type LastRun struct {
	Run
	Gist string
}

// LastRun returns the zero value for a Schedule that has not run.
func (r *Reader) LastRun(schedule int64) (LastRun, error) {
	runs, err := all(r, (*Run).columns, selectRuns+`WHERE schedule = ? AND state != 'missed' ORDER BY id DESC LIMIT 1`,
		schedule)
	if len(runs) == 0 {
		return LastRun{}, err
	}
	last := LastRun{Run: runs[0]}
	if last.State == RunDone {
		err = r.read(func(tx *sql.Tx) (err error) {
			last.Gist, err = gistOfTurn(tx, last.Turn)
			return err
		})
	}
	return last, err
}

// OpenRuns lists the Runs that have not ended, oldest first.
func (r *Reader) OpenRuns() ([]Run, error) {
	return all(r, (*Run).columns, selectRuns+`WHERE `+runIsOpen+` ORDER BY id`)
}

// AddRuns records due and missed Runs and moves their Schedule on to next, in one step.
func (s *Store) AddRuns(schedule int64, next Time, runs ...Run) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		if err := exec(
			tx,
			`UPDATE schedules SET chain = iif(next = ?1, chain, 0), next = ?1 WHERE id = ?2`,
			next,
			schedule,
		); err != nil {
			return err
		}
		for _, run := range runs {
			if err := exec(
				tx,
				`INSERT INTO runs (schedule, state, due, count, manual, wake, unseen, note, chain)
				VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
				schedule,
				run.State,
				run.Due,
				max(run.Count, 1),
				run.Manual,
				run.Wake,
				run.State == RunMissed,
				run.Note,
				run.Chain,
			); err != nil {
				return err
			}
		}
		_, err := tx.Exec(
			`DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE schedule = ? ORDER BY id DESC LIMIT -1 OFFSET ?)
			AND NOT `+runIsOpen,
			schedule,
			RunsKept,
		)
		return err
	})
}

// ClaimRun queues the Text of a due Run and marks the Run as queued, in one step. The Message goes to the Thread of an
// earlier attempt, or the Schedule's one Thread, or else to fresh. It returns [ErrNotFound] if the Run is no longer
// due. In another's Chain it counts as a mail, and so may be parked.
func (s *Store) ClaimRun(run Run, fresh Thread, limits ChainLimits) (thread string, err error) {
	err = s.writeDurably(func(tx *sql.Tx) error {
		message, err := first(query(
			tx,
			func(m *Message) []any { return []any{&m.Thread, &m.SenderName} },
			`SELECT coalesce(runs.thread, schedules.thread, ''), name FROM runs JOIN schedules ON schedules.id = schedule
			WHERE runs.id = ? AND state = 'due'`,
			run.ID,
		))
		if err == nil && message.Thread == "" {
			message.Thread, err = createThread(tx, fresh)
			if err == nil {
				err = exec(tx, `UPDATE threads SET schedule = ? WHERE id = ?`, run.Schedule, message.Thread)
			}
		}
		if err != nil {
			return err
		}
		thread, message.Sender, message.Text = message.Thread, Scheduled, run.Text
		if err := enqueueRun(tx, run, limits, &message); err != nil {
			return err
		}
		// The output of a check is in the Run's Text too, and must not choose who answers.
		own := Message{ID: message.ID, Thread: thread}
		own.Text, err = first(query(tx, single[string], `SELECT text FROM schedules WHERE id = ?`, run.Schedule))
		if err != nil {
			return err
		}
		if err := storeMentions(tx, own); err != nil {
			return err
		}
		if _, err := tx.Exec(
			`UPDATE schedules SET thread = ? WHERE id = ? AND one_thread AND thread IS NULL`, thread, run.Schedule,
		); err != nil {
			return err
		}
		return exec(
			tx,
			`UPDATE runs SET state = 'queued', attempts = attempts + 1, thread = ?, message = ?, turn = 0, text = ?, digest = ? WHERE id = ?`,
			thread,
			message.ID,
			run.Text,
			run.Digest,
			run.ID,
		)
	})
	return thread, err
}

func enqueueRun(tx *sql.Tx, run Run, limits ChainLimits, message *Message) error {
	if run.Chain == 0 {
		return enqueue(tx, message)
	}
	chain, err := readChain(tx, run.Chain)
	if err != nil {
		return err
	}
	if _, err := post(tx, chain, limits, message); err != nil || chain.State != ChainStopped {
		return err
	}
	return exec(tx, `UPDATE messages SET held = 1, parked = 0 WHERE id = ?`, message.ID)
}

// SaveRun records how a Run is going, if it is still in the state from, and otherwise returns [ErrNotFound]. Only a
// Run that is done or unchanged leaves its Digest to the Schedule, so that a change which was not dealt with is found again.
func (s *Store) SaveRun(run Run, from RunState) error {
	return s.write(func(tx *sql.Tx) error {
		err := exec(
			tx,
			`UPDATE runs SET state = ?, started = ?, finished = ?, wake = ?, turn = ?, unseen = ?, note = ?, text = iif(?, text, '')
			WHERE id = ? AND state = ?`,
			run.State,
			run.Started,
			run.Finished,
			run.Wake,
			run.Turn,
			run.Unseen,
			run.Note,
			run.State.Open(),
			run.ID,
			from,
		)
		if err != nil || run.State != RunDone && run.State != RunUnchanged || run.Digest == "" {
			return err
		}
		return exec(tx, `UPDATE schedules SET digest = ? WHERE id = ?`, run.Digest, run.Schedule)
	})
}

// MissedRun stands for the Count runs of one Schedule that were missed or could not start. Due and Note are those of
// the latest record of them.
type MissedRun struct {
	Schedule           int64
	Bot, BotName, Name string
	Due                Time
	Count              int
	Note               string
}

// runIsMissed leaves out a run whose failure is told of by its unread Thread.
const runIsMissed = `unseen AND NOT EXISTS (SELECT 1 FROM threads WHERE threads.id = runs.thread AND unread)`

// MissedRuns lists those since [Store.MarkAllRead], the latest first.
func (r *Reader) MissedRuns(limit int) ([]MissedRun, error) {
	return all(r, func(m *MissedRun) []any {
		return []any{&m.Schedule, &m.Bot, &m.BotName, &m.Name, &m.Due, &m.Count, &m.Note}
	},
		`SELECT schedule, bot, bots.name, schedules.name, max(due) AS latest, sum(count), note
		FROM runs JOIN schedules ON schedules.id = schedule JOIN bots ON bots.id = bot
		WHERE `+runIsMissed+` GROUP BY schedule ORDER BY latest DESC LIMIT ?`, limit)
}
