package store

import (
	"cmp"
	"database/sql"
	"errors"
	"sync"
)

// chunkQueue gathers the text that arrives while other text is being written.
type chunkQueue struct {
	mu      sync.Mutex
	waiting []*chunk
	// writing is held by the caller who writes for all, and guards the outcome of each chunk.
	writing sync.Mutex
}

type chunk struct {
	entry   int64
	text    string
	written bool
	err     error
}

// AppendText adds to the text of an open Entry, at a cost that does not depend on how much is there. Calls that
// overlap share a transaction.
func (s *Store) AppendText(entry int64, text string) error {
	own, q := &chunk{entry: entry, text: text}, &s.chunks
	q.mu.Lock()
	q.waiting = append(q.waiting, own)
	q.mu.Unlock()

	q.writing.Lock()
	defer q.writing.Unlock()
	if !own.written {
		q.mu.Lock()
		batch := q.waiting
		q.waiting = nil
		q.mu.Unlock()
		s.writeChunks(batch)
	}
	return own.err
}

// writeChunks fails only that chunk whose Entry has been deleted.
func (s *Store) writeChunks(batch []*chunk) {
	err := s.write(func(tx *sql.Tx) error {
		for _, c := range batch {
			c.err = exec(tx, `INSERT INTO chunks (entry, text) SELECT id, ? FROM entries WHERE id = ?`, c.text, c.entry)
			if c.err != nil && !errors.Is(c.err, ErrNotFound) {
				return c.err
			}
		}
		return nil
	})
	for _, c := range batch {
		c.written, c.err = true, cmp.Or(err, c.err)
	}
}
