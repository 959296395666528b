package process

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// supervisorName is the argv[0] that makes a program a supervisor. It lacks "omacrew" so that
// `pkill -9 omacrew` leaves the supervisors to clean up. The other arguments are the owner, the [orders] as JSON, and
// the command.
const supervisorName = "crew-supervisor"

// orders is what a supervisor has to know of a [Spec].
type orders struct {
	// Files is the number of extra ones.
	Files                           int  `json:",omitempty"`
	Linger, Sandboxed, Unprivileged bool `json:",omitempty"`
	Terminal                        bool `json:",omitempty"`
	Load                            Load `json:",omitempty"`
	// Scoped means that it must start nothing until it reads [goAhead], by when it has been moved into its scope.
	Scoped bool `json:",omitempty"`
}

const goAhead = "!"

const (
	lifelineFD = 3

	childGrace      = 2 * time.Second
	descendantGrace = 500 * time.Millisecond
	killInterval    = 20 * time.Millisecond
)

// report is what a supervisor writes to the lifeline: once when the child starts or fails to, once when it exits.
type report struct {
	Pid      int
	NotFound bool
	Failure  string
	Status   syscall.WaitStatus
}

// Initialisation runs on the main thread, which matters: Pdeathsig fires when the forking thread ends.
func init() {
	if len(os.Args) > 3 && os.Args[0] == supervisorName {
		supervise(os.Args[2], os.Args[3:])
		syscall.Exit(0)
	}
}

func supervise(encodedOrders string, args []string) {
	_ = os.WriteFile("/proc/self/comm", []byte(supervisorName), 0)
	lifeline := os.NewFile(lifelineFD, "lifeline")
	reports := json.NewEncoder(lifeline) // writes fail when the app is gone, and the tree must end regardless
	var o orders
	if json.Unmarshal([]byte(encodedOrders), &o) != nil {
		_ = reports.Encode(report{Failure: "Omacrew has been upgraded since it started, and must be restarted"})
		return
	}
	if o.Scoped && !awaitGoAhead(lifeline) {
		return
	}

	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP)
	child, err := spawn(args, o)
	if err != nil {
		notFound := errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist)
		_ = reports.Encode(report{NotFound: notFound, Failure: err.Error()})
		return
	}
	_ = reports.Encode(report{Pid: child})

	go func() {
		_, _ = io.Copy(io.Discard, lifeline)
		stop <- syscall.SIGHUP
	}()
	exited, empty := make(chan struct{}), make(chan struct{})
	go reap(child, empty, func(status syscall.WaitStatus) {
		_ = reports.Encode(report{Status: status})
		close(exited)
	})

	finished := exited
	if o.Linger {
		finished = empty
	}
	select {
	case <-finished:
	case <-stop:
		// The child goes first and alone, so that a browser can still save its profile through its helpers.
		if !closesWithin(exited, 0) {
			if o.Sandboxed {
				terminate(programInside(child))
			} else {
				terminate(child)
			}
			closesWithin(exited, childGrace)
		}
	}
	endDescendants(empty)
}

// awaitGoAhead reports false if the app has gone instead.
func awaitGoAhead(lifeline io.Reader) bool {
	_, err := io.ReadFull(lifeline, make([]byte, len(goAhead)))
	return err == nil
}

// spawn starts the child and then lets go of its files, so that the app sees them close when the child does.
func spawn(args []string, o orders) (pid int, err error) {
	if err := lowerPriority(o); err != nil {
		return 0, err
	}
	if o.Sandboxed {
		if err := cutAbstractSockets(); err != nil {
			return 0, err
		}
	}
	if err := unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0); err != nil {
		return 0, os.NewSyscallError("prctl", err)
	}
	path, err := exec.LookPath(args[0])
	if err != nil {
		return 0, err
	}
	if err := unix.CloseRange(lifelineFD, math.MaxUint32, unix.CLOSE_RANGE_CLOEXEC); err != nil {
		return 0, os.NewSyscallError("close_range", err)
	}
	passed := []uintptr{0, 1, 2}
	for fd := lifelineFD + 1; fd <= lifelineFD+o.Files; fd++ {
		passed = append(passed, uintptr(fd))
	}
	// A session of its own is also a process group of its own.
	apart := &syscall.SysProcAttr{
		Setpgid:   !o.Terminal,
		Setsid:    o.Terminal,
		Setctty:   o.Terminal,
		Pdeathsig: syscall.SIGKILL,
	}
	pid, err = syscall.ForkExec(path, args, &syscall.ProcAttr{
		Env:   os.Environ(),
		Files: passed,
		Sys:   apart,
	})
	if err != nil {
		return 0, err
	}
	if null, err := unix.Open(os.DevNull, unix.O_RDWR, 0); err == nil {
		for _, fd := range passed {
			_ = unix.Dup3(null, int(fd), 0)
		}
	}
	return pid, nil
}

// reap collects the child and every orphan that falls to us, and closes empty when none is left.
func reap(child int, empty chan<- struct{}, exited func(syscall.WaitStatus)) {
	defer close(empty)
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err != nil:
			return
		case pid == child:
			child = 0 // the id may be used again
			exited(status)
		}
	}
}

func endDescendants(empty <-chan struct{}) {
	if closesWithin(empty, time.Millisecond) {
		return
	}
	for _, pid := range descendants(os.Getpid()) {
		terminate(pid)
	}
	// A descendant may fork while it is being killed, so go round until none is left that we may signal.
	for wait := descendantGrace; !closesWithin(empty, wait); wait = killInterval {
		refused, found := 0, descendants(os.Getpid())
		for _, pid := range found {
			if errors.Is(syscall.Kill(pid, syscall.SIGKILL), syscall.EPERM) {
				refused++
			}
		}
		if refused > 0 && refused == len(found) {
			return
		}
	}
}

// terminate also continues the process, since a stopped one would not act on the signal.
func terminate(pid int) {
	_ = syscall.Kill(pid, syscall.SIGTERM)
	_ = syscall.Kill(pid, syscall.SIGCONT)
}

func closesWithin(c <-chan struct{}, wait time.Duration) bool {
	select {
	case <-c:
		return true
	default:
	}
	select {
	case <-c:
		return true
	case <-time.After(wait):
		return false
	}
}
