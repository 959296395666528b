package process

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// Owner reports whether pid runs under one of our supervisors, and the [Spec.Owner] of that tree. Neither
// setsid nor the death of its parents moves a process out of its tree.
func Owner(pid int) (owner string, supervised bool) {
	for self, at := os.Getpid(), pid; at > 1; {
		switch parent, alive := parentOf(at); {
		case !alive && at != pid:
			at = pid // an ancestor has just died, so pid has a new line
		case parent != self:
			at = parent
		default:
			cmdline, _ := os.ReadFile("/proc/" + strconv.Itoa(at) + "/cmdline")
			if args := strings.Split(string(cmdline), "\x00"); len(args) > 1 && args[0] == supervisorName {
				return args[1], true
			}
			return "", false
		}
	}
	return "", false
}

// Parent returns the parent of a process, or 0 if that cannot be told.
func Parent(pid int) int {
	parent, _ := parentOf(pid)
	return parent
}

// Below reports whether pid is the ancestor or descends from it. Our own descendants do not count, even if the
// ancestor has started us, and nothing is below init.
func Below(pid, ancestor int) bool {
	for self, at := os.Getpid(), pid; at > 1 && at != self; {
		if at == ancestor {
			return true
		}
		parent, alive := parentOf(at)
		if !alive && at != pid {
			parent = pid // as in Owner
		}
		at = parent
	}
	return false
}

// parentOf returns 0 for a process that is gone, or that another user hides from us.
func parentOf(pid int) (parent int, alive bool) {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The name may hold spaces and brackets. After it come the state and the parent.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 2 {
		return 0, !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH)
	}
	parent, _ = strconv.Atoi(string(fields[1]))
	return parent, true
}

// childrenOfAll maps each process to its children.
func childrenOfAll() map[int][]int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			parent, _ := parentOf(pid)
			children[parent] = append(children[parent], pid)
		}
	}
	return children
}

func descendants(root int) []int {
	children := childrenOfAll()
	found := children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}
