package apptest

import (
	"bytes"
	"os"
	"os/exec"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"omacrew/agents/agenttest"
	"omacrew/build-aux/testbed"
	"omacrew/computer/pty"
)

// Terminal is the person's, with one run of omacrewctl in it.
type Terminal struct {
	agenttest.Screen
	app    *App
	cmd    *exec.Cmd
	outer  *os.File
	exited chan struct{}
}

// answers has what a terminal replies when a program asks what it is, and where its cursor is.
var answers = map[string]string{"\x1b[c": "\x1b[?62;22c", "\x1b[6n": "\x1b[1;1R"}

// InTerminal starts omacrewctl in a Terminal. It is killed if it is still running when the test ends.
func (a *App) InTerminal(args ...string) *Terminal {
	a.t.Helper()
	outer, inner, err := pty.Open(pty.Size{Columns: 120, Rows: 40})
	if err != nil {
		a.t.Fatal(err)
	}
	t := &Terminal{app: a, cmd: a.Command("omacrewctl", args...), outer: outer, exited: make(chan struct{})}
	t.cmd.Env = append(t.cmd.Env, "TERM=xterm-256color")
	t.cmd.Stdin, t.cmd.Stdout, t.cmd.Stderr = inner, inner, inner
	t.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	err = t.cmd.Start()
	inner.Close()
	if err != nil {
		a.t.Fatal(err)
	}
	go func() {
		defer close(t.exited)
		t.show()
		_ = t.cmd.Wait() // the status says it all
	}()
	a.t.Cleanup(func() {
		t.Kill()
		outer.Close()
	})
	return t
}

func (t *Terminal) show() {
	written := make([]byte, 64<<10)
	for {
		n, err := t.outer.Read(written)
		if err != nil {
			return
		}
		_, _ = t.Write(written[:n]) // it never fails
		for question, answer := range answers {
			for range bytes.Count(written[:n], []byte(question)) {
				t.Type(answer)
			}
		}
	}
}

// Type sends keys.
func (t *Terminal) Type(keys string) { _, _ = t.outer.WriteString(keys) } // what is awaited next fails

// PressUntil presses a key again and again until the model is called, and waits until the Terminal has some words.
func (t *Terminal) PressUntil(key, words string) {
	t.app.t.Helper()
	const pause = time.Second
	pressing, done := time.NewTicker(pause), make(chan struct{})
	defer pressing.Stop()
	defer close(done)
	asked := len(t.app.Model.Requests())
	go func() {
		for {
			select {
			case <-done:
				return
			case <-pressing.C:
				if len(t.app.Model.Requests()) == asked { // or it might answer a question
					t.Type(key)
				}
			}
		}
	}()
	t.Await(t.app.t, words)
}

// Kill ends omacrewctl as kill -9 does, and waits for that.
func (t *Terminal) Kill() {
	_ = t.cmd.Process.Kill() // it may have ended
	t.Wait()
}

// Wait returns the status of omacrewctl.
func (t *Terminal) Wait() int {
	t.app.t.Helper()
	testbed.Receive(t.app.t, t.exited, "the end of "+t.cmd.String())
	return t.cmd.ProcessState.ExitCode()
}

// Echoes reports whether the terminal is as a shell expects it, and not left raw.
func (t *Terminal) Echoes() bool {
	modes, err := unix.IoctlGetTermios(int(t.outer.Fd()), unix.TCGETS)
	return err == nil && modes.Lflag&unix.ECHO != 0
}
