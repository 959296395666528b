package store

import (
	"errors"
	"slices"
	"testing"
)

func TestMarksMoveAThreadBetweenTheLists(t *testing.T) {
	s := open(t, t.TempDir())
	turn := startTurn(s, "Ada", "Hello")
	must(s.EndTurn(turn.Turn, TurnDone, nil))
	bot := must(s.Bot("Ada")).ID
	expect := func(step string, recent, pinned, archived, news int) {
		t.Helper()
		got := []int{
			len(must(s.RecentThreads(bot, 9))), len(must(s.PinnedThreads(bot))), len(must(s.ArchivedThreads(bot, 9))),
			len(must(s.News(9))), len(must(s.Threads(bot))),
		}
		if want := []int{recent, pinned, archived, news, 1}; !slices.Equal(got, want) {
			t.Errorf("%s: the lists have %v, want %v", step, got, want)
		}
	}
	succeed(t, s.SetMark(MarkPinned, true, turn.Thread))
	expect("pinned", 1, 1, 0, 1)
	succeed(t, s.SetMark(MarkArchived, true, turn.Thread))
	expect("archived", 0, 0, 1, 0)
	succeed(t, s.SetMark(MarkUnread, true, turn.Thread))
	expect("marked unread", 1, 0, 0, 1)
	succeed(t, s.SetMark(MarkArchived, true, turn.Thread))
	must(s.Enqueue(Thread{ID: turn.Thread}, "Again", nil, Place{}))
	expect("written to", 1, 0, 0, 0)

	if err := s.SetMark(MarkArchived, true, turn.Thread, "thr_gone"); !errors.Is(err, ErrNotFound) {
		t.Errorf("marking a Thread that is gone gives %v", err)
	}
	expect("refused", 1, 0, 0, 0)
}

func TestAnAgentsTitleReplacesOnlyAGuess(t *testing.T) {
	s := open(t, t.TempDir())
	guessed, named := startTurn(s, "Ada", "so about that").Thread, startTurn(s, "Bo", "and this").Thread
	succeed(t, s.RenameThread(named, "Mine"))
	for _, title := range []string{"Tide tables", "A later one"} {
		succeed(t, s.OfferTitle(guessed, title))
		succeed(t, s.OfferTitle(named, title))
	}
	got := []string{must(s.Thread(guessed)).Title, must(s.Thread(named)).Title}
	if !slices.Equal(got, []string{"Tide tables", "Mine"}) || len(must(s.Search("tide", 9))) != 1 {
		t.Errorf("the titles are %q", got)
	}
}

func TestEarlierMessagesAreThePersonsOwnWithThisThreadsFirst(t *testing.T) {
	s := open(t, t.TempDir())
	first := startTurn(s, "Ada", "One")
	bot := must(s.Bot("Ada")).ID
	must(s.Deliver(must(s.Enqueue(Thread{ID: first.Thread}, "Two", nil, Place{})).ID, first.Turn))
	succeed(t, s.EnqueueFrom(Omacrew, first.Thread, "Carry on"))
	must(s.Deliver(must(s.Queue(first.Thread))[0].ID, first.Turn))
	nextMillisecond()
	must(s.Deliver(must(s.Enqueue(Thread{Bot: bot}, "Elsewhere", nil, Place{})).ID, 0))
	startTurn(s, "Bo", "To another Bot")
	if got := must(s.SentTexts(bot, first.Thread, 9)); !slices.Equal(got, []string{"Two", "One", "Elsewhere"}) {
		t.Errorf("got %q", got)
	}
}

func TestEveryUnreadTurnIsNewsEvenWhileALaterOneRuns(t *testing.T) {
	s := open(t, t.TempDir())
	turn := startTurn(s, "Ada", "Check")
	for _, reply := range []string{"Read long ago.", "CI is red.", "Nothing new."} {
		say(t, s, turn, reply)
		must(s.EndTurn(turn.Turn, TurnDone, nil))
		if reply == "Read long ago." {
			succeed(t, s.MarkRead(turn.Thread))
		}
		turn = must(s.Deliver(must(s.Enqueue(Thread{ID: turn.Thread}, "Check", nil, Place{})).ID, 0))
	}
	news := must(s.News(9))
	earlier := must(s.EarlierOutcomes(turn.Thread, turn.Turn))
	if len(news) != 1 || news[0].State != TurnRunning || news[0].Turns != 3 ||
		len(earlier) != 2 || earlier[1].Line != "CI is red." {
		t.Errorf("the news is %+v, after %+v", news, earlier)
	}
}
