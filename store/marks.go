package store

import (
	"database/sql"
	"fmt"
)

// Mark is something that the person puts on a Thread, or takes off it.
type Mark string

// The Marks. Archiving a Thread also unpins it and marks it as read, and the other two bring it back from the archive.
const (
	MarkPinned   Mark = "pinned"
	MarkArchived Mark = "archived"
	MarkUnread   Mark = "unread"
)

const (
	lastEndedTurn = `coalesce((SELECT max(id) FROM turns WHERE thread = threads.id AND state != 'running'), 0)`
	nowRead       = `unread = 0, read_turn = ` + lastEndedTurn
)

// SetMark puts a Mark on some Threads or takes it off them, all or none.
func (s *Store) SetMark(mark Mark, on bool, threads ...string) error {
	return s.write(func(tx *sql.Tx) error {
		for _, thread := range threads {
			if err := setMark(tx, mark, on, thread); err != nil {
				return err
			}
		}
		return nil
	})
}

func setMark(tx *sql.Tx, mark Mark, on bool, thread string) error {
	switch {
	case mark == MarkPinned:
		return exec(tx, `UPDATE threads SET pinned = ?1, archived = archived AND NOT ?1 WHERE id = ?2`, on, thread)
	case mark == MarkArchived && on:
		if err := markRead(tx, thread); err != nil {
			return err
		}
		return exec(tx, `UPDATE threads SET archived = 1, pinned = 0 WHERE id = ?`, thread)
	case mark == MarkArchived:
		return exec(tx, `UPDATE threads SET archived = 0 WHERE id = ?`, thread)
	case mark == MarkUnread && on:
		return exec(tx, `UPDATE threads SET unread = 1, archived = 0,
			read_turn = min(read_turn, `+lastEndedTurn+` - 1) WHERE id = ?`, thread)
	case mark == MarkUnread:
		return markRead(tx, thread)
	default:
		return fmt.Errorf("a Thread has no mark %q", mark)
	}
}

// markRead includes the failures of the Thread's Workers and runs, since it tells of those.
func markRead(tx *sql.Tx, thread string) error {
	if err := exec(tx, `UPDATE threads SET `+nowRead+` WHERE id = ?`, thread); err != nil {
		return err
	}
	_, err := tx.Exec(`UPDATE threads SET `+nowRead+`
		WHERE unread AND id IN (SELECT thread FROM workers WHERE parent_thread IN `+withMembers(`?1`)+`)`, thread)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`UPDATE runs SET unseen = 0 WHERE unseen AND thread = ?`, thread)
	return err
}

// MarkRead clears a Thread's unread mark.
func (s *Store) MarkRead(id string) error { return s.SetMark(MarkUnread, false, id) }

// ForgetMissedRuns clears the [Reader.MissedRuns] of some Schedules.
func (s *Store) ForgetMissedRuns(schedules ...int64) error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE runs SET unseen = 0 WHERE `+runIsMissed+`
			AND schedule IN (SELECT value FROM json_each(?))`, List[int64](schedules))
		return err
	})
}

// MarkAllRead clears every unread mark, and the [Reader.MissedRuns].
func (s *Store) MarkAllRead() error {
	return s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE threads SET ` + nowRead + ` WHERE unread; UPDATE runs SET unseen = 0 WHERE unseen`)
		return err
	})
}
