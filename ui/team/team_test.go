package team

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/team"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/ui/panetest"
)

func TestMain(m *testing.M) { testbed.Main(m) }

// drawn writes the rows that are in sight, with a dash for each level.
func drawn(s snapshot, chosen map[string]bool) string {
	var rows []string
	for _, root := range grow(s, func(worker store.Worker) team.Health { return team.Health(worker.State) }) {
		for _, at := range lay(root, nil, chosen) {
			rows = append(rows, strings.Repeat("-", len(at.onward))+at.title)
		}
	}
	return strings.Join(rows, " ")
}

func crewOf(workers ...store.Worker) snapshot {
	return snapshot{
		bots: []store.BotSummary{
			{Bot: store.Bot{ID: "Ada", Name: "Ada"}},
			{Bot: store.Bot{ID: "Bob", Name: "Bob"}},
			{Bot: store.Bot{ID: "w", Name: "w", Worker: true}},
		},
		projects: []store.Project{{ID: 1, Name: "Site"}, {ID: 2, Name: "Shop"}},
		workers:  workers,
	}
}

func workerOf(parent, name string, project int64) store.Worker {
	return store.Worker{
		Bot:     name,
		Name:    name,
		Thread:  name,
		Parent:  parent,
		Lead:    "Ada",
		Project: project,
		State:   store.WorkerDone,
	}
}

func TestOnlyFinishedWorkIsFoldedAway(t *testing.T) {
	s := crewOf(
		workerOf("Ada", "a", 1),
		workerOf("a", "b", 1),
		workerOf("Ada", "c", 2),
		workerOf("gone", "d", 2),
	)
	if got, want := drawn(s, nil), "Ada -Shop --c --d -Site Bob"; got != want {
		t.Errorf("the tree is %q, want %q", got, want)
	}
	chosen := map[string]bool{"project 1": false, "project 2": true}
	if got, want := drawn(s, chosen), "Ada -Shop -Site --a ---b Bob"; got != want {
		t.Errorf("as the person has folded it, the tree is %q, want %q", got, want)
	}

	s.workers[1].State = store.WorkerWorking
	for i := range latestBranches + 1 {
		s.workers = append(s.workers, workerOf("Ada", fmt.Sprint(i), 0))
	}
	if got, want := drawn(s, nil), "Ada -5 -4 -3 -2 -1 -Site --a ---b -Earlier Bob"; got != want {
		t.Errorf("with a long past, the tree is %q, want %q", got, want)
	}
}

func TestUsageHasABarForEachDay(t *testing.T) {
	r := panetest.Start(t).NewRig(t)
	ago := func(days int) string { return store.Day(time.Now().AddDate(0, 0, -days)) }
	s := snapshot{spending: []store.Spending{
		{Day: ago(0), Bot: "Ada", BotName: "Ada", Spent: store.Spent{Cost: 1, Tokens: 4000}},
		{Day: ago(2), Bot: "Bob", BotName: "Bob", Spent: store.Spent{Cost: 3, Tokens: 1000}},
		{Day: ago(2), Bot: "Eve", BotName: "Eve", Spent: store.Spent{Cost: 1, Tokens: 1000}},
		{Day: ago(recentDays), Bot: "Old", BotName: "Old", Spent: store.Spent{Cost: 99}},
	}}
	r.Do(func() {
		u := newUsage()
		u.show(s)
		expectHeights := func(want ...int) {
			for i, bar := range u.bars[recentDays-len(want):] {
				_, height := bar.Bar.SizeRequest()
				if !bar.Bar.Visible() {
					height = 0
				}
				if height != want[i] {
					t.Errorf("bar %d is %d high, want %d", i, height, want[i])
				}
			}
		}
		expectHeights(tallestBar, 0, tallestBar/4)
		u.Measure.SetActive(1)
		expectHeights(tallestBar/2, 0, tallestBar)

		u.bars[recentDays-3].Root.SetActive(true)
		var listed string
		for _, label := range panetest.Find[*gtk.Label](u.sections.Root) {
			listed += label.Text() + " "
		}
		if !strings.Contains(listed, "2.0k tokens · $4.00 Bob") || strings.Contains(listed, "Ada") {
			t.Errorf("the chosen day lists %q", listed)
		}
	})
}
