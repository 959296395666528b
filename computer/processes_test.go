package computer_test

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"omacrew/build-aux/testbed"
)

// processes maps the id of each of this rig's processes to its command line. Other tests' run beside them.
func (r *rig) processes() map[int]string {
	all := testbed.Processes()
	maps.DeleteFunc(all, func(pid int, _ string) bool { return !r.started(pid) })
	return all
}

// started also asks the ancestors, since Chromium overwrites its environment.
func (r *rig) started(pid int) bool {
	for pid > 1 {
		environment, _ := os.ReadFile(fmt.Sprintf("/proc/%d/environ", pid))
		if bytes.Contains(environment, []byte("="+r.config.RuntimeDir+"\x00")) ||
			bytes.Contains(environment, []byte("="+r.config.RuntimeDir+"/")) {
			return true
		}
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		_, parent, _ := strings.Cut(string(status), "\nPPid:")
		if _, err := fmt.Sscan(parent, &pid); err != nil {
			break
		}
	}
	return false
}

func (r *rig) expectNothingRunning(t testing.TB) {
	t.Helper()
	if left := r.processes(); len(left) > 0 {
		t.Errorf("still running: %v", left)
	}
}

// pids lists the processes whose command line has a program of this name, and all the words given.
func (r *rig) pids(program string, words ...string) (found []int) {
next:
	for pid, line := range r.processes() {
		if name, _, _ := strings.Cut(line, " "); filepath.Base(name) != program {
			continue
		}
		for _, word := range words {
			if !strings.Contains(line, word) {
				continue next
			}
		}
		found = append(found, pid)
	}
	return found
}

func (r *rig) onlyPid(t testing.TB, program string, words ...string) int {
	t.Helper()
	found := r.pids(program, words...)
	if len(found) != 1 {
		t.Fatalf("want one %s %v among %v", program, words, r.processes())
	}
	return found[0]
}

func signal(t testing.TB, pid int, sig syscall.Signal) {
	t.Helper()
	must(t, syscall.Kill(pid, sig))
}
