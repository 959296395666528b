package store

import (
	"database/sql"
	"time"

	"omacrew/resources/i18n"
)

// Spent is tokens read and written, and their cost in US dollars, as Agents report them.
type Spent struct {
	Tokens int64
	Cost   float64
}

// Day names the day that spending at a moment counts for, in the person's time zone.
func Day(moment time.Time) string { return moment.Local().Format(time.DateOnly) }

// Sentence says it for a Request, without what the Agents have not reported.
func (s Spent) Sentence() string {
	switch {
	case s.Tokens > 0 && s.Cost > 0:
		return i18n.Sprintf("So far that has cost %d tokens and $%.2f.", s.Tokens, s.Cost)
	case s.Tokens > 0:
		return i18n.Sprintf("So far that has cost %d tokens.", s.Tokens)
	case s.Cost > 0:
		return i18n.Sprintf("So far that has cost $%.2f.", s.Cost)
	default:
		return i18n.T("No tokens or cost have been reported for it so far.")
	}
}

// Brief gives the cost, or the tokens where an Agent reports none. It is empty if there is neither.
func (s Spent) Brief() string {
	switch {
	case s.Cost > 0:
		return i18n.Sprintf("$%.2f", max(s.Cost, 0.01))
	case s.Tokens > 0:
		return i18n.Sprintf("%s tokens", i18n.Count(s.Tokens))
	}
	return ""
}

// spend books what a Thread has just used.
func spend(tx *sql.Tx, thread string, added UsageReport) error {
	today := Day(time.Now())
	_, err := tx.Exec(`INSERT INTO spending (day, bot, chain, bot_name, tokens, cost)
		SELECT ?2, bots.id, coalesce((SELECT chain FROM turns WHERE thread = ?1 ORDER BY id DESC LIMIT 1), 0),
			name, ?3, ?4
		FROM threads JOIN bots ON bots.id = coalesce((SELECT lead FROM workers WHERE thread = ?1), bot)
		WHERE threads.id = ?1
		ON CONFLICT DO UPDATE
		SET tokens = tokens + excluded.tokens, cost = cost + excluded.cost, bot_name = excluded.bot_name`,
		thread, today, added.InputTokens+added.OutputTokens, added.Cost)
	if err != nil {
		return err
	}
	_, err = tx.Exec(`UPDATE turns SET tokens = tokens + ?, cost = cost + ?
		WHERE id = (SELECT max(id) FROM turns WHERE thread = ?)`, added.InputTokens+added.OutputTokens, added.Cost, thread)
	if err != nil || !added.Unattended {
		return err
	}
	uncached := max(added.InputTokens-added.CachedTokens, 0) + added.OutputTokens
	return addUnattended(tx, today, Unattended{Spent: Spent{Tokens: uncached, Cost: added.Cost}})
}

// Spending is what a Bot and its Workers used on one day.
type Spending struct {
	Day, Bot, BotName string
	Spent
}

// SpendingSince lists it from a day on: the latest day first, and within a day the dearest Bot.
func (r *Reader) SpendingSince(day string) ([]Spending, error) {
	return all(
		r,
		func(s *Spending) []any { return []any{&s.Day, &s.Bot, &s.BotName, &s.Tokens, &s.Cost} },
		`SELECT day, bot, coalesce((SELECT name FROM bots WHERE id = bot), bot_name), sum(tokens), total(cost) FROM spending WHERE day >= ?
		GROUP BY day, bot HAVING sum(tokens) + total(cost) > 0 ORDER BY day DESC, 5 DESC, 4 DESC`,
		day,
	)
}

// Unattended is what the Turns that the person took no part in have used. Its Tokens are those not read from a cache.
type Unattended struct {
	Turns int
	Spent
}

func addUnattended(tx *sql.Tx, day string, added Unattended) error {
	return exec(tx, `INSERT INTO unattended (day, turns, tokens, cost) VALUES (?1, ?2, ?3, ?4)
		ON CONFLICT DO UPDATE SET turns = turns + ?2, tokens = tokens + ?3, cost = cost + ?4`,
		day, added.Turns, added.Tokens, added.Cost)
}

// CountUnattendedTurn books one for a day.
func (s *Store) CountUnattendedTurn(day string) error {
	return s.write(func(tx *sql.Tx) error { return addUnattended(tx, day, Unattended{Turns: 1}) })
}

// UnattendedOn is the total of a day.
func (r *Reader) UnattendedOn(day string) (Unattended, error) {
	columns := func(u *Unattended) []any { return []any{&u.Turns, &u.Tokens, &u.Cost} }
	return first(all(r, columns, `SELECT coalesce(sum(turns), 0), coalesce(sum(tokens), 0), total(cost)
		FROM unattended WHERE day = ?`, day))
}
