package changes_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/workspace/changes"
	"omacrew/store"
)

// world is a Thread whose Bot and person work at random. Each line that is written is like no other. The test of package
// undo adds kills at each step of writing, and a full disk.
type world struct {
	*rig
	*rand.Rand
	lines int
	turns []store.Work
}

func (w *world) line(author string) string {
	w.lines++
	return fmt.Sprint(author, w.lines, ";", []string{"\n", "\n", "\r\n"}[w.IntN(3)])
}

// edit changes one path. Only the Bot replaces or removes anything.
func (w *world) edit(author string) {
	names := []string{"a", "a", "a/b", "a b", "-\n\xfe", "c/d/e"}
	path := filepath.Join(w.folder, names[w.IntN(len(names))])
	info, err := os.Lstat(path)
	if err == nil && info.Mode().IsRegular() && (author == "person" || w.IntN(3) > 0) {
		lines := slices.Collect(strings.Lines(string(must(os.ReadFile(path)))))
		for range 1 + w.IntN(2) {
			lines = slices.Insert(lines, w.IntN(len(lines)+1), w.line(author))
		}
		w.Check(os.WriteFile(path, []byte(strings.Join(lines, "")), 0))
		return
	}
	parent, parentErr := os.Lstat(filepath.Dir(path))
	if isInTheWay := parentErr == nil && !parent.IsDir(); author == "person" && (err == nil || isInTheWay) {
		return
	} else if isInTheWay {
		w.Check(os.Remove(filepath.Dir(path)))
	}
	w.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	w.Check(os.RemoveAll(path))
	switch choice := w.IntN(5); {
	case choice == 0 && author == "bot":
	case choice == 1:
		w.Check(os.Symlink(w.line(author), path))
	default:
		content := ""
		for range 25 {
			content += w.line(author)
		}
		w.Check(os.WriteFile(path, []byte(content), []os.FileMode{0o644, 0o700}[w.IntN(2)]))
	}
}

func (w *world) takeTurn() {
	turn := w.Begin(w.next())
	w.During(turn, "work", func() {
		for range 1 + w.IntN(4) {
			w.edit("bot")
		}
	})
	w.End(turn, "Done")
	w.thread = turn.Thread
	w.turns = append(w.turns, store.Work{Thread: turn.Thread, Turn: must(w.Store.LastTurn(turn.Thread)).ID})
}

// request is for the whole Thread, a Turn, a file or a hunk.
func (w *world) request() changes.Request {
	request := changes.Request{Work: w.turns[w.IntN(len(w.turns))]}
	files := w.review(changes.Scope{Work: request.Work}).Files
	switch choice := w.IntN(4); {
	case choice == 0:
		request.Turn = 0
	case choice > 1 && len(files) > 0:
		file := files[w.IntN(len(files))]
		request.Files = []string{file.Path}
		if choice == 3 && changes.HasHunks(file) && file.Added+file.Removed > 0 {
			request.Hunk = 1
		}
	}
	return request
}

func (w *world) try(request changes.Request) changes.Plan {
	done, err := w.Changes.Undoer.Apply(w.T.Context(), request)
	if err != nil && !strings.Contains(err.Error(), "There is nothing to") {
		w.T.Fatal(err)
	}
	return done
}

var personsLine = regexp.MustCompile(`person\d+;`)

func personsLines(state map[string]string) (lines []string) {
	for _, content := range state {
		lines = append(lines, personsLine.FindAllString(content, -1)...)
	}
	return lines
}

func TestNoUndoLosesALineOfThePersonsAndEachRedoIsExact(t *testing.T) {
	for seed := range uint64(12) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := &world{rig: newRig(t, "true"), Rand: rand.New(rand.NewPCG(seed, 0))}
			for range 8 {
				w.takeTurn()
				for range w.IntN(3) {
					w.edit("person")
				}
				before, request := stateOf(w.folder), w.request()
				w.try(request)
				kept := personsLines(stateOf(w.folder))
				for _, line := range personsLines(before) {
					if !slices.Contains(kept, line) {
						t.Fatalf("%+v has lost %s", request, line)
					}
				}
				if w.IntN(4) == 0 {
					w.Restart()
				}
				request.Redo, request.Hunk = true, 0
				w.try(request)
				w.expectState(fmt.Sprintf("%+v is not exact", request), before)
			}
		})
	}
}
