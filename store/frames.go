package store

import (
	"bytes"
	"database/sql"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
)

// Frame is one picture of a Turn's replay.
type Frame struct {
	// Entry is the tool call that it belongs to.
	Entry int64
	Taken Time
	// Marks are where the Bot was about to click, or the two ends of a drag.
	Marks List[Point]
	// Path is that of a PNG.
	Path string
}

// Point is a pixel of a Frame.
type Point struct {
	X int `json:"x"`
	Y int `json:"y"`
}

func (r *Reader) replayDir(below ...string) string {
	return filepath.Join(append([]string{r.dir, ReplaysName}, below...)...)
}

// AddFrame stores a frame of a Thread, whose Path it chooses.
func (s *Store) AddFrame(thread Thread, frame Frame, png []byte) error {
	return s.addPicture(thread, "png", png, func(tx *sql.Tx, file string) error {
		return exec(tx, `INSERT INTO frames (entry, taken, size, marks, file) VALUES (?, ?, ?, ?, ?)`,
			frame.Entry, frame.Taken, len(png), frame.Marks, file)
	})
}

// AddToolPicture stores a picture that a tool call returned, as the one at that place from 1. It shares the space for
// replays, and the file of a frame that is the same.
func (s *Store) AddToolPicture(thread Thread, entry int64, place int, content []byte) error {
	alike, err := all(
		&s.Reader,
		single[string],
		`SELECT file FROM frames WHERE entry = ? AND size = ? AND NOT returned`,
		entry,
		len(content),
	)
	if err != nil {
		return err
	}
	for _, file := range alike {
		if stored, err := os.ReadFile(s.replayDir(file)); err == nil && bytes.Equal(stored, content) {
			return s.write(func(tx *sql.Tx) error {
				_, err := tx.Exec(`UPDATE frames SET returned = ? WHERE entry = ? AND file = ?`, place, entry, file)
				return err
			})
		}
	}
	mediaType := http.DetectContentType(content)
	extension, isImage := strings.CutPrefix(mediaType, "image/")
	if !isImage {
		extension = "bin"
	}
	return s.addPicture(thread, extension, content, func(tx *sql.Tx, file string) error {
		return exec(tx, `INSERT INTO frames (entry, taken, size, marks, file, returned, replayed, media_type)
			VALUES (?, ?, ?, 'null', ?, ?, 0, ?)`, entry, now(), len(content), file, place, mediaType)
	})
}

func (s *Store) addPicture(thread Thread, extension string, content []byte, insert func(*sql.Tx, string) error) error {
	file := filepath.Join(thread.Bot, thread.ID, newID("")+"."+extension)
	err := os.MkdirAll(s.replayDir(thread.Bot, thread.ID), 0o700)
	if err == nil {
		err = os.WriteFile(s.replayDir(file), content, 0o600)
	}
	if err == nil {
		err = s.write(func(tx *sql.Tx) error { return insert(tx, file) })
	}
	if err != nil {
		_ = os.Remove(s.replayDir(file)) // it may not exist
	}
	return err
}

func (r *Reader) toolPictures(tx *sql.Tx, entry int64) ([]Attachment, error) {
	return query(
		tx,
		(*Attachment).columns,
		`SELECT 'pic_' || id, 'picture-' || returned || substr(file, instr(file, '.')),
		media_type, size, ? || '/' || file FROM frames WHERE entry = ? AND returned ORDER BY returned`,
		r.replayDir(),
		entry,
	)
}

// ClearReplays removes all frames and all pictures that tools returned. The files go first, for a disk that is full.
func (s *Store) ClearReplays() error {
	s.MakeRoom()
	if err := os.RemoveAll(s.replayDir()); err != nil {
		return err
	}
	// Before format 13, a tool's pictures were stored as attachments.
	const ofTools = `entry IN (SELECT id FROM entries WHERE kind = 'tool')`
	if err := s.removeAttachmentFiles(ofTools); err != nil {
		return err
	}
	err := s.write(func(tx *sql.Tx) error {
		_, err := tx.Exec(`DELETE FROM frames; DELETE FROM attachments WHERE ` + ofTools)
		return err
	})
	return errors.Join(err, s.shrink())
}

// TrimFrames removes the oldest frames and pictures of tools until the rest take at most that many bytes. It returns
// the Entries that have lost some.
func (s *Store) TrimFrames(limit int64) (entries []Entry, err error) {
	var files []string
	err = s.write(func(tx *sql.Tx) error {
		var last int64
		if err := tx.QueryRow(
			`SELECT coalesce(max(id), 0) FROM (SELECT id, sum(size) OVER (ORDER BY id DESC) AS kept FROM frames)
			WHERE kept > ?`,
			limit,
		).Scan(&last); err != nil {
			return err
		}
		entries, err = s.entries(tx, `id IN (SELECT entry FROM frames WHERE id <= ?)`, last)
		if err != nil {
			return err
		}
		files, err = query(tx, single[string], `DELETE FROM frames WHERE id <= ? RETURNING file`, last)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		if removeErr := os.Remove(s.replayDir(file)); !errors.Is(removeErr, os.ErrNotExist) {
			err = errors.Join(err, removeErr)
		}
	}
	return entries, err
}

// Frames lists the frames of a Turn, oldest first.
func (r *Reader) Frames(turn int64) ([]Frame, error) {
	return all(
		r,
		func(f *Frame) []any { return []any{&f.Entry, &f.Taken, &f.Marks, &f.Path} },
		`SELECT entry, taken, marks, ?1 || '/' || frames.file FROM entries JOIN frames ON entry = entries.id
		WHERE turn IN `+withRound(`?2`)+` AND replayed ORDER BY frames.id`,
		r.replayDir(),
		turn,
	)
}
