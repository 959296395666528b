package store

import (
	"database/sql"
	"fmt"
	"slices"
	"testing"
)

// nextMillisecond makes what follows later than what came before, on the store's clock.
func nextMillisecond() {
	for then := now(); now() == then; {
	}
}

func TestSummariesFollowActivityAndPins(t *testing.T) {
	s := open(t, t.TempDir())
	expect := func(want ...string) {
		t.Helper()
		var got []string
		for _, b := range must(s.BotSummaries()) {
			got = append(got, fmt.Sprintf("%s|%s|%s|unread %t", b.Name, b.State, b.Gist, b.Unread))
		}
		if !slices.Equal(got, want) {
			t.Fatalf("the Bots are\n%q, want\n%q", got, want)
		}
		nextMillisecond()
	}
	idle := must(s.CreateBot(Bot{Name: "Idle"}))
	ada := startTurn(s, "Ada", "Hello")
	bo := startTurn(s, "Bo", "", "map.png")
	expect("Bo|running|map.png|unread false", "Ada|running|Hello|unread false", "Idle|||unread false")

	must(s.EndTurn(bo.Turn, TurnStopped, &Notice{Text: "Stopped."}))
	nextMillisecond()
	say(t, s, ada, "First.\n\n**All** done.\n")
	must(s.EndTurn(ada.Turn, TurnDone, nil))
	expect("Ada|done|First. All done.|unread true", "Bo|stopped|map.png|unread false", "Idle|||unread false")

	idle.Pinned = true
	succeed(t, s.UpdateBot(idle))
	must(s.Deliver(must(s.Enqueue(Thread{Bot: must(s.Bot("Ada")).ID}, "Another Thread", nil, Place{})).ID, 0))
	expect("Idle|||unread false", "Ada|running|Another Thread|unread true", "Bo|stopped|map.png|unread false")

	succeed(t, s.MarkRead(ada.Thread))
	expect("Idle|||unread false", "Ada|running|Another Thread|unread false", "Bo|stopped|map.png|unread false")
}

func TestThreadsKeepTheirOrderWhenTheClockIsSetBack(t *testing.T) {
	s := open(t, t.TempDir())
	ada := startTurn(s, "Ada", "First")
	nextMillisecond()
	bo := startTurn(s, "Bo", "Second")
	nextMillisecond()
	must(s.EndTurn(ada.Turn, TurnDone, nil))
	expect := func(want ...string) {
		t.Helper()
		var got []string
		for _, b := range must(s.BotSummaries()) {
			got = append(got, b.Name)
		}
		latest := must(s.LatestThread("", "", false))
		if !slices.Equal(got, want) || latest.Bot != must(s.Bot(want[0])).ID {
			t.Fatalf("the Bots are %q, want %q; the latest Thread is %+v", got, want, latest)
		}
	}
	setClockBack := func() {
		succeed(t, s.write(func(tx *sql.Tx) error {
			return exec(tx, `UPDATE threads SET updated = updated + 3600000`)
		}))
	}

	setClockBack()
	startTurn(s, "Cy", "Third")
	expect("Cy", "Ada", "Bo")
	setClockBack()
	must(s.EndTurn(bo.Turn, TurnDone, nil))
	expect("Bo", "Cy", "Ada")
}
