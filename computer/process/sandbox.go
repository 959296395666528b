package process

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Sandbox runs a child in bubblewrap. The supervisor adds what that cannot do: it cuts the tree off from abstract
// sockets outside it, where the kernel [CutsAbstractSockets].
type Sandbox interface {
	// Wrap returns the Spec that starts bubblewrap, and closes the files that it has added on request. The error for a
	// program that is not installed matches [os/exec.ErrNotFound].
	Wrap(Spec) (wrapped Spec, closeFiles func(), err error)
}

// scopingABI is the first version of Landlock that has scopes, from Linux 6.12.
const scopingABI = 6

// CutsAbstractSockets reports whether the kernel can keep a sandbox from the abstract sockets of the Host. Those
// belong to the network, which a sandbox shares, and X11 listens on one.
func CutsAbstractSockets() bool {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	return errno == 0 && abi >= scopingABI
}

// cutAbstractSockets applies to the calling thread and what it starts. It sets no rule on files, since any would
// forbid the mounts of bubblewrap and of an Agent's own sandbox.
func cutAbstractSockets() error {
	if !CutsAbstractSockets() {
		return nil
	}
	scope := unix.LandlockRulesetAttr{Scoped: unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET}
	ruleset, _, errno := unix.Syscall(
		unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&scope)), unsafe.Sizeof(scope), 0,
	)
	if errno != 0 {
		return os.NewSyscallError("landlock_create_ruleset", errno)
	}
	defer unix.Close(int(ruleset))
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return os.NewSyscallError("landlock_restrict_self", errno)
	}
	return nil
}

// programInside finds the program that bubblewrap runs, since bubblewrap passes on no signal. That is the second
// process of its namespace, below the first. Before it has started, the result is bubblewrap itself.
func programInside(bubblewrap int) int {
	children := childrenOfAll()
	for _, first := range children[bubblewrap] {
		for _, pid := range children[first] {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)) // it may just have ended
			_, ids, _ := strings.Cut(string(status), "\nNSpid:")
			ids, _, _ = strings.Cut(ids, "\n")
			if strings.HasSuffix(ids, "\t2") {
				return pid
			}
		}
	}
	return bubblewrap
}

// statusInside undoes how bubblewrap reports a program that was killed: as 128 plus the signal.
func statusInside(status syscall.WaitStatus) syscall.WaitStatus {
	signal := syscall.Signal(status.ExitStatus() - 128)
	if status.Exited() && signal > 0 && signal <= syscall.SIGSYS {
		return syscall.WaitStatus(signal)
	}
	return status
}
