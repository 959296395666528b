package find

import (
	"context"
	"slices"

	"omacrew/store"
)

const (
	// maxMatches ends a scan, which goes back from the end of the Thread.
	maxMatches = 10_000
	// batchSize is how many Entries are read at a time.
	batchSize = 500
)

// Match is a place where a Phrase is: the one with that index, from 0, among those in an Entry.
type Match struct {
	Entry int64
	Index int
}

// Source is what a Thread says. Its functions run off the main thread.
type Source struct {
	// Read is [store.Reader.TextsBefore] for the Thread.
	Read func(from, before int64, limit int) ([]store.Entry, error)
	// Texts returns what the labels of an Entry's row read. It may leave out those that cannot hold the Phrase.
	Texts func(store.Entry, Phrase) []string
}

// scan returns the matches in the Entries from one id on, oldest first.
func (s Source) scan(ctx context.Context, phrase Phrase, from int64) (matches []Match, err error) {
	for before := int64(store.Latest); ; {
		entries, err := s.Read(from, before, batchSize)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			count := 0
			for _, text := range s.Texts(entry, phrase) {
				count += len(phrase.In(text))
			}
			for index := count - 1; index >= 0 && len(matches) < maxMatches; index-- {
				matches = append(matches, Match{entry.ID, index})
			}
			before = entry.ID
		}
		if len(entries) < batchSize || len(matches) == maxMatches {
			slices.Reverse(matches)
			return matches, nil
		}
	}
}
