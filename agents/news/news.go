// Package news sums up what happened while the person was away, for the Inbox and the command line alike. It calls no
// model.
package news

import (
	"errors"
	"slices"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// maxThreads is far more than a night of runs each minute leaves. Any beyond it show once these are read.
const maxThreads = 5000

// Store is the part of [store.Reader] that a Digest is read from.
type Store interface {
	News(limit int) ([]store.News, error)
	EarlierOutcomes(thread string, before int64) ([]store.Outcome, error)
	MissedRuns(limit int) ([]store.MissedRun, error)
	Requests() ([]store.Request, error)
	UnreadSpending() (store.Spent, error)
}

// Digest is all that is unread. Each of its lists has the latest first.
type Digest struct {
	// Working has those that go on or wait for their Workers. One that waits for the person is in no list, since its Request
	// says more.
	Failed, Working, Finished []Item
	Missed                    []store.MissedRun
	// Ran counts the Threads and the runs of Schedules that have ended, well or not, and Failures those that failed.
	Ran, Failures int
	Requests      int
	Spent         store.Spent
}

// Item is one Thread, or the latest of those in which a Schedule's runs have ended alike.
type Item struct {
	store.News
	// Threads has the ids of all that it stands for, and Earlier what came of their other unread Turns, the latest first.
	Threads []string
	Earlier []store.Outcome

	runs, failures int
}

// Read makes a Digest.
func Read(database Store) (Digest, error) {
	unread, newsErr := database.News(maxThreads)
	missed, missedErr := database.MissedRuns(maxThreads)
	requests, requestsErr := database.Requests()
	spent, spentErr := database.UnreadSpending()
	digest := Digest{Missed: missed, Requests: len(requests), Spent: spent}
	err := errors.Join(newsErr, missedErr, requestsErr, spentErr)
	for i := 0; err == nil && i < len(unread); i++ {
		thread := unread[i]
		item := Item{News: thread, Threads: []string{thread.Thread}, runs: runs(thread), failures: failures(thread)}
		if thread.Turns > 1 {
			item.Earlier, err = database.EarlierOutcomes(thread.Thread, thread.Turn)
		}
		digest.add(item)
	}
	return digest, err
}

func (d *Digest) add(item Item) {
	switch {
	case item.Waiting:
	case item.failures > 0:
		d.Failed = fold(d.Failed, item)
		d.Ran += item.runs
		d.Failures += item.failures
	case item.Leading > 0 || item.State == store.TurnRunning:
		d.Working = fold(d.Working, item)
	default:
		d.Finished = fold(d.Finished, item)
		d.Ran += item.runs
	}
}

// fold adds an Item that is older than all the others.
func fold(items []Item, older Item) []Item {
	at := slices.IndexFunc(items, func(item Item) bool { return item.Schedule == older.Schedule })
	if older.Schedule == 0 || at < 0 {
		return append(items, older)
	}
	into := &items[at]
	outcome := store.Outcome{Thread: older.Thread, Time: older.Updated, Line: older.Line, Failed: older.Failed()}
	into.Threads = append(into.Threads, older.Thread)
	into.Earlier = append(append(into.Earlier, outcome), older.Earlier...)
	into.runs += older.runs
	into.failures += older.failures
	return items
}

func runs(thread store.News) int { return max(thread.Runs, 1) }

// failures counts a run that is yet to be tried again as one, and so does not only go by the runs that have ended.
func failures(thread store.News) int {
	if thread.Failed() {
		return max(thread.FailedRuns, 1)
	}
	return thread.FailedRuns
}

// Alarming reports whether an Outcome is a failure or tells of one.
func Alarming(outcome store.Outcome) bool {
	return outcome.Failed || store.TellsOfTrouble(outcome.Line)
}

// Buried returns the latest of the Earlier that is [Alarming], unless the Item's own line is that too.
func (i Item) Buried() (store.Outcome, bool) {
	at := slices.IndexFunc(i.Earlier, Alarming)
	if at < 0 || i.Failed() || store.TellsOfTrouble(i.Line) {
		return store.Outcome{}, false
	}
	return i.Earlier[at], true
}

// Tally says how many runs it stands for, and is empty for one.
func (i Item) Tally() string {
	switch {
	case i.runs == 1:
		return ""
	case i.failures > 0 && i.failures < i.runs:
		return i18n.Sprintf("%d of %d runs failed", i.failures, i.runs)
	default:
		return i18n.Plural("%d run", "%d runs", i.runs)
	}
}

// Empty reports whether there is nothing to tell.
func (d Digest) Empty() bool { return d.Ran+d.Requests+len(d.Working)+len(d.Missed) == 0 }

// Headline says in one line what ran, what needs the person, what failed and what it cost.
func (d Digest) Headline() string {
	missed := 0
	for _, run := range d.Missed {
		missed += run.Count
	}
	parts := []string{i18n.Plural("%d task ran", "%d tasks ran", d.Ran)}
	if d.Ran == 0 {
		parts = nil
	}
	if len(d.Working) > 0 {
		parts = append(parts, i18n.Plural("%d still working", "%d still working", len(d.Working)))
	}
	if d.Requests > 0 {
		parts = append(parts, i18n.Plural("%d needs you", "%d need you", d.Requests))
	}
	if d.Failures > 0 {
		parts = append(parts, i18n.Plural("%d failed", "%d failed", d.Failures))
	}
	if missed > 0 {
		parts = append(parts, i18n.Plural("%d missed", "%d missed", missed))
	}
	if d.Spent != (store.Spent{}) {
		parts = append(parts, d.Spent.Brief())
	}
	return strings.Join(parts, " · ")
}
