package store

import (
	"os"
	"testing"
)

func TestRecentFramesAreTheLastOfTheLatestTurnThatHasAny(t *testing.T) {
	s := open(t, t.TempDir())
	asked, other := startTurn(s, "Ada", "Look"), startTurn(s, "Bob", "Look")
	thread := must(s.Thread(asked.Thread))
	shoot := func(in Entry, pictures ...string) {
		call := say(t, s, in, "Looking")
		for _, picture := range pictures {
			succeed(t, s.AddFrame(must(s.Thread(in.Thread)), Frame{Entry: call}, []byte(picture)))
		}
	}
	nextTurn := func() {
		must(s.EndTurn(asked.Turn, TurnDone, nil))
		asked = must(s.Deliver(must(s.Enqueue(thread, "Again", nil, Place{})).ID, 0))
	}
	expect := func(want string) {
		t.Helper()
		var got string
		for _, frame := range must(s.RecentFrames(thread.ID, 3)) {
			got += string(must(os.ReadFile(frame.Path)))
		}
		if got != want {
			t.Errorf("the frames are %q, want %q", got, want)
		}
	}

	expect("")
	shoot(asked, "a", "b")
	shoot(asked, "c", "d")
	shoot(other, "x")
	expect("bcd")
	nextTurn()
	succeed(t, s.AddToolPicture(thread, say(t, s, asked, "Reading"), 1, []byte("no frame")))
	expect("bcd")
	shoot(asked, "e")
	expect("e")
}
