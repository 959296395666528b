package undo

import (
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestAnUndoMergesAroundLaterEditsAndNamesConflicts(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"apart", "same line", "late"} {
		r.write(name, "a\r\nb\r\nc\r\nd")
	}
	r.write("picture", "\x00\na\nb\nc\n")
	changes := r.turn(func() {
		for _, name := range []string{"apart", "same line", "late", "new/mine too", "new/only the Bot's"} {
			r.write(name, "BOT\r\nb\r\nc\r\nd")
		}
		r.write("picture", "\x00\nBOT\nb\nc\n")
	})
	r.write("apart", "BOT\r\nb\r\nc\r\nmine")
	r.write("same line", "BOT and mine\r\nb\r\nc\r\nd")
	r.write("picture", "\x00\nBOT\nb\nmine\n")
	r.write("new/mine too", "mine")
	j := r.begin(changes)
	r.write("late", "written while the plan was shown")
	want := r.state()
	want["apart"] = "-rw-r--r-- a\r\nb\r\nc\r\nmine"
	delete(want, "new/only the Bot's")

	outcome := must(j.Run())
	if diff := cmp.Diff(want, r.state()); diff != "" {
		t.Errorf("the folder differs (-want +got):\n%s", diff)
	}
	if !slices.Equal(outcome.Conflicts, []string{"late", "new/mine too", "picture", "same line"}) {
		t.Errorf("the conflicts are %q", outcome.Conflicts)
	}
}

func TestNothingIsWrittenThroughALinkThatHasTakenAFoldersPlace(t *testing.T) {
	r := newRig(t)
	r.write("docs/notes", "mine")
	r.write("other/keep", "mine")
	j := r.begin(r.turn(func() { check(os.Remove(r.path("docs/notes"))) }))
	check(os.Remove(r.path("docs")))
	check(os.Symlink("other", r.path("docs")))
	want := r.state()
	outcome := must(j.Run())
	if !cmp.Equal(want, r.state()) || !slices.Equal(outcome.Conflicts, []string{"docs/notes"}) {
		t.Errorf("got %+v and %q", outcome, r.state())
	}
}

func TestOneFileComesBackWithoutTheRestOfItsFolder(t *testing.T) {
	r := newRig(t)
	r.write("docs/a", "first")
	r.write("docs/b", "second")
	changes := r.turn(func() { check(os.RemoveAll(r.path("docs"))) })
	r.undo(changes[2:])
	if state := r.state(); state["docs/b"] != "-rw-r--r-- second" || state["docs/a"] != "" {
		t.Errorf("got %q", state)
	}
}
