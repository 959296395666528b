// Package process runs child programs so that none of them, and nothing that they start, outlives us.
//
// Each child runs under a supervisor of its own: a subreaper that holds one end of a socket and ends the
// whole tree below it when our end closes, which the kernel does even after kill -9. A process group or
// Pdeathsig alone would miss a descendant that called setsid.
package process

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Spec describes a child.
type Spec struct {
	// Args holds the program and its arguments. The program is looked up on the PATH of Env.
	Args []string
	// Env is the child's whole environment. Nothing is inherited.
	Env []string
	Dir string
	// Owner is the id of the Bot that the tree works for, if any. See [Owner].
	Owner string

	// A nil Stdin is empty. A nil Stdout or Stderr goes to [Process.Output]. The caller still owns these files
	// and closes its copies once Start has returned.
	Stdin, Stdout, Stderr *os.File
	// Terminal means that Stdin is a terminal of no session, which becomes the child's controlling one.
	Terminal bool
	// Files become descriptors 3, 4 and so on.
	Files []*os.File

	// Linger lets descendants run on after the child itself exits, as launchers need. Otherwise they end with it.
	Linger bool
	// Sandbox, if set, is what the child runs in.
	Sandbox Sandbox
	// Unprivileged keeps the tree from gaining rights through a set-uid program or a file's capabilities.
	Unprivileged bool
	Load         Load
}

// Process is a running child and its descendants. Its methods are safe for concurrent use.
type Process struct {
	pid      int
	lifeline *os.File
	output   tail
	exited   chan struct{}
	done     chan struct{}
	err      error
	// ranOutOfMemory is nil without a scope.
	ranOutOfMemory func() bool
}

// ExitError reports a child that failed or was killed.
type ExitError struct {
	Program string
	Status  syscall.WaitStatus
	// OutOfMemory means that the kernel has killed the tree for that. It is known only of [Work] in a scope.
	OutOfMemory bool
}

func (e *ExitError) Error() string {
	if e.OutOfMemory {
		return e.Program + " ran out of memory and was ended"
	}
	if e.Status.Signaled() {
		return fmt.Sprintf("%s was ended by %s", e.Program, unix.SignalName(e.Status.Signal()))
	}
	return fmt.Sprintf("%s exited with status %d", e.Program, e.Status.ExitStatus())
}

// Code is the status as a shell would report it: 128 plus the signal for a child that was killed.
func (e *ExitError) Code() int {
	if e.Status.Signaled() {
		return 128 + int(e.Status.Signal())
	}
	return e.Status.ExitStatus()
}

// Start runs a child in a process group of its own. The caller must call [Process.Stop] or see
// [Process.Done] close. The error for a program that is not installed matches [exec.ErrNotFound].
func Start(spec Spec) (*Process, error) {
	if len(spec.Args) == 0 {
		return nil, errors.New("no program to run")
	}
	command := spec
	if spec.Sandbox != nil {
		wrapped, closeFiles, err := spec.Sandbox.Wrap(spec)
		if err != nil {
			return nil, err
		}
		defer closeFiles()
		command = wrapped
	}
	return start(spec, command)
}

// start runs the command that stands for a Spec, which is the same unless that has a Sandbox.
func start(spec, command Spec) (*Process, error) {
	ends, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC|unix.SOCK_NONBLOCK, 0)
	if err != nil {
		return nil, os.NewSyscallError("socketpair", err)
	}
	p := &Process{
		lifeline: os.NewFile(uintptr(ends[0]), "lifeline"),
		exited:   make(chan struct{}),
		done:     make(chan struct{}),
	}
	farEnd := os.NewFile(uintptr(ends[1]), "lifeline")
	manager := scopesFor(spec.Load)
	supervisor := p.supervisorCommand(command, farEnd, manager != nil)
	err = supervisor.Start()
	farEnd.Close()
	if err != nil {
		p.lifeline.Close()
		return nil, fmt.Errorf("start %s: %w", spec.Args[0], err)
	}
	if manager != nil {
		p.ranOutOfMemory = manager.Enter(supervisor.Process.Pid, spec.Load, filepath.Base(spec.Args[0]))
		_, _ = p.lifeline.WriteString(goAhead) // a supervisor that has gone makes no report
	}

	reports := json.NewDecoder(p.lifeline)
	var started report
	if err := reports.Decode(&started); err != nil || started.Pid == 0 {
		p.lifeline.Close()
		waitErr := supervisor.Wait()
		switch {
		case started.NotFound:
			return nil, &exec.Error{Name: spec.Args[0], Err: exec.ErrNotFound}
		case started.Failure != "":
			return nil, fmt.Errorf("start %s: %s", spec.Args[0], started.Failure)
		}
		return nil, fmt.Errorf("supervise %s: %w: %s", spec.Args[0], errors.Join(err, waitErr), p.Output())
	}
	p.pid = started.Pid
	go p.await(spec, supervisor, reports)
	return p, nil
}

