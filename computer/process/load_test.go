package process_test

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"omacrew/build-aux/testbed"
	"omacrew/computer/process"
)

// withCapability copies a program, and gives the copy the capability that Arch gives Sway. That holds only below a user
// namespace in which we are root, so the result is the command that runs the copy as an ordinary user there.
func withCapability(t *testing.T, program string) []string {
	t.Helper()
	testbed.Require(t, program, "unshare")
	source, _ := exec.LookPath(program)
	copied := filepath.Join(testbed.Dir(t), program)
	script := `cp "$0" "$1" && PATH=$PATH:/usr/sbin setcap cap_sys_nice=ep "$1"`
	said, err := exec.Command("unshare", "--map-root-user", "sh", "-c", script, source, copied).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return []string{"unshare", "--map-root-user", "unshare", "--map-user=1000", "env", copied}
}

func TestAnUnprivilegedChildGainsNoCapability(t *testing.T) {
	grep := withCapability(t, "grep")
	for unprivileged, want := range map[bool]uint64{false: 1 << unix.CAP_SYS_NICE, true: 0} {
		spec := process.Spec{
			Args:         append(grep, "CapEff", "/proc/self/status"),
			Env:          []string{"PATH=/usr/bin:/bin"},
			Unprivileged: unprivileged,
		}
		printed, err := process.Run(t.Context(), spec)
		if err != nil || string(printed) != fmt.Sprintf("CapEff:\t%016x\n", want) {
			t.Errorf("with Unprivileged %t it has %q (%v)", unprivileged, printed, err)
		}
	}
}

func TestWorkIsKilledFirstAndNothingBecomesRealTime(t *testing.T) {
	own, err := os.ReadFile("/proc/self/oom_score_adj")
	if err != nil {
		t.Fatal(err)
	}
	for load, score := range map[process.Load]string{process.Service: string(own), process.Work: "500\n"} {
		spec := shell("ulimit -H -r; cat /proc/self/oom_score_adj", nil)
		spec.Load = load
		if printed, err := process.Run(t.Context(), spec); err != nil || string(printed) != "0\n"+score {
			t.Errorf("with Load %d it has %q (%v)", load, printed, err)
		}
	}
}

func TestASupervisorOfAnotherVersionSaysSo(t *testing.T) {
	reports, lifeline, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reports.Close()
	supervisor := &exec.Cmd{
		Path:        "/proc/self/exe",
		Args:        []string{"crew-supervisor", "bot-1", "0", "false", "false", "/bin/true"},
		ExtraFiles:  []*os.File{lifeline},
		SysProcAttr: &syscall.SysProcAttr{Setsid: true},
	}
	err = supervisor.Run()
	lifeline.Close()
	report, _ := io.ReadAll(reports)
	if err != nil || !strings.Contains(string(report), "must be restarted") {
		t.Errorf("it reported %s (%v)", report, err)
	}
}
