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
	MissedRuns(limit int) ([]store.MissedRun, error)
	Requests() ([]store.Request, error)
	UnreadSpending() (store.Spent, error)
}

// Digest is all that is unread. Each of its lists has the latest first.
type Digest struct {
	// Working has those that wait for their Workers. One that waits for the person is in no list, since its Request says more.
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
	// Earlier has the rest of those.
	Earlier []store.News
}

// Read makes a Digest.
func Read(database Store) (Digest, error) {
	unread, newsErr := database.News(maxThreads)
	missed, missedErr := database.MissedRuns(maxThreads)
	requests, requestsErr := database.Requests()
	spent, spentErr := database.UnreadSpending()
	digest := Digest{Missed: missed, Requests: len(requests), Spent: spent}
	for _, thread := range unread {
		digest.add(thread)
	}
	return digest, errors.Join(newsErr, missedErr, requestsErr, spentErr)
}

func (d *Digest) add(thread store.News) {
	switch {
	case thread.Waiting:
	case failures(thread) > 0:
		d.Failed = fold(d.Failed, thread)
		d.Ran += runs(thread)
		d.Failures += failures(thread)
	case thread.Leading > 0:
		d.Working = fold(d.Working, thread)
	default:
		d.Finished = fold(d.Finished, thread)
		d.Ran += runs(thread)
	}
}

func fold(items []Item, thread store.News) []Item {
	if thread.Schedule != 0 {
		at := slices.IndexFunc(items, func(item Item) bool { return item.Schedule == thread.Schedule })
		if at >= 0 {
			items[at].Earlier = append(items[at].Earlier, thread)
			return items
		}
	}
	return append(items, Item{News: thread})
}

func runs(thread store.News) int { return max(thread.Runs, 1) }

// failures counts a run that is yet to be tried again as one, and so does not only go by the runs that have ended.
func failures(thread store.News) int {
	if thread.Failed() {
		return max(thread.FailedRuns, 1)
	}
	return thread.FailedRuns
}

// Threads returns the ids of all that it stands for.
func (i Item) Threads() []string {
	threads := []string{i.Thread}
	for _, earlier := range i.Earlier {
		threads = append(threads, earlier.Thread)
	}
	return threads
}

// Tally says how many runs it stands for, and is empty for one.
func (i Item) Tally() string {
	ran, failed := runs(i.News), failures(i.News)
	for _, earlier := range i.Earlier {
		ran += runs(earlier)
		failed += failures(earlier)
	}
	switch {
	case ran == 1:
		return ""
	case failed > 0 && failed < ran:
		return i18n.Sprintf("%d of %d runs failed", failed, ran)
	default:
		return i18n.Plural("%d run", "%d runs", ran)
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
