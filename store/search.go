package store

import (
	"database/sql"
	"slices"
	"strings"
)

// maxQueryWords bounds the work of a search. The words past it are ignored.
const maxQueryWords = 64

// Hit is a search result.
type Hit struct {
	Bot, BotName  string
	Thread, Title string
	// Entry is zero for a hit in the title.
	Entry   int64
	Time    Time
	Snippet Snippet
}

// term is the words that were typed without a space between them. They must stand in that order, and the last may
// be the start of a longer word.
type term []string

func parseQuery(query string) (terms []term) {
	count := 0
	for field := range strings.FieldsSeq(query) {
		var t term
		for w := range words(field) {
			t = append(t, w.folded)
			count++
			if count == maxQueryWords {
				return append(terms, t)
			}
		}
		if t != nil && !slices.ContainsFunc(terms, func(seen term) bool { return slices.Equal(seen, t) }) {
			terms = append(terms, t)
		}
	}
	return terms
}

// matchExpression needs no escaping, since folded words hold no ASCII but letters and digits.
func matchExpression(terms []term) string {
	var expression strings.Builder
	for _, t := range terms {
		expression.WriteString(`"` + strings.Join(t, " ") + `"* `)
	}
	return expression.String()
}

// matchesAt reports whether the term begins at the first of the words.
func (t term) matchesAt(text []word) bool {
	last := len(t) - 1
	return len(text) > last && strings.HasPrefix(text[last].folded, t[last]) &&
		slices.EqualFunc(t[:last], text[:last], func(want string, w word) bool { return want == w.folded })
}

// Matches reports whether a search for query would find text.
func Matches(text, query string) bool {
	terms, all := parseQuery(query), slices.Collect(words(text))
	return len(terms) > 0 && !slices.ContainsFunc(terms, func(t term) bool {
		for i := range all {
			if t.matchesAt(all[i:]) {
				return false
			}
		}
		return true
	})
}

// searchable is the part of an Entry that search covers. A tool's arguments and output are left out for their size.
func searchable(entry Entry) string {
	parts := []string{entry.Text, entry.Subject}
	if entry.Kind == UserEntry {
		for _, attachment := range entry.Attachments {
			parts = append(parts, attachment.Name)
		}
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

func indexEntry(tx *sql.Tx, entry Entry) error {
	_, err := tx.Exec(
		`INSERT OR REPLACE INTO entry_words (rowid, words) VALUES (?, ?)`, entry.ID, indexed(searchable(entry)),
	)
	return err
}

func indexTitle(tx *sql.Tx, thread, title string) error {
	_, err := tx.Exec(
		`REPLACE INTO title_words (rowid, thread, words) VALUES ((SELECT title_row FROM threads WHERE id = ?1), ?1, ?2)`,
		thread,
		indexed(title),
	)
	if err != nil {
		return err
	}
	return exec(tx, `UPDATE threads SET title_row = last_insert_rowid() WHERE id = ?`, thread)
}

// Search finds the Entries that hold every term of a query, the latest first. Threads that match by their title
// alone come before them. Any text is a valid query; case and accents make no difference.
func (r *Reader) Search(typed string, limit int) ([]Hit, error) { return r.SearchBot("", typed, limit) }

// SearchBot is [Reader.Search] within one Bot's Threads, or all for "".
func (r *Reader) SearchBot(bot, typed string, limit int) (hits []Hit, err error) {
	terms := parseQuery(typed)
	if len(terms) == 0 {
		return nil, nil
	}
	columns := func(h *Hit) []any { return []any{&h.Bot, &h.BotName, &h.Thread, &h.Title, &h.Entry, &h.Time} }
	err = r.read(func(tx *sql.Tx) error {
		hits, err = query(tx, columns, `SELECT shown.bot, name, shown.id, shown.title, entries.id, entries.created
			FROM (SELECT rowid AS id FROM entry_words WHERE entry_words MATCH ?1
				AND (?3 = '' OR (SELECT bot FROM entries JOIN threads ON threads.id = thread WHERE entries.id = entry_words.rowid) = ?3)
				ORDER BY rowid DESC LIMIT ?2) AS found
			JOIN entries USING (id) JOIN threads ON threads.id = thread
			JOIN threads AS shown ON shown.id = iif(?3 = '', coalesce(threads.within, thread), thread)
			JOIN bots ON bots.id = shown.bot
			ORDER BY entries.id DESC`, matchExpression(terms), limit, bot)
		if err != nil {
			return err
		}
		for i, hit := range hits {
			entry, err := first(r.entries(tx, `id = ?`, hit.Entry))
			if err != nil {
				return err
			}
			hits[i].Snippet = snippet(searchable(entry), terms)
		}

		titled, err := query(tx, columns, `SELECT bot, name, thread, title, 0, updated
			FROM title_words JOIN threads ON threads.id = thread JOIN bots ON bots.id = bot
			WHERE title_words MATCH ?1 AND ?3 IN ('', bot) ORDER BY updated DESC LIMIT ?2`, matchExpression(terms),
			limit+len(hits), bot)
		// A title is mostly the start of the first Message, which is a hit of its own.
		titled = slices.DeleteFunc(titled, func(t Hit) bool {
			return slices.ContainsFunc(hits, func(h Hit) bool { return h.Thread == t.Thread })
		})
		// Titles get a quarter of the list, and whatever the Entries leave over.
		titled = titled[:min(len(titled), max(limit/4+1, limit-len(hits)))]
		for i, hit := range titled {
			titled[i].Snippet = snippet(hit.Title, terms)
		}
		hits = slices.Concat(titled, hits)
		return err
	})
	return hits[:min(len(hits), limit)], err
}
