package undo

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"omacrew/agents/workspace/snapshot"
	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

type rig struct {
	t               *testing.T
	store           *snapshot.Store
	folder, journal string
}

func newRig(t *testing.T) *rig {
	limits := snapshot.UsualLimits
	limits.FreeSpace = 0
	return &rig{
		t,
		must(snapshot.Open(testbed.Dir(t), limits)),
		testbed.Dir(t),
		filepath.Join(testbed.Dir(t), "journal"),
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.folder, name) }

func (r *rig) write(name, content string) {
	check(os.MkdirAll(filepath.Dir(r.path(name)), 0o755))
	check(os.WriteFile(r.path(name), []byte(content), 0o644))
}

func (r *rig) take() snapshot.Entry { return must(r.store.Take(r.t.Context(), r.folder)) }

// turn returns the changes that some work makes.
func (r *rig) turn(work func()) []snapshot.Change {
	before := r.take()
	work()
	return must(r.store.Compare(before, r.take()))
}

func (r *rig) begin(changes []snapshot.Change) *Journal {
	return must(Begin(r.store, r.journal, r.folder, must(NewPlan(r.store, changes, r.take())), nil))
}

func (r *rig) undo(changes []snapshot.Change) Outcome {
	j := r.begin(changes)
	outcome := must(j.Run())
	check(j.Finish())
	return outcome
}

// state reads the folder without the code under test: each path with its mode and its content.
func (r *rig) state() map[string]string {
	state := map[string]string{}
	check(filepath.WalkDir(r.folder, func(path string, entry fs.DirEntry, err error) error {
		check(err)
		content := ""
		if entry.Type() == fs.ModeSymlink {
			content = must(os.Readlink(path))
		} else if !entry.IsDir() {
			content = string(must(os.ReadFile(path)))
		}
		state[must(filepath.Rel(r.folder, path))] = fmt.Sprint(must(entry.Info()).Mode(), " ", content)
		return nil
	}))
	return state
}
