package store

import (
	"database/sql"
	"omacrew/resources/plain"
	"strings"
)

// News is a Thread with Turns that the person has not read, or a Worker that has failed.
type News struct {
	Thread, Title, Bot, BotName string
	// Lead is the name of the Bot at the top of a Worker's tree, and empty for any other Bot.
	Lead string
	// Turn is the latest, and Turns counts all that are unread.
	Turn  int64
	Turns int
	State TurnState
	// Waiting means that a Request is open, and Leading counts the Workers that have yet to report. With either, the
	// work is not over, whatever the State.
	Waiting bool
	Leading int
	// Line is the gist of what was said, or the notice of a failure.
	Line string
	// Offer is what helps after a failure.
	Offer   Offer
	Updated Time
	// Schedule is the one that has run in the Thread since it was read, or zero. Of its Runs there, FailedRuns have
	// failed. Retry is when the last is tried again, or zero.
	Schedule         int64
	ScheduleName     string
	Runs, FailedRuns int
	Retry            Time
}

// Failed reports whether the work has ended badly. A Stop is the person's doing, and so is no failure.
func (n News) Failed() bool { return n.State == TurnFailed || n.State == TurnInterrupted }

func (n *News) columns() []any {
	return []any{
		&n.Thread,
		&n.Title,
		&n.Bot,
		&n.BotName,
		&n.Lead,
		&n.Turn,
		&n.Turns,
		&n.State,
		&n.Waiting,
		&n.Leading,
		&n.Line,
		&n.Offer,
		&n.Updated,
		&n.Schedule,
		&n.ScheduleName,
		&n.Runs,
		&n.FailedRuns,
		&n.Retry,
	}
}

// lastNotice is that of the row of turns. For a round it is the last of its Turns that has ended as the round has.
const lastNotice = `FROM entries WHERE kind = 'notice' AND turn = coalesce(
	(SELECT max(id) FROM turns AS part WHERE part.round = turns.id AND part.state = turns.state), turns.id)
	ORDER BY id DESC LIMIT 1`

const (
	unreadRuns = `FROM runs WHERE runs.thread = threads.id AND runs.turn > read_turn`
	// unreadThreads joins each with its latest Turn, with the Worker that it belongs to, and with the Schedule that has run
	// in it. The Thread of a run that was read long ago, and then talked in, is no longer that Schedule's news.
	unreadThreads = `FROM threads INDEXED BY threads_unread JOIN bots ON bots.id = threads.bot
		JOIN turns ON turns.id = (SELECT max(id) FROM turns WHERE thread = threads.id)
		LEFT JOIN workers ON workers.thread = threads.id
		LEFT JOIN schedules ON schedules.id = coalesce((SELECT schedule ` + unreadRuns + ` ORDER BY id DESC LIMIT 1),
			iif(read_turn = 0, threads.schedule, NULL))
		WHERE unread AND workers.state IS NOT 'working'`
	newsState = `iif(workers.state = 'failed', 'failed', turns.state)`
)

// News lists it, the latest first.
func (r *Reader) News(limit int) ([]News, error) {
	family := `SELECT 1 FROM threads AS own WHERE own.id IN ` + withMembers(`threads.id`)
	return all(r, (*News).columns, `SELECT threads.id, title, threads.bot, bots.name,
		coalesce((SELECT name FROM bots AS leader WHERE leader.id = workers.lead), ''), turns.id,
		(SELECT count(*) FROM turns AS later WHERE later.thread = threads.id AND later.id > read_turn), `+newsState+`,
		`+isWaiting+`,
		(SELECT count(*) FROM workers AS child WHERE child.parent_thread IN `+withMembers(`threads.id`)+` AND child.state = 'working'),
		coalesce(iif(turns.state IN ('done', 'stopped', 'running'), NULL, (SELECT ltrim(`+
		memberName(`entries.thread`)+` || ': ', ': ') || text `+lastNotice+`)), last_line),
		CASE WHEN turns.state IN ('done', 'running') OR workers.thread IS NOT NULL OR EXISTS (`+family+` AND own.carry_on) THEN ''
			WHEN EXISTS (`+family+` AND own.limit_reset > ?2) THEN ?3
			ELSE coalesce((SELECT offer `+lastNotice+`), '') END,
		updated, coalesce(schedules.id, 0), coalesce(schedules.name, ''),
		(SELECT count(*) `+unreadRuns+`), (SELECT count(*) `+unreadRuns+` AND runs.state = 'failed'),
		(SELECT coalesce(max(wake), 0) `+unreadRuns+` AND runs.state = 'due')
		`+unreadThreads+` ORDER BY updated DESC, threads.rowid DESC LIMIT ?1`, limit, now(), OfferCarryOn)
}

