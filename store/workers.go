package store

import (
	"database/sql"
	"errors"
)

// WorkerState says whether a Worker still owes its parent a result.
type WorkerState string

// The states of a Worker.
const (
	WorkerWorking WorkerState = "working"
	WorkerDone    WorkerState = "done"
	WorkerFailed  WorkerState = "failed"
	WorkerStopped WorkerState = "stopped"
)

// Worker is a temporary Bot with one Thread.
type Worker struct {
	// Bot is its id as a Bot. Lead is the Bot at the top of its tree, whose own Workers have a Depth of 1.
	Bot, Name, Agent, Thread   string
	Parent, ParentThread, Lead string
	// Project is zero for none.
	Project, Chain int64
	Depth          int
	State          WorkerState
	// Parked means that it has yet to begin, and waits for its Chain to go on.
	Parked bool
	// Worktree is the path of its [Checkout], on Branch of Repository, or empty if it has none.
	Repository, Worktree, Branch string

	// The rest is read from its Thread.
	Task, Status, Gist string
	Created            Time
	Activity           Activity
	// Queued means that a Message is due, and Children counts its own Workers that are working.
	Queued   bool
	Children int
	Spent
}

const workerColumns = `workers.bot, name, agent, thread, parent, parent_thread, lead, project, chain, depth,
	state, parked, repository, worktree, branch,
	title, status, last_line, bots.created, input_tokens + output_tokens, cost,
	coalesce((SELECT state FROM turns WHERE thread = workers.thread ORDER BY id DESC LIMIT 1), ''),
	EXISTS (SELECT 1 FROM requests WHERE thread = workers.thread),
	EXISTS (SELECT 1 FROM messages WHERE thread = workers.thread AND turn = 0 AND NOT held) OR carry_on,
	(SELECT count(*) FROM workers AS child WHERE child.parent_thread = workers.thread AND child.state = 'working')
	FROM workers JOIN bots ON bots.id = workers.bot JOIN threads ON threads.id = thread`

func (w *Worker) columns() []any {
	return []any{
		&w.Bot,
		&w.Name,
		&w.Agent,
		&w.Thread,
		&w.Parent,
		&w.ParentThread,
		&w.Lead,
		&w.Project,
		&w.Chain,
		&w.Depth,
		&w.State,
		&w.Parked,
		&w.Repository,
		&w.Worktree,
		&w.Branch,
		&w.Task,
		&w.Status,
		&w.Gist,
		&w.Created,
		&w.Tokens,
		&w.Cost,
		&w.Activity.State,
		&w.Activity.Waiting,
		&w.Queued,
		&w.Children,
	}
}

// Worker finds a Worker by its id as a Bot.
func (r *Reader) Worker(bot string) (Worker, error) {
	return first(all(r, (*Worker).columns, `SELECT `+workerColumns+` WHERE workers.bot = ?`, bot))
}

// subtree has the Threads of the Workers below the Thread or the Bot ?1.
const subtree = `WITH RECURSIVE below (thread) AS (
	SELECT thread FROM workers WHERE lead = ?1 OR parent_thread IN (SELECT id FROM threads WHERE id = ?1 OR bot = ?1
		OR within IN (SELECT id FROM threads WHERE id = ?1 OR bot = ?1))
	UNION SELECT workers.thread FROM workers JOIN below ON parent_thread = below.thread) `

// Descendants lists the Workers at any depth below a Thread, or below any Thread of a Bot, oldest first.
func (r *Reader) Descendants(threadOrBot string) ([]Worker, error) {
	return all(
		r,
		(*Worker).columns,
		subtree+`SELECT `+workerColumns+` WHERE thread IN below ORDER BY workers.rowid`,
		threadOrBot,
	)
}

// Workers lists those that are working, and the rest of the latest limit, oldest first.
func (r *Reader) Workers(limit int) ([]Worker, error) {
	return all(r, (*Worker).columns, `SELECT `+workerColumns+` WHERE state = 'working'
		OR workers.rowid IN (SELECT rowid FROM workers ORDER BY rowid DESC LIMIT ?) ORDER BY workers.rowid`, limit)
}

