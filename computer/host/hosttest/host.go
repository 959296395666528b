// Package hosttest gives tests a Host: a real headless Sway, or stand-ins for Hyprland, a notification server and
// the system's programs. The tests must run under [testbed.Main].
//
// Everything ends with the test. A method that cannot do its job fails it, so call them from the test's own goroutine.
package hosttest

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
	"omacrew/computer/host/session"
	"omacrew/computer/process"
)

// Host is a home, a runtime folder and a folder of stand-in programs. By itself it has no desktop.
type Host struct {
	// Home and Runtime are HOME and XDG_RUNTIME_DIR. Bin comes before the system's folders.
	Home, Runtime, Bin string

	t   testing.TB
	env []string
}

// NewHost makes the folders.
func NewHost(t testing.TB) *Host {
	t.Helper()
	dir := testbed.Dir(t)
	h := &Host{Home: filepath.Join(dir, "home"), Runtime: dir, Bin: filepath.Join(dir, "bin"), t: t}
	h.check("make a home", os.Mkdir(h.Home, 0o700))
	h.env = []string{"HOME=" + h.Home, "XDG_RUNTIME_DIR=" + h.Runtime, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	return h
}

// Env is the whole environment for a program on this Host.
func (h *Host) Env() []string { return slices.Clone(h.env) }

// Finder discovers the Session from [Host.Env]. Its programs come from Bin and /usr/bin only, so that an Omarchy on
// the machine that runs the tests is not preferred to a stand-in.
func (h *Host) Finder() session.Finder {
	return func() session.Session {
		s := session.Discover(h.Env())
		s.Folders = []string{h.Bin, "/usr/bin"}
		return s
	}
}

// Program puts a shell script into Bin.
func (h *Host) Program(name, script string) {
	h.t.Helper()
	WriteProgram(h.t, filepath.Join(h.Bin, name), script)
}

// Bus returns the address of the Host's private session bus, which it starts if need be.
func (h *Host) Bus() (address string) {
	h.t.Helper()
	socket := filepath.Join(h.Runtime, "bus")
	address = "unix:path=" + socket
	if variable := "DBUS_SESSION_BUS_ADDRESS=" + address; !slices.Contains(h.env, variable) {
		computertest.StartBus(h.t, h.Env(), socket)
		h.env = append(h.env, variable)
	}
	return address
}

// Start runs a program on the Host.
func (h *Host) Start(args ...string) *process.Process {
	h.t.Helper()
	testbed.Require(h.t, args[0])
	started, err := process.Start(process.Spec{Args: args, Env: h.Env()})
	h.check("start "+args[0], err)
	h.t.Cleanup(started.Stop)
	return started
}

func (h *Host) check(doing string, err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatalf("%s: %v", doing, err)
	}
}
