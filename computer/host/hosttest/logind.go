package hosttest

import (
	"errors"
	"io"
	"os"
	"testing"
	"time"

	"github.com/godbus/dbus/v5"

	"omacrew/build-aux/testbed"
)

// Inhibitor is a lock that logind has given out.
type Inhibitor struct {
	What, Mode string

	// watched is the reading end of a pipe, whose other end is the lock.
	watched *os.File
}

// AwaitRelease returns when its holder has closed it.
func (i Inhibitor) AwaitRelease(t testing.TB) {
	t.Helper()
	defer i.watched.Close()
	_ = i.watched.SetReadDeadline(time.Now().Add(testbed.Patience)) // a pipe takes one
	if _, err := i.watched.Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
		t.Fatalf("the lock on %s is still held: %v", i.What, err)
	}
}

// NewLogind stands in for logind's locks on a bus. It gives each Inhibitor once the caller has hung up, and so has
// taken it.
func NewLogind(t testing.TB, busAddress string) <-chan Inhibitor {
	t.Helper()
	inhibitors := make(chan Inhibitor, 16)
	var conn *dbus.Conn
	inhibit := func(caller dbus.Sender, what, _, _, mode string) (dbus.UnixFD, *dbus.Error) {
		watched, lock, err := os.Pipe()
		if err != nil {
			return 0, dbus.MakeFailedError(err)
		}
		signals := make(chan *dbus.Signal, 16)
		conn.Signal(signals)
		go func() {
			defer conn.RemoveSignal(signals)
			for signal := range signals {
				if len(signal.Body) == 3 && signal.Body[0] == string(caller) && signal.Body[2] == "" {
					lock.Close()
					inhibitors <- Inhibitor{What: what, Mode: mode, watched: watched}
					return
				}
			}
		}()
		return dbus.UnixFD(lock.Fd()), nil
	}
	serve(t, busAddress, "org.freedesktop.login1", func(connected *dbus.Conn) error {
		conn = connected
		methods := map[string]any{"Inhibit": inhibit}
		return errors.Join(
			conn.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged")),
			conn.ExportMethodTable(methods, "/org/freedesktop/login1", "org.freedesktop.login1.Manager"),
		)
	})
	return inhibitors
}