func (p *Process) supervisorCommand(spec Spec, lifeline *os.File, scoped bool) *exec.Cmd {
	encoded, _ := json.Marshal(orders{ // it has only plain fields
		Files:        len(spec.Files),
		Linger:       spec.Linger,
		Sandboxed:    spec.Sandbox != nil,
		Unprivileged: spec.Unprivileged,
		Terminal:     spec.Terminal,
		Scoped:       scoped,
		Load:         spec.Load,
	})
	cmd := &exec.Cmd{
		Path:       supervisorProgram(),
		Args:       slices.Concat([]string{supervisorName, spec.Owner, string(encoded)}, spec.Args),
		Env:        append([]string{}, spec.Env...),
		Dir:        spec.Dir,
		Stdout:     &p.output,
		Stderr:     &p.output,
		ExtraFiles: append([]*os.File{lifeline}, spec.Files...),
		// A signal to our process group, such as Ctrl+C, must not end the supervisor before its tree.
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
		WaitDelay:   time.Second,
	}
	if spec.Stdin != nil {
		cmd.Stdin = spec.Stdin
	}
	if spec.Stdout != nil {
		cmd.Stdout = spec.Stdout
	}
	if spec.Stderr != nil {
		cmd.Stderr = spec.Stderr
	}
	return cmd
}

// supervisorProgram prefers omacrewctl, which does not load GTK. Any program that links this package will do.
var supervisorProgram = sync.OnceValue(func() string {
	if self, err := os.Executable(); err == nil {
		if light, err := exec.LookPath(filepath.Join(filepath.Dir(self), "omacrewctl")); err == nil {
			return light
		}
	}
	return "/proc/self/exe"
})

func (p *Process) await(spec Spec, supervisor *exec.Cmd, reports *json.Decoder) {
	ended := report{Status: syscall.WaitStatus(syscall.SIGKILL)} // what becomes of a child whose supervisor is killed
	_ = reports.Decode(&ended)
	if spec.Sandbox != nil {
		ended.Status = statusInside(ended.Status)
	}
	failure := &ExitError{Program: filepath.Base(spec.Args[0]), Status: ended.Status}
	if ended.Status != 0 {
		p.err = failure
	}
	if spec.Linger {
		close(p.exited)
	}
	// The supervisor fails only if it is killed, as it is with the rest of a scope of Work.
	killed := supervisor.Wait() != nil || ended.Status.Signal() == syscall.SIGKILL
	p.lifeline.Close()
	// Asking also clears a failed scope away, so it is done for a tree whose end has been told already too.
	outOfMemory := killed && spec.Load == Work && p.ranOutOfMemory != nil && p.ranOutOfMemory()
	if !spec.Linger {
		failure.OutOfMemory = outOfMemory
		close(p.exited)
	}
	close(p.done)
}

// Pid is the child's process id, which is also the id of its process group.
func (p *Process) Pid() int { return p.pid }

// Exited closes when the child has exited. Without [Spec.Linger], its descendants are gone by then too.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Done closes when the child and all its descendants are gone.
func (p *Process) Done() <-chan struct{} { return p.done }

// Wait waits for [Process.Exited], and returns an [*ExitError] unless the child succeeded.
func (p *Process) Wait() error {
	<-p.exited
	return p.err
}

// Output returns the end of what the tree wrote to the streams that [Spec] left nil.
func (p *Process) Output() string { return p.output.String() }

// Stop ends the tree and waits for that: SIGTERM for the child, then for the rest, then SIGKILL, all within
// about three seconds.
func (p *Process) Stop() {
	if raw, err := p.lifeline.SyscallConn(); err == nil {
		// Only half of the socket closes, so the child's status still arrives. It fails once the tree is gone.
		_ = raw.Control(func(fd uintptr) { _ = unix.Shutdown(int(fd), unix.SHUT_WR) })
	}
	<-p.done
}
