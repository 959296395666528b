package changes_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/app/core"
	"omacrew/agents/bots"
	"omacrew/agents/workspace/changes"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rig is one Thread in one folder.
type rig struct {
	*crewtest.Rig
	folder, thread string
}

// newRig fills a plain folder with a script.
func newRig(t *testing.T, script string, adjust ...func(*changes.Limits)) *rig {
	r := &rig{Rig: crewtest.NewTeam(t, func(config *core.Config) {
		config.ChangeLimits = changes.UsualLimits
		config.ChangeLimits.Wait = testbed.Patience
		for _, change := range adjust {
			change(&config.ChangeLimits)
		}
	})}
	r.folder = filepath.Join(r.Home, "project")
	r.Check(os.Mkdir(r.folder, 0o755))
	r.person(script)
	return r
}

func (r *rig) person(script string) string {
	r.T.Helper()
	return r.Shell(r.folder, script)
}

func (r *rig) next() bots.Outgoing {
	if r.thread == "" {
		return bots.Outgoing{Folder: r.folder}
	}
	return bots.Outgoing{Thread: r.thread}
}

func (r *rig) bot(script string) store.Work {
	r.T.Helper()
	work := r.Work(r.next(), script)
	r.thread = work.Thread
	return work
}

func (r *rig) review(scope changes.Scope) changes.Review {
	r.T.Helper()
	review, err := r.Changes.Reviews.Review(r.T.Context(), scope)
	r.Check(err)
	return review
}

// expectFiles checks a line for each, such as "modified a +1 −1".
func (r *rig) expectFiles(scope changes.Scope, want ...string) changes.Review {
	r.T.Helper()
	review := r.review(scope)
	var got []string
	for _, file := range review.Files {
		line := fmt.Sprint(file.Status, " ", strings.Join(file.Paths(), " from "), " ", file.Form)
		line = strings.Replace(line, " text", fmt.Sprintf(" +%d −%d", file.Added, file.Removed), 1)
		if file.Author.IsDoubtful() {
			line += " by " + string(file.Author)
		}
		got = append(got, line)
	}
	if !slices.Equal(got, want) {
		r.T.Fatalf("the files differ (-want +got):\n%s", cmp.Diff(want, got))
	}
	return review
}

func (r *rig) apply(request changes.Request) changes.Plan {
	r.T.Helper()
	done, err := r.Changes.Undoer.Apply(r.T.Context(), request)
	r.Check(err)
	return done
}

func (r *rig) expectRefusal(request changes.Request, words string) {
	r.T.Helper()
	_, err := r.Changes.Undoer.Apply(r.T.Context(), request)
	r.ExpectError(err, words)
}

// stateOf reads a folder without the code under test: each path with its mode and its content.
func stateOf(folder string) map[string]string {
	state := map[string]string{}
	must(0, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		content := ""
		switch {
		case err != nil:
			return err
		case entry.Type() == fs.ModeSymlink:
			content = must(os.Readlink(path))
		case !entry.IsDir():
			content = string(must(os.ReadFile(path)))
		}
		state[must(filepath.Rel(folder, path))] = fmt.Sprint(must(entry.Info()).Mode(), " ", content)
		return nil
	}))
	return state
}

func (r *rig) expectState(what string, want map[string]string) {
	r.T.Helper()
	if got := stateOf(r.folder); !maps.Equal(got, want) {
		r.T.Fatalf("%s (-want +got):\n%s", what, cmp.Diff(want, got))
	}
}

func (r *rig) expectOutput(script, want string) {
	r.T.Helper()
	if got := r.person(script); got != want {
		r.T.Fatalf("%s printed %q, want %q", script, got, want)
	}
}
