package hosttest

import (
	"testing"

	"github.com/godbus/dbus/v5"
)

// serve connects to a bus until the test ends, exports objects and takes a name.
func serve(t testing.TB, busAddress, name string, export func(*dbus.Conn) error) {
	t.Helper()
	conn, err := dbus.Connect(busAddress)
	if err != nil {
		t.Fatalf("connect to the bus: %v", err)
	}
	t.Cleanup(func() { conn.Close() })
	if err := export(conn); err != nil {
		t.Fatal(err)
	}
	reply, err := conn.RequestName(name, dbus.NameFlagDoNotQueue)
	if reply != dbus.RequestNameReplyPrimaryOwner {
		t.Fatalf("become %s: %v, %v", name, reply, err)
	}
}