// Leading counts the Workers of a Thread that are working.
func (r *Reader) Leading(thread string) (int, error) {
	return first(
		all(r, single[int],
			`SELECT count(*) FROM workers WHERE parent_thread IN `+withMembers(`?1`)+` AND state = 'working'`, thread),
	)
}

// NewWorkerID returns an id for [Store.Spawn], which its Checkout is named after.
func NewWorkerID() string { return newID("bot_") }

// NewWorker is all that is stored for one. Its Checkout is the zero value if it works in its parent's folder.
type NewWorker struct {
	Worker   Worker
	Bot      Bot
	Thread   Thread
	Checkout Checkout
	Task     string
}

// Spawn creates a Worker with its Bot, its Thread and the Message that holds its task.
func (s *Store) Spawn(act Act, n NewWorker) (Receipt, error) {
	worker, bot, thread, checkout := n.Worker, n.Bot, n.Thread, n.Checkout
	return s.act(act, func(tx *sql.Tx, chain Chain) (_ Receipt, err error) {
		if err := delegate(tx, act, chain); err != nil {
			return Receipt{}, err
		}
		// Its id stands in for the key of its name, which need not be unique.
		if err := insertBot(tx, &bot, bot.ID); err != nil {
			return Receipt{}, err
		}
		thread.Bot = bot.ID
		thread.ID, err = createThread(tx, thread)
		if err != nil {
			return Receipt{}, err
		}
		if checkout.Path != "" {
			if err := putCheckout(tx, checkout); err != nil {
				return Receipt{}, err
			}
		}
		parked := chain.parksWorker(act.Limits)
		message := Message{Thread: thread.ID, Sender: Parent, SenderName: act.BotName, Chain: chain.ID, Text: n.Task}
		return Receipt{Thread: thread.ID, Parked: parked}, errors.Join(
			exec(tx, `INSERT INTO workers (bot, thread, parent, parent_thread, lead, project, chain, depth,
				parked, repository, worktree, branch) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
				bot.ID, thread.ID, worker.Parent, act.Thread, worker.Lead, worker.Project, chain.ID, worker.Depth,
				parked, checkout.Repository, checkout.Path, checkout.Branch),
			inheritReach(tx, worker),
			exec(tx, `UPDATE chains SET workers = workers + 1 WHERE id = ?`, chain.ID),
			enqueue(tx, &message),
			pauseIfParked(tx, chain.ID, act.Limits),
		)
	})
}

func delegate(tx *sql.Tx, act Act, chain Chain) error {
	if chain.Delegated-chain.workersGranted >= act.Limits.Delegated {
		return ErrOverLimit
	}
	return exec(tx, `UPDATE chains SET delegated = delegated + 1 WHERE id = ?`, chain.ID)
}

// Instruct queues a Message from a Bot for a Worker below it. One that has finished works again, which could go on
// for ever, and so counts as a mail.
func (s *Store) Instruct(act Act, thread, text string) (Receipt, error) {
	return s.act(act, func(tx *sql.Tx, chain Chain) (Receipt, error) {
		message := Message{Thread: thread, Sender: Parent, SenderName: act.BotName, Chain: chain.ID, Text: text}
		switch state, err := first(query(tx, single[WorkerState], `SELECT state FROM workers WHERE thread = ?`,
			thread)); {
		case err != nil:
			return Receipt{}, err
		case state != WorkerWorking:
			if err := reviveTask(tx, chain, act.Limits, thread); err != nil {
				return Receipt{}, err
			}
			return post(tx, chain, act.Limits, &message)
		}
		err := errors.Join(delegate(tx, act, chain), enqueue(tx, &message))
		return Receipt{Thread: thread, Parked: message.Parked}, err
	})
}

// reviveTask is for a Worker that was stopped before it began, and so has yet to hear its task. It counts as a new one,
// or stopping a parked Worker would be a way past the limit.
func reviveTask(tx *sql.Tx, chain Chain, limits ChainLimits, thread string) error {
	parked := chain.parksWorker(limits)
	err := exec(tx, `UPDATE workers SET parked = ?2 WHERE thread = ?1
		AND NOT EXISTS (SELECT 1 FROM turns WHERE thread = ?1)`, thread, parked)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	_, tasksErr := tx.Exec(`UPDATE messages SET held = 0, parked = ?3, chain = ?2
		WHERE thread = ?1 AND turn = 0 AND sender = 'parent'`, thread, chain.ID, parked)
	return errors.Join(err, tasksErr, exec(tx, `UPDATE chains SET workers = workers + 1 WHERE id = ?`, chain.ID))
}

// waitWithWorker parks a Message for a Worker that is parked. One of the person's starts the Worker instead.
func waitWithWorker(tx *sql.Tx, message *Message) error {
	if message.Sender == "" {
		_, err := tx.Exec(`UPDATE workers SET parked = 0 WHERE thread = ? AND parked`, message.Thread)
		return err
	}
	parked, err := query(tx, single[bool], `SELECT parked FROM workers WHERE thread = ? AND parked`, message.Thread)
	message.Parked = message.Parked || len(parked) > 0
	return err
}

// reopen makes a finished Worker owe another result when it gets a Message. The person can talk to one that is done
// without troubling its parent. One that was stopped is roused by them, by a Bot above it, or by the result of a
// Worker that either has roused; any other Message for it is held.
func reopen(tx *sql.Tx, message Message) error {
	if _, err := tx.Exec(`UPDATE workers SET state = 'working', chain = ?3 WHERE thread = ?1 AND state != 'working'
		AND CASE WHEN ?2 = '' THEN state != 'done' WHEN ?2 IN ('parent', 'worker') THEN 1 ELSE state != 'stopped' END`,
		message.Thread, message.Sender, message.Chain); err != nil {
		return err
	}
	_, err := tx.Exec(
		`UPDATE messages SET held = 1 WHERE id = ? AND thread IN (SELECT thread FROM workers WHERE thread = ? AND state = 'stopped')`,
		message.ID,
		message.Thread,
	)
	return err
}

// Report ends a Worker's work and queues its result for its parent, in one step. It returns [ErrNotFound] if the
// Worker has reported already or, unless it was stopped, has meanwhile been given more to do.
func (s *Store) Report(worker Worker, state WorkerState, result string) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		if err := exec(tx, `UPDATE workers SET state = ?2 WHERE thread = ?1 AND state = 'working'
			AND (?2 = 'stopped' OR NOT EXISTS (SELECT 1 FROM messages WHERE thread = ?1 AND turn = 0 AND NOT held))`,
			worker.Thread, state); err != nil {
			return err
		}
		// Its parent may make light of a failure, so the person hears of it too.
		if err := exec(
			tx,
			`UPDATE threads SET unread = ? WHERE id = ?`,
			state == WorkerFailed,
			worker.Thread,
		); err != nil {
			return err
		}
		err := enqueue(
			tx,
			&Message{
				Thread:       worker.ParentThread,
				Sender:       Result,
				SenderName:   worker.Name,
				SenderThread: worker.Thread,
				Chain:        worker.Chain,
				Text:         result,
			},
		)
		if errors.Is(err, ErrNotFound) { // the parent is being deleted
			return nil
		}
		return err
	})
}

// StopSubtree marks the working Workers below a Thread as stopped, with that Thread's own if itself is set, and holds
// their queues. None of them reports. It returns their Threads.
func (s *Store) StopSubtree(thread string, itself bool) (threads []string, err error) {
	err = s.writeDurably(func(tx *sql.Tx) error {
		threads, err = query(tx, single[string], subtree+`UPDATE workers SET state = 'stopped'
			WHERE state = 'working' AND (thread IN below OR ?2 AND thread = ?1) RETURNING thread`, thread, itself)
		if err != nil || len(threads) == 0 {
			return err
		}
		_, err := tx.Exec(
			`UPDATE messages SET held = 1 WHERE turn = 0 AND thread IN (SELECT value FROM json_each(?))`,
			List[string](threads),
		)
		return err
	})
	return threads, err
}

// SetApprovals gives a Worker a mode and trust, in place of any that its Thread has of its own.
func (s *Store) SetApprovals(worker Worker, mode, trust string) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		return errors.Join(
			exec(tx, `UPDATE bots SET mode = ?, trust = ? WHERE id = ?`, mode, trust, worker.Bot),
			exec(tx, `UPDATE threads SET own_mode = '', own_trust = '' WHERE id = ?`, worker.Thread),
		)
	})
}
