package scope_test

import (
	"errors"
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omacrew/build-aux/testbed"
	"omacrew/computer/host/hosttest"
	"omacrew/computer/host/scope"
	"omacrew/computer/process"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func connect(t *testing.T, version int) (*scope.Manager, *hosttest.Systemd) {
	t.Helper()
	host := hosttest.NewHost(t)
	systemd := hosttest.NewSystemd(t, host.Bus(), version)
	manager, err := scope.Connect(t.Context(), host.Finder()())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(manager.Close)
	t.Cleanup(process.UseScopes(manager))
	return manager, systemd
}

func startSleep(t *testing.T, load process.Load) *process.Process {
	t.Helper()
	child, err := process.Start(process.Spec{Args: []string{"/bin/sleep", "infinity"}, Load: load})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(child.Stop)
	return child
}

func expectUnit(t *testing.T, systemd *hosttest.Systemd, prefix string, want map[string]string) hosttest.Unit {
	t.Helper()
	unit := testbed.Receive(t, systemd.Units, prefix)
	if diff := cmp.Diff(want, unit.Properties); diff != "" || !strings.HasPrefix(unit.Name, prefix) {
		t.Errorf("got %s for %s:\n%s", unit.Name, prefix, diff)
	}
	return unit
}

func TestTheAppAndEachLoadGetTheirScopes(t *testing.T) {
	manager, systemd := connect(t, 258)
	if err := errors.Join(manager.MoveApp(), manager.Limit(4000), manager.Limit(4000)); err != nil {
		t.Fatal(err)
	}
	app := expectUnit(t, systemd, "app-org.omacrew.Omacrew-",
		map[string]string{"Description": "Omacrew", "Slice": "app.slice", "OOMPolicy": "continue"})
	if app.Pid != os.Getpid() {
		t.Errorf("process %d was moved for the app", app.Pid)
	}
	expectUnit(t, systemd, scope.Slice,
		map[string]string{"CPUWeight": "20", "MemoryMax": "4000", "MemorySwapMax": "1000"})

	startSleep(t, process.Light)
	for load, want := range map[process.Load]map[string]string{
		process.Service: {"Description": "Omacrew: sleep", "Slice": scope.Slice, "OOMPolicy": "continue", "MemoryMax": "3000"},
		process.Work:    {"Description": "Omacrew: sleep", "Slice": scope.Slice, "OOMPolicy": "kill", "MemoryMax": "3000"},
	} {
		child := startSleep(t, load)
		unit := expectUnit(t, systemd, "omacrew-", want)
		if unit.Pid != process.Parent(child.Pid()) || unit.HadChildren {
			t.Errorf("%+v is not the supervisor of %d before its start", unit, child.Pid())
		}
	}
}

func TestOnlyAKillForMemoryIsToldAsOne(t *testing.T) {
	_, systemd := connect(t, 258)
	for want, kill := range map[string]func(hosttest.Unit) error{
		"sleep ran out of memory and was ended": systemd.RunOutOfMemory,
		"sleep was ended by SIGKILL":            func(unit hosttest.Unit) error { return syscall.Kill(unit.Pid, syscall.SIGKILL) },
	} {
		child := startSleep(t, process.Work)
		if err := kill(testbed.Receive(t, systemd.Units, "the scope")); err != nil {
			t.Fatal(err)
		}
		if err := child.Wait(); err == nil || err.Error() != want {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if left := systemd.Failed(); left > 0 {
		t.Errorf("%d failed scopes are left", left)
	}
}

func TestAnOlderSystemdGivesScopesWithoutAPolicy(t *testing.T) {
	_, systemd := connect(t, 252)
	startSleep(t, process.Work)
	expectUnit(t, systemd, "omacrew-", map[string]string{"Description": "Omacrew: sleep", "Slice": scope.Slice})
}

func TestProgramsStartWithoutSystemd(t *testing.T) {
	host := hosttest.NewHost(t)
	for range 2 { // without a bus, and then with one
		if _, err := scope.Connect(t.Context(), host.Finder()()); !errors.Is(err, scope.ErrNoSystemd) {
			t.Errorf("connecting gave %v", err)
		}
		host.Bus()
	}

	t.Log("and when it has gone")
	manager, _ := connect(t, 258)
	manager.Close()
	child := startSleep(t, process.Work)
	if err := syscall.Kill(child.Pid(), 0); err != nil {
		t.Errorf("the child does not run: %v", err)
	}
}
