package undo

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omacrew/agents/workspace/snapshot"
)

// world is a folder in which a Bot and the person work at random. Each line that is written is like no other.
type world struct {
	*rig
	*rand.Rand
	lines int
}

func (w *world) line(author string) string {
	w.lines++
	return fmt.Sprint(author, w.lines, ";", []string{"\n", "\n", "\r\n", "\xff\n", ""}[w.IntN(5)])
}

// edit does one thing to a path, and replaces whatever is in its way.
func (w *world) edit(author string) {
	names := []string{"a", "a", "a b", "-\n\xfe"}
	name := names[w.IntN(len(names))]
	for w.IntN(3) == 0 {
		if info, err := os.Lstat(w.path(name)); err != nil || !info.IsDir() {
			check(os.RemoveAll(w.path(name)))
			check(os.Mkdir(w.path(name), 0o755))
		}
		name = path.Join(name, names[w.IntN(len(names))])
	}
	info, err := os.Lstat(w.path(name))
	isFile := err == nil && info.Mode().IsRegular()
	switch choice := w.IntN(12); {
	case choice == 0:
		check(os.RemoveAll(w.path(name)))
	case choice == 1:
		check(os.RemoveAll(w.path(name)))
		check(os.Symlink([]string{"a", "..", w.line(author)}[w.IntN(3)], w.path(name)))
	case choice == 2 && err == nil && info.Mode()&fs.ModeSymlink == 0:
		check(os.Chmod(w.path(name), []fs.FileMode{0o700, 0o751}[w.IntN(2)]))
	case isFile:
		lines := slices.Collect(strings.Lines(string(must(os.ReadFile(w.path(name))))))
		at := w.IntN(len(lines) + 1)
		w.write(name, strings.Join(slices.Replace(lines, at, min(at+w.IntN(2), len(lines)), w.line(author)), ""))
	default:
		check(os.RemoveAll(w.path(name)))
		content := ""
		for range w.IntN(12) {
			content += w.line(author)
		}
		w.write(name, content)
	}
}

func (w *world) edits(author string, most int) {
	for range w.IntN(most + 1) {
		w.edit(author)
	}
}

var errKilled = errors.New("killed")

// runUntilKilled stops dead before some operation, as a process would.
func (w *world) runUntilKilled(j *Journal) {
	left := w.IntN(6)
	j.pause = func() error {
		left--
		if left < 0 {
			panic(errKilled)
		}
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil && cause != any(errKilled) {
			panic(cause)
		}
	}()
	must(j.Run())
}

// undoRoughly is killed any number of times. If mayFail, the disk may also fill up.
func (w *world) undoRoughly(changes []snapshot.Change, mayFail bool) Outcome {
	j := w.begin(changes)
	for w.IntN(2) == 0 {
		w.runUntilKilled(j)
		j = must(Resume(w.store, w.journal))
	}
	if mayFail && w.IntN(3) == 0 {
		j.pause = func() error { return []error{nil, nil, syscall.ENOSPC}[w.IntN(3)] }
	}
	outcome, err := j.Run()
	if !errors.Is(err, syscall.ENOSPC) {
		check(err)
	}
	check(j.Finish())
	return outcome
}

var personsLine = regexp.MustCompile(`person\d+;`)

// expectKept fails if a line of the person's has gone from its file. One that was there before the Turn ended is left
// out, since the Turn may have moved it.
func (w *world) expectKept(before, atTurnsEnd map[string]string) {
	now := w.state()
	for name, content := range before {
		for _, line := range personsLine.FindAllString(content, -1) {
			if !strings.Contains(now[name], line) && !strings.Contains(atTurnsEnd[name], line) {
				w.t.Fatalf("%q has lost %s: it was %q, and is %q", name, line, content, now[name])
			}
		}
	}
}

func (w *world) expectState(what string, want map[string]string) {
	if got := w.state(); !maps.Equal(got, want) {
		w.t.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(want, got))
	}
}

func TestNothingOfThePersonsIsLostAndRedoRestoresAll(t *testing.T) {
	for seed := range uint64(60) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := &world{rig: newRig(t), Rand: rand.New(rand.NewPCG(seed, 0))}
			for range 6 {
				w.edits("person", 6)
				beforeTurn := w.state()
				changes := w.turn(func() { w.edits("bot", 5) })
				atTurnsEnd := w.state()

				undone := w.undoRoughly(changes, false)
				w.expectState("an undo at once is not exact", beforeTurn)
				w.undoRoughly(undone.Changes, false)
				w.expectState("its redo is not exact", atTurnsEnd)

				w.edits("person", 3)
				beforeUndo := w.state()
				undone = w.undoRoughly(changes, true)
				w.expectKept(beforeUndo, atTurnsEnd)
				if w.IntN(2) == 0 {
					w.undoRoughly(undone.Changes, false)
					w.expectState("an undo and its redo have changed something", beforeUndo)
					continue
				}
				afterUndo := w.state()
				w.edits("person", 3)
				beforeRedo := w.state()
				w.undoRoughly(undone.Changes, true)
				w.expectKept(beforeRedo, afterUndo)
			}
		})
	}
}
