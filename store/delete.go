package store

import (
	"database/sql"
	"errors"
	"os"

	"omacrew/resources/folder"
)

// ofThreads is the condition for the attachments of the Thread ?1, or of all those of the Bot ?1.
const (
	theThreads = `(SELECT id FROM threads WHERE id = ?1 OR bot = ?1)`
	ofThreads  = `entry IN (SELECT id FROM entries WHERE thread IN ` + theThreads + `)
		OR message IN (SELECT id FROM messages WHERE thread IN ` + theThreads + `)
		OR draft IN (SELECT id FROM drafts WHERE key IN ` + theThreads + `)`
)

// DeleteThread removes a Thread with its Entries, queue, draft, attachments and replays. Its words stay in the search
// index until [Store.Scrub].
func (s *Store) DeleteThread(id string) error {
	thread, err := s.Thread(id)
	if err != nil {
		return err
	}
	if err := s.emptyIfDiskIsFull(id, s.replayDir(thread.Bot, id)); err != nil {
		return err
	}
	if err := s.deleteWithAttachments(`DELETE FROM threads WHERE id = ?1`, ofThreads, id); err != nil {
		return err
	}
	return os.RemoveAll(s.replayDir(thread.Bot, id))
}

// DeleteBot is [Store.DeleteThread] for a Bot and all its Threads. What it has said in Groups stays there.
func (s *Store) DeleteBot(id string) error {
	if err := s.write(func(tx *sql.Tx) error { return s.leaveGroups(tx, id) }); err != nil {
		return err
	}
	if err := s.emptyIfDiskIsFull(id, s.replayDir(id)); err != nil {
		return err
	}
	err := s.writeDurably(func(tx *sql.Tx) error { return exec(tx, `DELETE FROM bots WHERE id = ?`, id) })
	if err != nil {
		return err
	}
	return errors.Join(os.RemoveAll(s.attachmentDir(id)), os.RemoveAll(s.replayDir(id)))
}

// emptyIfDiskIsFull takes the files and Entries out of what is about to be deleted, if the disk has no room to do it
// all in one transaction. A deletion first writes as much into the journal as it frees, so this goes in small steps.
func (s *Store) emptyIfDiskIsFull(threadOrBot, replays string) error {
	if free, err := folder.Free(s.dir); err != nil || free > 2*fileSize(s.Path())+reserveSize {
		return err
	}
	s.MakeRoom()
	if err := errors.Join(os.RemoveAll(replays), s.removeAttachmentFiles(ofThreads, threadOrBot)); err != nil {
		return err
	}
	type sized struct{ id, size int64 }
	entries, err := all(&s.Reader, func(e *sized) []any { return []any{&e.id, &e.size} },
		`SELECT id, octet_length(text) + octet_length(details) + octet_length(arguments) + octet_length(diff)
		FROM entries WHERE thread IN `+theThreads+` ORDER BY 2`, threadOrBot)
	if err != nil {
		return err
	}
	const stepSize, pageSize = reserveSize / 16, 4096
	var step List[int64]
	var size int64
	for i, entry := range entries {
		step, size = append(step, entry.id), size+entry.size+pageSize
		if size < stepSize && i < len(entries)-1 {
			continue
		}
		err := s.write(func(tx *sql.Tx) error {
			_, err := tx.Exec(`DELETE FROM entries WHERE id IN (SELECT value FROM json_each(?))`, step)
			return err
		})
		if err != nil {
			return err
		}
		_ = s.shrink() // if that frees nothing yet, the next step may
		step, size = nil, 0
	}
	return nil
}