// Failures counts what has gone wrong and waits to be read: Threads, with those of one Schedule as one, and
// [Reader.MissedRuns]. One with an open Request is counted as that, and so not here.
func (r *Reader) Failures() (int, error) {
	return first(
		all(r, single[int], `SELECT (SELECT count(DISTINCT coalesce(schedules.id, threads.id)) `+unreadThreads+`
			AND (`+newsState+` IN ('failed', 'interrupted') OR EXISTS (SELECT 1 `+unreadRuns+` AND runs.state = 'failed'))
			AND NOT `+isWaiting+`)
		+ (SELECT count(DISTINCT schedule) FROM runs WHERE `+runIsMissed+`)`),
	)
}

// Outcome is what came of a Turn.
type Outcome struct {
	Thread string
	Time   Time
	// Line is the gist of what was said, or why its run of a Schedule has Failed.
	Line   string
	Failed bool
}

// EarlierOutcomes lists those of a Thread's unread Turns before the given one, the latest first. A Turn that said nothing is
// left out, and so is an attempt that was tried again.
func (r *Reader) EarlierOutcomes(thread string, before int64) (outcomes []Outcome, err error) {
	type turn struct {
		Outcome
		id int64
	}
	err = r.read(func(tx *sql.Tx) error {
		turns, err := query(tx, func(t *turn) []any { return []any{&t.id, &t.Thread, &t.Time, &t.Line, &t.Failed} },
			`SELECT turns.id, turns.thread, ended, coalesce(note, ''), runs.id IS NOT NULL
			FROM turns LEFT JOIN runs ON runs.thread = turns.thread AND runs.turn = turns.id AND runs.state = 'failed'
			WHERE turns.thread = ?1 AND turns.id < ?2 AND turns.id > (SELECT read_turn FROM threads WHERE id = ?1)
			ORDER BY turns.id DESC LIMIT ?3`, thread, before, RunsKept)
		for i := 0; err == nil && i < len(turns); i++ {
			if !turns[i].Failed {
				turns[i].Line, err = gistOfTurn(tx, turns[i].id)
			}
			if turns[i].Line != "" {
				outcomes = append(outcomes, turns[i].Outcome)
			}
		}
		return err
	})
	return outcomes, err
}

// UnreadSpending is what the unread Turns have used, with the Workers of their Chains.
func (r *Reader) UnreadSpending() (Spent, error) {
	return first(all(r, func(s *Spent) []any { return []any{&s.Tokens, &s.Cost} }, `WITH fresh AS (
			SELECT turns.id, chain, started FROM threads INDEXED BY threads_unread
			JOIN turns ON thread = threads.id AND turns.id > read_turn WHERE unread)
		SELECT coalesce(sum(tokens), 0), total(cost) FROM turns WHERE id IN (SELECT id FROM fresh
			UNION SELECT id FROM turns WHERE round IN (SELECT id FROM fresh)
			UNION SELECT delegated.id FROM fresh
			JOIN turns AS delegated ON delegated.chain = fresh.chain AND delegated.started >= fresh.started
			JOIN workers ON workers.thread = delegated.thread WHERE fresh.chain != 0)`))
}

// Reply is all that a Bot has said in a Turn so far, as Markdown. In a round, each member's words come under its name.
func (r *Reader) Reply(turn int64) (string, error) {
	texts, err := r.findEntries(`turn IN `+withRound(`?1`)+` AND kind = 'text' AND NOT hidden ORDER BY id`, turn)
	var paragraphs []string
	member := ""
	for _, text := range texts {
		if text.Member != member {
			member = text.Member
			paragraphs = append(paragraphs, "#### "+plain.Markdown(member))
		}
		paragraphs = append(paragraphs, text.Text)
	}
	return strings.Join(paragraphs, "\n\n"), err
}

// LatestIDs returns those of the latest Turn and the latest open Request, or zero. Later ones have higher ids.
func (r *Reader) LatestIDs() (turn, request int64, err error) {
	err = r.reads.QueryRow(
		`SELECT (SELECT coalesce(max(id), 0) FROM turns), (SELECT coalesce(max(id), 0) FROM requests)`,
	).Scan(&turn, &request)
	return turn, request, err
}

// Silenced reports whether the person wants no notifications of a Thread as it is now: for its Bot, for the Bot that
// leads that, or for the Schedule from which its latest Turn stems.
func (r *Reader) Silenced(thread string) (bool, error) {
	return first(all(r, single[bool], `SELECT
		EXISTS (SELECT 1 FROM bots WHERE silent AND id IN (SELECT bot FROM threads WHERE id IN (?1, ?2) UNION SELECT lead FROM workers WHERE thread = ?1))
		OR EXISTS (SELECT 1 FROM schedules JOIN runs ON schedule = schedules.id
			WHERE silent AND message != 0 AND (message = (SELECT chain FROM turns WHERE thread = ?1 ORDER BY id DESC LIMIT 1)
				OR runs.chain != 0 AND turn = (SELECT max(id) FROM turns WHERE thread = ?2)))`, thread, ShownThread(thread)))
}
