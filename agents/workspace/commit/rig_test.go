package commit_test

import (
	"errors"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/workspace/commit"
	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type rig struct {
	*crewtest.Rig
	repository string
}

// newRig has a repository whose first commit has what a script writes.
func newRig(t *testing.T, script string) *rig {
	r := &rig{Rig: crewtest.NewTeam(t)}
	r.repository = r.NewRepository("a repository", script)
	return r
}

func (r *rig) person(script string) string {
	r.T.Helper()
	return r.Shell(r.repository, script)
}

// bot runs a script in a new Thread, and returns that.
func (r *rig) bot(script string) string {
	r.T.Helper()
	return r.Work(bots.Outgoing{Folder: r.repository}, script).Thread
}

func (r *rig) botApart(script string) string {
	r.T.Helper()
	return r.Work(bots.Outgoing{Folder: r.repository, Apart: true}, script).Thread
}

func (r *rig) commit(request commit.Request) (commit.Result, error) {
	return r.Committer.Commit(r.T.Context(), granttest.Person, request)
}

func (r *rig) merge(thread, accept string) error {
	_, err := r.Merger.Merge(r.T.Context(), granttest.Person, thread, accept)
	return err
}

func (r *rig) expectOutput(script, want string) {
	r.T.Helper()
	if got := r.person(script); got != want {
		r.T.Fatalf("%s printed\n%s\nwant\n%s", script, got, want)
	}
}

// expectHooks checks that an error shows those parts, and returns its token.
func (r *rig) expectHooks(err error, parts ...string) string {
	r.T.Helper()
	hooks, isHooks := errors.AsType[*commit.HooksError](err)
	if !isHooks {
		r.T.Fatalf("got %v, want a question about hooks", err)
	}
	r.ExpectContains(hooks.Listing(), parts...)
	return hooks.Token
}

func (r *rig) expectFailure(err error, words string) {
	r.T.Helper()
	failure, isFailure := errors.AsType[*agents.Failure](err)
	if !isFailure {
		r.T.Fatalf("got %v, want a failure with %q", err, words)
	}
	r.ExpectContains(failure.Details, words)
}
