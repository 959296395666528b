package store

import "database/sql"

// UsageLimit is the one that ended a Thread's last Turn. Its zero value is none.
type UsageLimit struct {
	Reset Time
	// CarryOn means that the person wants the Bot to go on then.
	CarryOn bool
}

// SetLimitReset records when a Thread's usage limit is lifted. Zero says that there is none, and so nothing to wait
// for.
func (s *Store) SetLimitReset(thread string, reset Time) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(
			`UPDATE threads SET limit_reset = ?1, carry_on = carry_on AND ?1 > 0 WHERE id = ?2 AND limit_reset != ?1`,
			reset,
			thread,
		)
		return err
	})
}

// SetCarryOn returns [ErrNotFound] unless the Thread is at a usage limit.
func (s *Store) SetCarryOn(thread string, on bool) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		return exec(
			tx,
			`UPDATE threads SET carry_on = ? WHERE id IN `+withMembers(`?2`)+` AND limit_reset > 0`,
			on,
			thread,
		)
	})
}

// NextToCarryOn returns the Thread whose wait for a usage limit ends first, or [ErrNotFound].
func (r *Reader) NextToCarryOn() (Thread, error) {
	return first(
		all(r, (*Thread).columns, `SELECT `+threadColumns+` FROM threads WHERE carry_on ORDER BY limit_reset LIMIT 1`),
	)
}

// CarryingOn lists the Threads that wait for a usage limit to be lifted.
func (r *Reader) CarryingOn() ([]string, error) {
	return all(r, single[string], `SELECT id FROM threads WHERE carry_on`)
}

// CarryOn ends a Thread's wait and queues a Message in one step. It returns [ErrNotFound] if the wait was cancelled.
func (s *Store) CarryOn(thread, text string) error {
	return s.writeDurably(func(tx *sql.Tx) error {
		err := exec(tx, `UPDATE threads SET limit_reset = 0, carry_on = 0 WHERE id = ? AND carry_on`, thread)
		if err != nil {
			return err
		}
		return enqueueSequel(tx, &Message{Thread: thread, Sender: Omacrew, Text: text})
	})
}
