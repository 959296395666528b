package process

import (
	"bytes"
	"os"
	"strconv"
	"strings"
)

// Owner reports whether pid runs under one of our supervisors, and the [Spec.Owner] of that tree. Neither
// setsid nor the death of its parents moves a process out of its tree.
func Owner(pid int) (owner string, supervised bool) {
	for self := os.Getpid(); pid > 1; {
		parent := parentOf(pid)
		if parent != self {
			pid = parent
			continue
		}
		cmdline, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline")
		if args := strings.Split(string(cmdline), "\x00"); len(args) > 1 && args[0] == supervisorName {
			return args[1], true
		}
		break
	}
	return "", false
}

// parentOf returns 0 for a process that is gone.
func parentOf(pid int) int {
	stat, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	// The name may hold spaces and brackets. After it come the state and the parent.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	if len(fields) < 2 {
		return 0
	}
	parent, _ := strconv.Atoi(string(fields[1]))
	return parent
}

func descendants(root int) []int {
	children := map[int][]int{}
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			parent := parentOf(pid)
			children[parent] = append(children[parent], pid)
		}
	}
	found := children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}
