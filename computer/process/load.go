package process

import (
	"os"
	"sync/atomic"

	"golang.org/x/sys/unix"
)

// Load says how a tree is kept from crowding out the person's desktop.
type Load int

const (
	// Light is a short errand of our own, which shares the app's limits.
	Light Load = iota
	// Service gets a scope of its own, and goes on when the kernel kills a part of it for memory.
	Service
	// Work runs whatever a Bot likes. It gets a scope too, is the kernel's first choice when memory runs out, and then
	// ends as a whole.
	Work
)

// Scopes is the service manager.
type Scopes interface {
	// Enter moves a process, which has started nothing yet, into a new scope. The result may be called once all of that
	// scope has been killed, and reports whether that was for memory.
	Enter(pid int, load Load, program string) (ranOutOfMemory func() bool)
}

// scopes belongs to the whole process, as its control group does.
var scopes atomic.Pointer[Scopes]

// UseScopes applies to the children that start from now until stop is called.
func UseScopes(manager Scopes) (stop func()) {
	scopes.Store(&manager)
	return func() { scopes.CompareAndSwap(&manager, nil) }
}

// scopesFor returns nil if the Load gets no scope.
func scopesFor(load Load) Scopes {
	manager := scopes.Load()
	if manager == nil || load == Light {
		return nil
	}
	return *manager
}

// workOOMScore is above that of the desktop's apps, and of Chromium's tabs in use.
const workOOMScore = "500"

// lowerPriority is called by the supervisor, on the thread that starts the child.
//
// A desktop's shell may hand down an RLIMIT_RTTIME of 0, with which the kernel kills a real-time process at once. Sway
// makes itself one if a limit or its file's capabilities let it.
func lowerPriority(o orders) error {
	if o.Load == Work {
		_ = os.WriteFile("/proc/self/oom_score_adj", []byte(workOOMScore), 0) // some containers forbid it
	}
	if err := unix.Setrlimit(unix.RLIMIT_RTPRIO, &unix.Rlimit{}); err != nil {
		return os.NewSyscallError("setrlimit", err)
	}
	if !o.Unprivileged {
		return nil
	}
	return os.NewSyscallError("prctl", unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
}
