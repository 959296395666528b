package store

// RecentFrames lists the last frames of a Thread's latest Turn that has any, oldest first.
func (r *Reader) RecentFrames(thread string, limit int) ([]Frame, error) {
	return all(
		r,
		func(f *Frame) []any { return []any{&f.Entry, &f.Taken, &f.Marks, &f.Path} },
		`SELECT entry, taken, marks, ?1 || '/' || file FROM (
			SELECT frames.* FROM entries JOIN frames ON entry = entries.id
			WHERE replayed AND turn = (
				SELECT turn FROM entries WHERE thread = ?2
				AND EXISTS (SELECT 1 FROM frames WHERE entry = entries.id AND replayed) ORDER BY id DESC LIMIT 1
			) ORDER BY frames.id DESC LIMIT ?3
		) ORDER BY id`,
		r.replayDir(),
		thread,
		limit,
	)
}
