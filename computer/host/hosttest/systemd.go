package hosttest

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	systemd "github.com/coreos/go-systemd/v22/dbus"
	"github.com/godbus/dbus/v5"

	"omacrew/build-aux/testbed"
	"omacrew/computer/process"
)

const (
	systemdPath    = "/org/freedesktop/systemd1"
	systemdManager = "org.freedesktop.systemd1.Manager"
)

// Unit is what systemd has been asked to start or to change.
type Unit struct {
	Name string
	// Properties are printed as Go does by default.
	Properties map[string]string
	// Pid is the process of a scope, and HadChildren whether it had started any by then.
	Pid         int
	HadChildren bool
}

// Systemd stands in for the person's service manager, which cannot run without control groups of its own. It moves no
// process.
type Systemd struct {
	// Units holds 256 values, and has each before the sender has its answer.
	Units <-chan Unit

	conn  *dbus.Conn
	units chan Unit
	// old means that it takes no OOMPolicy for a scope, as before version 253.
	old bool

	mu     sync.Mutex
	jobs   uint32
	failed map[dbus.ObjectPath]bool
}

// NewSystemd serves on a bus, such as [Host.Bus], as that version would.
func NewSystemd(t testing.TB, busAddress string, version int) *Systemd {
	t.Helper()
	s := &Systemd{units: make(chan Unit, 256), old: version < 253, failed: map[dbus.ObjectPath]bool{}}
	s.Units = s.units
	serve(t, busAddress, "org.freedesktop.systemd1", func(conn *dbus.Conn) error {
		s.conn = conn
		err := conn.ExportMethodTable(map[string]any{
			"StartTransientUnit": s.start,
			"SetUnitProperties":  s.set,
			"ResetFailedUnit":    s.reset,
		}, systemdPath, systemdManager)
		if err != nil {
			return err
		}
		getter := map[string]any{"Get": s.get}
		return conn.ExportSubtreeMethodTable(getter, systemdPath+"/unit", "org.freedesktop.DBus.Properties")
	})
	return s
}

func unitPath(name string) dbus.ObjectPath {
	return dbus.ObjectPath(systemdPath + "/unit/" + systemd.PathBusEscape(name))
}

// RunOutOfMemory kills all of a scope's processes as the kernel would, and leaves the scope failed.
func (s *Systemd) RunOutOfMemory(scope Unit) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.failed[unitPath(scope.Name)] = true
	var below []int
	for pid := range testbed.Processes() {
		for above := process.Parent(pid); above > 1; above = process.Parent(above) {
			if above == scope.Pid {
				below = append(below, pid)
			}
		}
	}
	err := syscall.Kill(scope.Pid, syscall.SIGKILL)
	for _, pid := range below {
		_ = syscall.Kill(pid, syscall.SIGKILL) // it may have gone with its parent
	}
	return err
}

// Failed counts the scopes that have failed and have not been reset.
func (s *Systemd) Failed() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.failed)
}

func describeUnit(name string, properties []systemd.Property) Unit {
	unit := Unit{Name: name, Properties: map[string]string{}}
	for _, property := range properties {
		pids, isPids := property.Value.Value().([]uint32)
		if !isPids {
			unit.Properties[property.Name] = fmt.Sprint(property.Value.Value())
			continue
		}
		unit.Pid = int(pids[0])
		children, _ := os.ReadFile(fmt.Sprintf("/proc/%d/task/%[1]d/children", unit.Pid))
		unit.HadChildren = strings.TrimSpace(string(children)) != ""
	}
	return unit
}

func (s *Systemd) start(
	name, _ string,
	properties []systemd.Property,
	_ []systemd.PropertyCollection,
) (dbus.ObjectPath, *dbus.Error) {
	unit := describeUnit(name, properties)
	if s.old && unit.Properties["OOMPolicy"] != "" {
		return "", dbus.NewError("org.freedesktop.DBus.Error.PropertyReadOnly", []any{"Cannot set property OOMPolicy"})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs++
	job := dbus.ObjectPath(fmt.Sprint(systemdPath, "/job/", s.jobs))
	s.units <- unit
	if err := s.conn.Emit(systemdPath, systemdManager+".JobRemoved", s.jobs, job, name, "done"); err != nil {
		return "", dbus.MakeFailedError(err)
	}
	return job, nil
}

func (s *Systemd) set(name string, _ bool, properties []systemd.Property) *dbus.Error {
	s.units <- describeUnit(name, properties)
	return nil
}

func (s *Systemd) reset(name string) *dbus.Error {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.failed, unitPath(name))
	return nil
}

func (s *Systemd) get(call dbus.Message, _, property string) (dbus.Variant, *dbus.Error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	values := map[string]string{"ActiveState": "inactive", "Result": "success"}
	if s.failed[call.Headers[dbus.FieldPath].Value().(dbus.ObjectPath)] {
		values = map[string]string{"ActiveState": "failed", "Result": "oom-kill"}
	}
	return dbus.MakeVariant(values[property]), nil
}
