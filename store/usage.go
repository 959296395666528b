package store

import (
	"cmp"
	"database/sql"
)

// Usage is what a Thread has used in all its Native Sessions, as its Agent reports it.
type Usage struct {
	InputTokens, OutputTokens int64
	// ContextTokens is how much of the model's ContextWindow is in use. Either is zero when unknown.
	ContextTokens, ContextWindow int64
	// Cost is in US dollars.
	Cost float64
}

// UsageReport has an Agent's running totals for a Native Session. A figure that is zero was not reported.
type UsageReport struct {
	Usage
	// CachedTokens is how many of the InputTokens were read from the provider's cache.
	CachedTokens int64
	// NewTokens means that the tokens are no totals, but those used since the last report.
	NewTokens bool
	// Inherited means that all of it was used elsewhere, so that it is no [Spending] of ours.
	Inherited bool
	// Unattended means that the person has not spoken in the Turn, so that it counts against the daily cap.
	Unattended bool
}

// growth is what a running total has grown by. One that has shrunk has started again from zero.
func growth[N int64 | float64](before, now N) N {
	if now < before {
		return now
	}
	return now - before
}

// reported is the last running totals of a Thread's Native Session.
type reported struct {
	input, output, cached int64
	// cost is null where an earlier format did not keep it. The Thread's totalCost is then at least as much.
	cost      sql.Null[float64]
	totalCost float64
}

// take returns the part of a report that is new, and remembers its totals.
func (last *reported) take(report UsageReport) (added UsageReport) {
	added = report
	if !report.NewTokens {
		added.InputTokens = growth(last.input, report.InputTokens)
		added.OutputTokens = growth(last.output, report.OutputTokens)
		added.CachedTokens = growth(last.cached, report.CachedTokens)
		last.input = cmp.Or(report.InputTokens, last.input)
		last.output = cmp.Or(report.OutputTokens, last.output)
		last.cached = cmp.Or(report.CachedTokens, last.cached)
	}
	added.Cost = growth(last.cost.V, report.Cost)
	if !last.cost.Valid {
		added.Cost = max(report.Cost-last.totalCost, 0)
	}
	if report.Cost > 0 {
		last.cost = sql.Null[float64]{V: report.Cost, Valid: true}
	}
	return added
}

// ResumeCost sets the total from which the next report of a Thread's Agent counts on.
func (s *Store) ResumeCost(thread string, cost float64) error {
	return s.write(func(tx *sql.Tx) error {
		return exec(tx, `UPDATE threads SET reported_cost = ? WHERE id = ?`, cost, thread)
	})
}

// RecordUsage adds what is new in a report to a Thread's Usage, and books that as [Spending].
func (s *Store) RecordUsage(thread string, report UsageReport) error {
	return s.write(func(tx *sql.Tx) error {
		var last reported
		row := tx.QueryRow(`SELECT reported_input, reported_output, reported_cached, reported_cost, cost
			FROM threads WHERE id = ?`, thread)
		if err := row.Scan(&last.input, &last.output, &last.cached, &last.cost, &last.totalCost); err != nil {
			return err
		}
		added := last.take(report)
		if !report.Inherited {
			if err := spend(tx, thread, added); err != nil {
				return err
			}
		}
		if IsMemberThread(thread) {
			err := exec(tx, `UPDATE threads SET input_tokens = input_tokens + ?, output_tokens = output_tokens + ?,
				cost = cost + ? WHERE id = ?`, added.InputTokens, added.OutputTokens, added.Cost, ShownThread(thread))
			if err != nil {
				return err
			}
		}
		// After a compaction Pi knows the window, but not how full it is.
		knowsContext := report.ContextTokens > 0 || report.ContextWindow > 0
		return exec(tx, `UPDATE threads SET
			input_tokens = input_tokens + ?, output_tokens = output_tokens + ?, cost = cost + ?,
			reported_input = ?, reported_output = ?, reported_cached = ?, reported_cost = ?,
			context_tokens = iif(?8, ?9, context_tokens), context_window = iif(?8, ?10, context_window) WHERE id = ?11`,
			added.InputTokens, added.OutputTokens, added.Cost,
			last.input, last.output, last.cached, last.cost,
			knowsContext, report.ContextTokens, report.ContextWindow, thread)
	})
}
