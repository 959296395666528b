package apptest

import (
	"encoding/json"
	"os/exec"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
)

// Result is how a program ended.
type Result struct {
	Status         int
	Stdout, Stderr string
}

// Process is a program that has been started.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr strings.Builder
	exited         chan struct{}
}

// Begin starts a command from [App.Command]. It is killed if it is still running after the test and the app.
func (a *App) Begin(cmd *exec.Cmd) *Process {
	a.t.Helper()
	p := &Process{t: a.t, cmd: cmd, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = &p.stdout, &p.stderr
	if err := cmd.Start(); err != nil {
		a.t.Fatal(err)
	}
	go func() {
		defer close(p.exited)
		_ = cmd.Wait() // the status says it all
	}()
	a.started = append(a.started, p)
	return p
}

// Wait waits until the program has ended and nothing holds its output open.
func (p *Process) Wait() Result {
	p.t.Helper()
	testbed.Receive(p.t, p.exited, "the end of "+p.cmd.String())
	return Result{p.cmd.ProcessState.ExitCode(), p.stdout.String(), p.stderr.String()}
}

// Run runs omacrewctl to its end.
func (a *App) Run(args ...string) Result {
	a.t.Helper()
	return a.Pipe("", args...)
}

// Pipe is [App.Run] with standard input.
func (a *App) Pipe(input string, args ...string) Result {
	a.t.Helper()
	cmd := a.Command("omacrewctl", args...)
	cmd.Stdin = strings.NewReader(input)
	return a.Begin(cmd).Wait()
}

// Must runs omacrewctl, fails the test unless it succeeds, and returns what it printed.
func (a *App) Must(args ...string) string {
	a.t.Helper()
	result := a.Run(args...)
	if result.Status != 0 {
		a.t.Fatalf("omacrewctl %q: %+v", args, result)
	}
	return result.Stdout
}

// JSON is [App.Must] with --json, decoded.
func JSON[T any](a *App, args ...string) T {
	a.t.Helper()
	return Decode[T](a.t, a.Must(append([]string{"--json"}, args...)...))
}

// Decode fails the test unless printed is one JSON value that fits T.
func Decode[T any](t testing.TB, printed string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(printed), &value); err != nil {
		t.Fatalf("%v in %q", err, printed)
	}
	return value
}
