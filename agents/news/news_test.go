package news

import (
	"slices"
	"testing"

	"omacrew/store"
)

// night is what a store has after one.
type night []store.News

func (n night) News(int) ([]store.News, error)          { return n, nil }
func (night) MissedRuns(int) ([]store.MissedRun, error) { return []store.MissedRun{{Count: 2}}, nil }
func (night) Requests() ([]store.Request, error)        { return make([]store.Request, 1), nil }
func (night) UnreadSpending() (store.Spent, error)      { return store.Spent{Tokens: 9, Cost: 1.5}, nil }

func (night) EarlierOutcomes(string, int64) ([]store.Outcome, error) {
	return []store.Outcome{{Line: "Nothing new."}, {Line: "The key was refused.", Failed: true}}, nil
}

func TestOnlyWhatHasEndedWellCountsAsFinished(t *testing.T) {
	done, failed := store.TurnDone, store.TurnFailed
	digest, err := Read(night{
		{Thread: "check 3", State: done, Schedule: 1, Runs: 1},
		{Thread: "asks", State: done, Waiting: true, Schedule: 1, Runs: 1},
		{Thread: "check 2", State: failed, Schedule: 1, Runs: 1},
		{Thread: "check 1", Line: "CI is red.", State: done, Schedule: 1, Runs: 1},
		{Thread: "one Thread", State: done, Schedule: 2, Turns: 4, Runs: 4, FailedRuns: 1},
		{Thread: "leads", State: done, Leading: 2},
		{Thread: "cut short", State: store.TurnInterrupted},
		{Thread: "talk", State: done},
	})
	if err != nil {
		t.Fatal(err)
	}
	expect := func(section string, items []Item, want ...string) {
		t.Helper()
		var got []string
		for _, item := range items {
			got = append(got, item.Thread+"|"+item.Tally())
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s has %q, want %q", section, got, want)
		}
	}
	expect("Failed", digest.Failed, "check 2|", "one Thread|1 of 4 runs failed", "cut short|")
	expect("Working", digest.Working, "leads|")
	expect("Finished", digest.Finished, "check 3|2 runs", "talk|")
	if got := digest.Finished[0].Threads; !slices.Equal(got, []string{"check 3", "check 1"}) {
		t.Errorf("the folded row stands for %q", got)
	}
	for want, item := range map[string]Item{
		"CI is red.": digest.Finished[0], "The key was refused.": digest.Failed[1], "": digest.Finished[1],
	} {
		if buried, _ := item.Buried(); buried.Line != want {
			t.Errorf("%s brings up %q, want %q", item.Thread, buried.Line, want)
		}
	}
	if got, want := digest.Headline(), "9 tasks ran · 1 still working · 1 needs you · 3 failed · 2 missed · $1.50"; got != want {
		t.Errorf("the headline is %q, want %q", got, want)
	}
}
